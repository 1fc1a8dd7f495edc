"""What the Python API raises. Each class is also an attribute of `gvm`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class Error(Exception):
    """ML code could not be compiled, or did not finish. The session remains usable."""

    __module__ = "gvm"

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of gvm's own frames."""
        return [f"{type(self).__name__}: {self}"]


class StaticError(Error):
    """The text does not compile or link, so none of it ran."""

    __module__ = "gvm"


class MLException(Error):
    """An exception that ML did not handle. A Python function may raise one for ML to handle.

    Each ML exception has a subclass of its own; see exceptions.py.
    """

    __module__ = "gvm"

    def __init__(self, exception: Any, describe: Callable[[str], str] = str) -> None:
        super().__init__()
        self.exception: Any = (exception := exception_in(exception))  # The ML value of type `exn`.
        self.name: str = exception.name
        self.value: Any = exception.value  # The constructor's argument, or None.
        self._describe = describe

    def __str__(self) -> str:
        return self._describe(repr(self.exception))

    def __repr__(self) -> str:
        return f"MLException({self.exception!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        """The class and the value go apart, since another process may be unable to make either."""
        words = (self.name, repr(self.exception), str(self))
        notes = {"__notes__": self.__notes__} if hasattr(self, "__notes__") else None
        return _unpickled, (_pickled(type(self)), _pickled(self.value), *words), notes


def exception_in(item: Any) -> Any:
    """The `exn` that an MLException or its class stands for. Any other item is returned."""
    if isinstance(item, type) and issubclass(item, MLException):
        return getattr(item, "_constant", None) or item
    is_live = isinstance(item, MLException) and item.exception._machine is not None
    return item.exception if is_live else item


def _pickled(item: object) -> bytes | None:
    import pickle

    try:
        return pickle.dumps(item)
    except (pickle.PickleError, TypeError, AttributeError, RecursionError, ClosedError):
        return None


def _loaded(data: bytes | None) -> Any:
    import pickle

    try:
        return data and pickle.loads(data)
    except (pickle.PickleError, TypeError, AttributeError, ImportError):
        return None


def _unpickled(kind: bytes | None, value: bytes | None, name: str, text: str, report: str) -> Any:
    copy = _ExceptionCopy(name, _loaded(value), text, report)
    return type.__call__(_loaded(kind) or MLException, copy, copy.describe)


class _ExceptionCopy:
    """Stands for an `exn` that belongs to no session."""

    _machine = None

    def __init__(self, name: str, value: Any, text: str, report: str) -> None:
        self.name, self.value, self._text, self._report = name, value, text, report

    def describe(self, _: str) -> str:
        return self._report

    def __repr__(self) -> str:
        return self._text


class LimitError(Error):
    """The heap or the stack is full, or the text is past a limit of the compiler."""

    __module__ = "gvm"


class Timeout(Error):
    """A run took longer than the session's `timeout`."""

    __module__ = "gvm"


class Denied(Error):
    """The sandbox refused something that ML code tried, and ended the run."""

    __module__ = "gvm"


class Exit(Error):
    """ML called `OS.Process.exit` or `OS.Process.terminate`."""

    __module__ = "gvm"

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status

    def __str__(self) -> str:
        return f"the program exited with status {self.status}"


class ClosedError(Error, ValueError):
    """A session, or a value that lives in it, was used after `close`."""

    __module__ = "gvm"


class StaticWarning(UserWarning):
    """The compiler accepts the text but doubts it, as for a match that is not exhaustive."""

    __module__ = "gvm"
