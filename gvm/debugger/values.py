"""Shows a value of the stopped program, and takes it apart."""

from __future__ import annotations

from dataclasses import dataclass

from gvm.debugger.program import Program
from gvm.ffi.host import Handle
from gvm.frontend.statics import builtin
from gvm.frontend.statics.descriptors import describe
from gvm.frontend.statics.printing import format_type
from gvm.frontend.statics.types import GENERIC, Type, resolve
from gvm.frontend.statics.unification import Unifier

_SEQUENCES = {builtin.LIST: "list", builtin.VECTOR: "vector", builtin.ARRAY: "array"}


@dataclass
class TypedValue:
    program: Program
    handle: Handle
    type: Type

    def __post_init__(self) -> None:
        self.type = resolve(self.type)

    def text(self) -> str:
        """Long and deep values are cut as at the top level."""
        if self.type.head is builtin.EXN.head:
            return str(self.program.helpers.showException(self.handle))
        description = describe(self.type, self.program.fixities).decode(errors="surrogateescape")
        return str(self.program.helpers.show(description, self.handle))

    def type_text(self) -> str:
        return format_type(self.type)

    def length(self) -> int | None:
        """Of a list, a vector or an array."""
        kind = _SEQUENCES.get(self.type.head)
        return None if kind is None else self.program.helpers.items(kind, self.handle, 0, 0)[0]

    def items(self, start: int, count: int) -> list[tuple[str, TypedValue]]:
        _, found = self.program.helpers.items(_SEQUENCES[self.type.head], self.handle, start, count)
        item = self.type.arguments[0]
        return [(f"[{index}]", self._part(each, item)) for index, each in enumerate(found, start)]

    def parts(self) -> list[tuple[str, TypedValue]]:
        """The fields of a record or of a constructor's argument, or the contents of a ref."""
        head, arguments, helpers = self.type.head, self.type.arguments, self.program.helpers
        if head.labels is not None:
            return [
                (label, self._part(helpers.field(self.handle, index), arguments[index]))
                for index, label in enumerate(head.labels)
            ]
        if head is builtin.REF:
            return [("!", self._part(helpers.contents(self.handle), arguments[0]))]
        if not head.cases or head in _SEQUENCES:
            return []
        name, declared = list(head.cases.items())[helpers.tag(self.handle, len(head.cases))]
        if declared is None:
            return []
        type = Unifier(GENERIC - 1).substitute(declared, head.parameters, arguments)
        argument = self._part(helpers.argument(self.handle, len(head.cases)), type)
        return argument.parts() if argument.type.head.labels else [(name, argument)]

    def _part(self, handle: Handle, type: Type) -> TypedValue:
        return TypedValue(self.program, handle, type)
