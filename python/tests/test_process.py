"""Threads, signals, forks and other libraries."""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import halley as hl
import numpy as np
import pytest
import scipy.sparse as sp
from halley import _native
from numpy.testing import assert_allclose

SPIN = hl.loads("def spin() { while (1) {} }").spin


@pytest.fixture(scope="module")
def large() -> Any:
    """Worth a second thread."""
    return sp.random_array((2000, 2000), density=0.05, format="csr", rng=0)


def multiply(matrix: Any, dtype: Any = np.float64) -> None:
    x = np.arange(matrix.shape[1], dtype=dtype)
    with hl.threads(3):
        assert_allclose(hl.eval("y[i] = A[i, j] * x[j]", A=matrix, x=x), matrix @ x)


def test_calls_from_several_threads(large: Any) -> None:
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(multiply, [large] * 60, [np.float64, np.int64] * 30))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_runs_and_compiles(large: Any) -> None:
    def work() -> None:
        multiply(large)
        multiply(large, np.float32)

    multiply(large)
    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_forks_while_another_thread_starts_and_compiles() -> None:
    """A new process, so that the forks begin during the thread's first call."""
    script = """if True:
        import itertools, os, signal, threading, halley as hl, numpy as np

        def add(n):
            return hl.eval(f"y[i] = x[i] + {n}", x=np.zeros(2))[0]

        def work():
            for n in itertools.count():
                add(n)

        threading.Thread(target=work, daemon=True).start()
        for _ in range(20):
            if os.fork() == 0:
                signal.alarm(60)  # Ends a child that hangs.
                os._exit(int(add(-1) != -1))
            print(os.wait()[1])
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0\n" * 20


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_workers_leave_the_callers_core_to_it() -> None:
    script = """if True:
        import os, halley as hl, numpy as np
        cores, x = os.sched_getaffinity(0), np.ones(1_000_000)
        before = set(os.listdir("/proc/self/task"))
        with hl.threads(2):
            hl.einsum("i,i->i", x, x)
        (worker,) = set(os.listdir("/proc/self/task")) - before
        print(os.sched_getaffinity(0) == cores, len(cores - os.sched_getaffinity(int(worker))))
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True 1\n"


def test_ctrl_c_stops_a_loop() -> None:
    """The other thread can only send the signal if the loop has released the GIL."""
    main = threading.get_ident()

    def interrupt() -> None:
        while sys._current_frames()[main].f_code.co_name != "run":
            pass
        signal.pthread_kill(main, signal.SIGINT)

    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        SPIN()
    signal.signal(signal.SIGINT, former)


@pytest.mark.parametrize(
    "work",
    [
        "hl.eval('y[i] = exp(x[i])', x=x)",
        "hl.tensor(A)",
        "hl.eval(f'y[i] = x[i] + {n}', x=x)",
        "spin()",
        "hl.einsum('ij,jk', U, U)",
    ],
    ids=["running", "checking", "compiling", "looping", "in BLAS"],
)
def test_exit_while_a_daemon_thread_is_in_a_call(work: str) -> None:
    script = f"""if True:
        import itertools, threading, time, halley as hl, numpy as np, scipy.sparse as sp
        x, U, A = np.zeros(50_000), np.ones((1500, 1500)), sp.eye_array(50_000, format="csr")
        spin = hl.loads("def spin(long n = 1) {{ while (n) {{}} }}").spin
        spin(0), hl.eval('y[i] = exp(x[i])', x=x), hl.einsum('ij,jk', U[:2, :2], U[:2, :2])

        def work():
            for n in itertools.count():
                {work}

        class Lingers:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)

        # Keeps Python exiting for long enough that the thread asks for the GIL.
        time.lingers = Lingers()
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.1)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


def test_thread_counts_are_checked() -> None:
    with pytest.raises(ValueError, match="thread count"), hl.threads(0):
        pass


@pytest.mark.parametrize("symbol", ["LLVMContextCreate", "halley_launch"])
def test_no_symbol_can_clash(symbol: str) -> None:
    assert not hasattr(ctypes.CDLL(_native.__file__), symbol)
