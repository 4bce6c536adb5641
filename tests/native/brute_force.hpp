// The estimators' definitions, pair of rows by pair of rows.
#pragma once

#include <causent/causent.hpp>

namespace brute_force {

double distance(causent::View<double> a, std::size_t i, causent::View<double> b, std::size_t j,
                double p = HUGE_VAL);

/// These return local values, and neither scale nor jitter.
std::vector<double> information(causent::View<double> x, causent::View<double> y,
                                causent::View<double> z, const causent::KsgOptions& options);
std::vector<double> entropy(causent::View<double> x, causent::View<double> z,
                            const causent::KsgOptions& options);
std::vector<double> information(causent::Symbols x, causent::Symbols y, causent::Symbols z);

}  // namespace brute_force
