from typing import Any

from gvm.ffi.converter import Converter
from gvm.ffi.host import Handle
from gvm.ffi.shapes import Shape

class Accessor(Converter):
    def construct(self, scheme: Shape, tag: int, argument: object) -> Any: ...
    def argument(self, data: Handle, tag: int, field: int) -> Any:
        """A constructor's whole argument, for the field -1."""

    def is_same(self, first: Handle, second: Handle) -> bool: ...
    def length(self, array: Handle) -> int: ...
    def item(self, holder: Handle, index: int) -> Any: ...
    def set_item(self, holder: Handle, index: int, item: object) -> None: ...
    def items(self, array: Handle) -> list[Any]: ...
    def raw_bytes(self, array: Handle) -> bytes: ...
    def item_format(self, array: Handle) -> str | None:
        """numpy's name for the type of its items; or "rows"; or None if they are no numbers."""

    def copy_items(self, array: Handle, buffer: object) -> bool:
        """Into a buffer of that format. False if their sizes differ."""

    def matrix_parts(self, matrix: Handle) -> tuple[Any, tuple[int, int]]:
        """The flat `Array` of its cells, and its rows and columns."""

    def exception_name(self, exception: Handle) -> Handle:
        """What one evaluation of an `exception` declaration makes."""

    def exception_heading(self, exception_name: Handle) -> tuple[str, bytes]: ...
    def exception_argument(self, exception: Handle, shape: Shape) -> Any: ...
