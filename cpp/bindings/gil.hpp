#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <thread>

namespace causent::bindings {

/// Calls take(), which takes the GIL.
///
/// Before 3.14, a daemon thread that asks for the GIL while Python exits is ended by unwinding its
/// stack, and that aborts the process in any destructor. Here the thread sleeps instead.
template <class Take>
[[gnu::noinline]] void take_gil(Take take) {
  struct SleepIfUnwound {
    bool taken = false;
    ~SleepIfUnwound() {
      while (!taken) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } guard;
  take();
  guard.taken = true;
}

/// Lets other Python threads run for as long as it lives.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  ~WithoutGil() {
    take_gil([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_;
};

/// Holds the GIL for as long as it lives, on a thread that may or may not have it.
class WithGil {
 public:
  WithGil() {
    take_gil([this] { state_ = PyGILState_Ensure(); });
  }
  WithGil(const WithGil&) = delete;
  ~WithGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_{};
};

}  // namespace causent::bindings
