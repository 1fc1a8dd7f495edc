"""Grades Standard ML submissions: `python grade.py submissions/*.sml`.

Each submission is loaded once, in a sandbox, in a process of its own. Each test then runs in a fork
of that process, so no test sees what another did, and a process that will not stop can be killed.
Points come only from comparing values here, in Python: nothing that ML prints is read.
"""

from __future__ import annotations

import io
import json
import os
import signal
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import gvm

SECONDS = 0.5  # For loading, and for each test.


class Test(NamedTuple):
    function: str
    ml_type: str
    argument: Any
    expected: Any
    points: int


TESTS = [
    Test("sum", "int list -> int", [], 0, 1),
    Test("sum", "int list -> int", [1, 2, 3], 6, 2),
    Test("largest", "int list -> int option", [], None, 1),
    Test("largest", "int list -> int option", [3, 9, -4], 9, 2),
    Test("runs", "string -> (char * int) list", "aab", [("a", 2), ("b", 1)], 4),
]


def in_fork(work: Callable[[], Any], seconds: float) -> Any:
    """What `work` gives, or None if its process died or outlasted `seconds`."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)  # The signal's default is to kill.
            with open(writing, "w") as pipe:
                json.dump(work(), pipe)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        reply = pipe.read()
    return json.loads(reply) if os.waitpid(child, 0)[1] == 0 and reply else None


def headline(error: Exception) -> str:
    return str(error).partition("\n")[0].rpartition("error: ")[2]


def run_test(session: gvm.Session, test: Test) -> str:
    """Says what went wrong, if anything did."""
    try:
        found = session.eval(f"{test.function} : {test.ml_type}")(test.argument)
    except gvm.Error as error:
        return headline(error)
    return "" if found == test.expected else f"gave {found!r:.60}, not {test.expected!r}"


def run_tests(session: gvm.Session, path: str) -> list[str]:
    sys.stdout = sys.stderr = io.StringIO()  # ML's output goes where Python's does.
    try:
        session.load(path)
    except gvm.Error as error:
        return [f"does not load: {headline(error)}"] * len(TESTS)
    results = [in_fork(lambda test=test: run_test(session, test), 4 * SECONDS) for test in TESTS]
    return ["was killed" if result is None else result for result in results]


def grade(path: str) -> list[str]:
    results = in_fork(lambda: run_tests(blank_session, path), 4 * SECONDS * (len(TESTS) + 1))
    return results or ["was killed"] * len(TESTS)


def start_worker() -> None:
    """Each submission gets a copy of one session, in which the compiler is loaded already."""
    global blank_session
    warnings.simplefilter("ignore")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    blank_session = gvm.Session(sandbox=True, max_heap="256M", max_stack="64M", max_output="64K")
    blank_session.eval("fn (x : int list) => (rev x, SOME (explode (Int.toString 1)))")([])
    blank_session.timeout = SECONDS


def main(paths: list[str]) -> None:
    with ProcessPoolExecutor(mp_context=get_context("fork"), initializer=start_worker) as pool:
        for path, results in zip(paths, pool.map(grade, paths), strict=True):
            graded = list(zip(TESTS, results, strict=True))
            points = sum(test.points for test, fault in graded if not fault)
            print(f"{path}: {points} of {sum(test.points for test in TESTS)}")
            for test, fault in graded:
                if fault:  # It may quote the submission, so control characters are escaped.
                    print(f"  {test.function} {test.argument!r}: {ascii(fault)[1:-1]}")


if __name__ == "__main__":
    main(sys.argv[1:])
