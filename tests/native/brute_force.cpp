#include "brute_force.hpp"

#include <algorithm>

namespace brute_force {
namespace {

using namespace causent;

/// The distances from one row to another in X, Y and Z.
struct Gap {
  double x, y, z;
  double joint() const { return std::max({x, y, z}); }
};

/// From row i to the rows outside its Theiler window, nearest first.
std::vector<Gap> gaps(View<double> x, View<double> y, View<double> z, std::size_t i,
                      const KsgOptions& options) {
  const double p = options.minkowski_p;
  std::vector<Gap> all;
  for (std::size_t j = 0; j < std::max(x.rows(), z.rows()); ++j) {
    if (std::max(i, j) - std::min(i, j) <= options.theiler) continue;
    all.push_back({distance(x, i, x, j, p), distance(y, i, y, j, p), distance(z, i, z, j, p)});
  }
  std::partial_sort(all.begin(), all.begin() + options.k, all.end(),
                    [](const Gap& a, const Gap& b) { return a.joint() < b.joint(); });
  return all;
}

double psi(double n) {
  double value = -0.57721566490153286;
  while (--n > 0) value += 1 / n;
  return value;
}

}  // namespace

double distance(View<double> a, std::size_t i, View<double> b, std::size_t j, double p) {
  double longest = 0, sum = 0;
  for (std::size_t c = 0; c < a.cols(); ++c) {
    const double side = std::abs(a(i, c) - b(j, c));
    longest = std::max(longest, side);
    if (p != HUGE_VAL) sum += std::pow(side, p);
  }
  return p == HUGE_VAL ? longest : std::pow(sum, 1 / p);
}

std::vector<double> information(View<double> x, View<double> y, View<double> z,
                                const KsgOptions& options) {
  const bool one = options.algorithm == KsgAlgorithm::kOne;
  const bool two = options.algorithm == KsgAlgorithm::kTwo;
  const double k = static_cast<double>(options.k);
  std::vector<double> local;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const std::vector<Gap> all = gaps(x, y, z, i, options);
    const double kth = all[options.k - 1].joint(), shared = one ? std::nextafter(kth, 0.0) : kth;
    Gap radius = two ? Gap{0, 0, 0} : Gap{shared, shared, shared};
    for (std::size_t j = 0; two && j < options.k; ++j) {
      radius = {std::max(radius.x, all[j].x), std::max(radius.y, all[j].y),
                std::max(radius.z, all[j].z)};
    }
    double n_z = 0, n_xz = 0, n_yz = 0;
    for (const Gap& gap : all) {
      if (gap.z > radius.z) continue;
      n_z += 1;
      n_xz += gap.x <= radius.x;
      n_yz += gap.y <= radius.y;
    }
    if (!two) {
      local.push_back(psi(k) + psi(n_z + 1) - psi(n_xz + 1) - psi(n_yz + 1) - (one ? 0 : 1 / k));
    } else if (z.cols() == 0) {
      local.push_back(psi(k) - 1 / k + psi(n_z + 1) - psi(n_xz) - psi(n_yz));
    } else {
      local.push_back(psi(k) - 2 / k + psi(n_z) - psi(n_xz) + 1 / n_xz - psi(n_yz) + 1 / n_yz);
    }
  }
  return local;
}

std::vector<double> entropy(View<double> x, View<double> z, const KsgOptions& options) {
  const double p = options.minkowski_p, width = static_cast<double>(x.cols());
  const double ball = std::pow(2 * std::tgamma(1 + 1 / p), width) / std::tgamma(1 + width / p);
  std::vector<double> local;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const std::vector<Gap> all = gaps(x, {}, z, i, options);
    const double radius = all[options.k - 1].joint();
    const double in_z = gaps({}, {}, z.cols() > 0 ? z : x, i, options)[options.k - 1].z;
    const double rest = z.cols() > 0 ? z.cols() * std::log(radius / in_z)
                                     : psi(all.size() + 1.0) - psi(static_cast<double>(options.k));
    local.push_back(std::log(ball) + width * std::log(radius) + rest);
  }
  return local;
}

std::vector<double> information(Symbols x, Symbols y, Symbols z) {
  std::vector<double> local;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    double n_z = 0, n_xz = 0, n_yz = 0, n_xyz = 0;
    for (std::size_t j = 0; j < x.rows(); ++j) {
      const auto same = [&](Symbols table) {
        bool equal = true;
        for (std::size_t c = 0; c < table.cols(); ++c) equal &= table(i, c) == table(j, c);
        return equal;
      };
      if (!same(z)) continue;
      n_z += 1;
      n_xz += same(x);
      n_yz += same(y);
      n_xyz += same(x) && same(y);
    }
    local.push_back(std::log(n_xyz * n_z / (n_xz * n_yz)));
  }
  return local;
}

}  // namespace brute_force
