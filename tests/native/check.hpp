// A small test runner, so that the tests need nothing but the library.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace tests {

bool add_test(const char* name, void (*body)());

/// Each of these ends the test, as failed, unless its claim holds.
void check(bool holds, const char* claim, const char* file, int line);
void check_close(const std::vector<double>& actual, const std::vector<double>& expected,
                 const char* file, int line);

template <class Error>
bool throws(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error&) {
    return true;
  }
  return false;
}

}  // namespace tests

#define TEST(name)                                               \
  static void name();                                            \
  static const bool name##_added = tests::add_test(#name, name); \
  static void name()

#define CHECK(...) tests::check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_CLOSE(...) tests::check_close(__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_THROWS(Error, ...)                                              \
  tests::check(tests::throws<Error>([&] { static_cast<void>(__VA_ARGS__); }), \
               #__VA_ARGS__ " throws " #Error, __FILE__, __LINE__)
