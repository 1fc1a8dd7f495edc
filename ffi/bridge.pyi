from collections.abc import Callable
from inspect import Signature
from typing import Any

from gvm.ffi.access import Accessor
from gvm.ffi.host import Handle
from gvm.ffi.shapes import Shape

HELPERS: bytes

class Function(Handle):
    """An ML function. Several arguments make a tuple or are curried; keywords make a record."""

    __name__: str  # Only one that was found by name has these.
    __qualname__: str
    _signature: Callable[[], Signature]

    def __call__(self, *arguments: Any, **fields: Any) -> Any: ...

class Bridge(Accessor):
    """`run` leaves what became of the unit for `take_result`."""

    def take_result(self, shape: Shape | None) -> Handle:
        """Raises whatever ended the unit, if it did not finish."""

    def adopt_helpers(self, helpers: Handle) -> None:
        """Nothing can be converted until the machine has the value of HELPERS."""

    def force(self, thunk: Handle) -> Any:
        """Applies it to unit. Its shape is that of the result."""

    def field(self, record: Handle, index: int, shape: Shape) -> Any: ...
    def offer(self, item: object, shape: Shape) -> None:
        """What `foreign_host_call` next gives for the key 0."""
