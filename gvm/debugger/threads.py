"""Threads that report to a waiting main thread."""

from __future__ import annotations

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread


def first_to_end(*works: Callable[[], int]) -> int:
    """Starts them all. Gives what the first to end gives, or raises what it raises."""
    endings: SimpleQueue[int | BaseException] = SimpleQueue()

    def attempt(work: Callable[[], int]) -> None:
        try:
            endings.put(work())
        except BaseException as failure:
            endings.put(failure)

    for work in works:
        Thread(target=attempt, args=[work], daemon=True).start()
    ending = endings.get()
    if isinstance(ending, BaseException):
        raise ending
    return ending
