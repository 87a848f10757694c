// Releasing Python's global interpreter lock, safely for a daemon thread.
#pragma once

#include <Python.h>
#include <atomic>
#include <pthread.h>
#include <unistd.h>

namespace halley::python {

/// Takes the place of nanobind's gil_scoped_release. Once Python is exiting, it
/// ends a thread that asks for the GIL with pthread_exit, whose unwinding
/// aborts the process at the first noexcept function. Here such a thread sleeps
/// until the process ends instead, as it does from Python 3.14 on.
class ReleasedGil {
public:
  ReleasedGil() { release(); }
  ReleasedGil(const ReleasedGil &) = delete;
  ReleasedGil &operator=(const ReleasedGil &) = delete;
  ~ReleasedGil() { take(); }

  /// Calls `action` with the GIL, and returns whether Python has raised
  /// nothing.
  bool visit(auto action) {
    take();
    action();
    bool isFine = !PyErr_Occurred();
    release();
    return isFine;
  }

  /// Exiting destroys LLVM's globals and OpenBLAS's buffers, so it first waits
  /// for the threads that may be using them. Not for ever: one of them may be
  /// blocked on a pipe.
  static void awaitAtExit() {
    pthread_atfork(nullptr, nullptr, [] { working = 0; });
    Py_AtExit([] {
      for (int milliseconds = 5000; working > 0 && milliseconds > 0;
           --milliseconds)
        usleep(1000);
    });
  }

private:
  void release() {
    ++working;
    state = PyEval_SaveThread();
  }

  void take() {
    --working;
    try {
      PyEval_RestoreThread(state);
    } catch (...) {
      while (true)
        pause();
    }
  }

  /// How many threads are at work without the GIL.
  static inline std::atomic<int> working = 0;
  PyThreadState *state = nullptr;
};

} // namespace halley::python
