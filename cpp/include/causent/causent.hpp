#pragma once

#include "causent/estimate.hpp"
#include "causent/execution.hpp"
#include "causent/kd_tree.hpp"
#include "causent/ksg.hpp"
#include "causent/oscillators.hpp"
#include "causent/shuffle.hpp"
#include "causent/symbols.hpp"
#include "causent/view.hpp"
