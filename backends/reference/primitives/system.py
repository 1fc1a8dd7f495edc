"""The system primitives. They only carry Python's values to and from the platform layer."""

from __future__ import annotations

import functools
import gc
import os
from collections.abc import Callable
from typing import NoReturn, ParamSpec, TypeVar

from gvm.backends.reference.values import UNIT, Stop, Unit, Value, to_word
from gvm.primitives import PRIMITIVES
from gvm.runtime.platform.binding import Binding

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

STANDARD_OUTPUT, STANDARD_ERROR = 1, 2
_PART_OF_REPLY = {"int": 0, "int vector": 1, "string": 2}


class Owner(list[int]):
    """A ref that closes its descriptor when it dies."""

    def __init__(self, platform: Binding, descriptor: int) -> None:
        super().__init__([descriptor])
        self._abandon = functools.partial(
            platform.abandon, descriptor, platform.serial_of(descriptor)
        )

    def __del__(self) -> None:
        self._abandon()


def _may_write(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @functools.wraps(method)
    def attempt(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return method(*arguments, **options)
        except BrokenPipeError:
            raise Stop("output-closed") from None

    return attempt


class System:
    def __init__(self, program_name: bytes, arguments: list[bytes]) -> None:
        self._platform = Binding([program_name, *arguments])
        self.flush = self._platform.flush_all
        self.flush_c_output = self._platform.flush_c_output
        self.show_output = _may_write(self._platform.show_output)
        self.close = self._platform.close

    def __getattr__(self, name: str) -> Value:
        """The system primitives that have no method here are the platform's calls of that name."""
        entry = PRIMITIVES.get(name)
        if entry is None or not entry.is_system:
            raise AttributeError(name)
        part = _PART_OF_REPLY[entry.result]
        return lambda *arguments: self._call(name.encode(), arguments)[part]

    @_may_write
    def _call(self, name: bytes, arguments: Value) -> tuple[int, tuple[int, ...], bytes]:
        items = [item for each in arguments for item in (each if type(each) is tuple else [each])]
        numbers = [item for item in items if isinstance(item, int)]
        texts = [bytes(item) for item in items if not isinstance(item, int)]
        result, numbers, text = self._platform.call(name, numbers, texts)
        return to_word(result), tuple(map(to_word, numbers)), text

    def posix_call(self, name: bytes, *arguments: Value) -> tuple[int, tuple[int, ...], bytes]:
        result, numbers, text = self._call(name, arguments)
        return -self.os_error() or result, numbers, text

    def os_error(self) -> int:
        return self._platform.error

    def os_error_message(self, number: int) -> bytes:
        return os.fsencode(os.strerror(number))

    @_may_write
    def io_read(self, descriptor: int, count: int) -> bytes:
        return self._platform.read(descriptor, count, True)

    @_may_write
    def io_read_once(self, descriptor: int, count: int) -> bytes:
        return self._platform.read(descriptor, count, False)

    @_may_write
    def io_write(self, descriptor: int, text: bytes) -> int:
        return self._platform.write(descriptor, bytes(text))

    def io_write_char(self, descriptor: int, char: int) -> int:
        return self.io_write(descriptor, bytes([char]))

    @_may_write
    def io_flush(self, descriptor: int) -> int:
        return self._platform.flush(descriptor)

    def io_own(self, descriptor: int) -> Owner:
        return Owner(self._platform, descriptor)

    def keep_alive(self, value: Value) -> Unit:
        return UNIT

    def process_exit(self, status: int) -> NoReturn:
        raise Stop("exited", status & 0xFF)

    def gc_collect(self) -> Unit:
        gc.collect()
        self._platform.close_abandoned()
        return UNIT

    def gc_statistic(self, figure: int) -> int:
        return 0  # Its values are Python's, and lie in no heap of its own.
