// The library's speed from C++, on one thread. docs/performance.md gives the command.
#include <algorithm>
#include <causent/causent.hpp>
#include <chrono>
#include <cstdio>
#include <random>

namespace {

/// Prints the least wall time of as many calls as fit in a second.
template <class Call>
void cell(Call call) {
  double least = HUGE_VAL;
  for (double total = 0; total < 1;) {
    const auto start = std::chrono::steady_clock::now();
    call();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count());
    total += taken.count();
  }
  std::printf(" %.3g ms |", 1000 * least);
}

}  // namespace

int main() {
  std::puts("| Rows | KSG | Algorithm 2 | Theiler 50 | Norm 2 | Batch of 64 | Entropy | Symbols |");
  std::puts("|---|---|---|---|---|---|---|---|");
  for (const std::size_t rows : {700, 7000}) {
    std::mt19937 engine(rows);
    std::normal_distribution<double> normal;
    causent::Matrix<double> table(rows, 67);
    for (double& value : table.values) value = normal(engine);
    const auto y = table.view().columns(0), z = table.view().columns(1, 2);
    const auto x = table.view().columns(3), xs = table.view().columns(3, 64);
    causent::Matrix<std::int32_t> bits(rows, 4);
    for (std::int32_t& bit : bits.values) bit = engine() & 1;

    std::printf("| %zu |", rows);
    causent::KsgOptions options[4];
    options[1].algorithm = causent::KsgAlgorithm::kTwo;
    options[2].theiler = 50;
    options[3].minkowski_p = 2;
    for (const auto& one : options) cell([&] { causent::ksg_mutual_information(x, y, z, one); });
    cell([&] { causent::ksg_mutual_information_batch(xs, 1, y, z); });
    cell([&] { causent::ksg_entropy(y, z); });
    const auto b = bits.view();
    cell([&] { causent::symbol_mutual_information(b.columns(0), b.columns(1), b.columns(2, 2)); });
    std::puts("");
  }
}
