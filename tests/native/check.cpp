#include "check.hpp"

#include <causent/execution.hpp>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>

namespace tests {
namespace {

/// No std::exception, so that no test takes it for one of the library's.
struct Failure {};

auto& all_tests() {
  static std::vector<std::pair<std::string, void (*)()>> list;
  return list;
}

bool passes(void (*body)()) {
  try {
    body();
    return true;
  } catch (const std::exception& error) {
    std::printf("unexpected exception: %s\n", error.what());
  } catch (const Failure&) {
  }
  return false;
}

}  // namespace

bool add_test(const char* name, void (*body)()) {
  all_tests().emplace_back(name, body);
  return true;
}

void check(bool holds, const char* claim, const char* file, int line) {
  if (holds) return;
  std::printf("%s:%d: expected %s\n", file, line, claim);
  throw Failure{};
}

void check_close(const std::vector<double>& actual, const std::vector<double>& expected,
                 const char* file, int line) {
  check(actual.size() == expected.size(), "equal lengths", file, line);
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool close = std::abs(actual[i] - expected[i]) <= 1e-10;
    if (!close) std::printf("value %zu is %.17g, not %.17g\n", i, actual[i], expected[i]);
    check(close, "equal values", file, line);
  }
}

}  // namespace tests

/// Runs the tests whose names hold the argument, or all of them.
int main(int argc, char** argv) {
  std::printf("instruction set: %s\n", causent::instruction_set());
  int passed = 0, failed = 0;
  for (const auto& [name, body] : tests::all_tests()) {
    if (argc > 1 && name.find(argv[1]) == std::string::npos) continue;
    const bool good = tests::passes(body);
    ++(good ? passed : failed);
    std::printf("%s %s\n", good ? "ok    " : "FAILED", name.c_str());
    std::fflush(stdout);
  }
  std::printf("%d passed, %d failed\n", passed, failed);
  return failed > 0 || passed == 0;
}
