"""The members of a library's `Export`, and the runtime's converters for their types."""

from __future__ import annotations

from gvm.backends.scripting.expressions import Expression, fill, top_level
from gvm.backends.scripting.host import Host
from gvm.frontend.statics import builtin
from gvm.frontend.statics.bindings import VARIABLE, Bindings
from gvm.frontend.statics.printing import format_type
from gvm.frontend.statics.types import ARROW, Type, Variable, is_tuple, resolve

Path = tuple[str, ...]

_SIMPLE = ("word", "real", "string", "char", "bool", "intinf", "int64", "word64")
_SIMPLE_NAMES = {builtin.BUILTIN_NAMES[name]: f"{name}_type" for name in _SIMPLE}


def members(bindings: Bindings, prefix: Path = ()) -> dict[Path, Type]:
    """Its values and those of its substructures, without constructors and exceptions."""
    found = {(*prefix, n): v.type for n, v in bindings.values.items() if v.status == VARIABLE}
    for name, structure in bindings.structures.items():
        if (*prefix, name) not in found:
            found |= members(structure.bindings, (*prefix, name))
    return found


class Converters:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._of_type: dict[Type, Expression] = {}
        self._defined: dict[object, Expression] = {}

    def exports(self, types: dict[Path, Type], record: Expression) -> dict[str, Expression]:
        """An expression for each name. `record` holds two spare fields, then the members."""
        values = {
            path: fill("$0.give($1)", self._name(each), fill(self._host.field(index + 2), record))
            for index, (path, each) in enumerate(types.items())
        }
        return self._nested(values)

    def _nested(self, values: dict[Path, Expression]) -> dict[str, Expression]:
        groups: dict[str, dict[Path, Expression]] = {}
        for path, value in values.items():
            groups.setdefault(path[0], {})[path[1:]] = value
        return {
            name: group[()] if () in group else self._host.table(self._nested(group))
            for name, group in groups.items()
        }

    def _name(self, original: Type) -> Expression:
        subject = resolve(original)
        if isinstance(subject, Variable):
            return top_level("variable_type")
        if subject not in self._of_type:
            parts = [self._name(argument) for argument in subject.arguments]
            key = (subject.head, *parts)  # Two types may print alike.
            if key not in self._defined:
                name = self._defined[key] = top_level(f"type{len(self._defined)}")
                self._host.define_constant(name.text, self._converter(subject, parts))
            self._of_type[subject] = self._defined[key]
        return self._of_type[subject]

    def _converter(self, subject: Type, parts: list[Expression]) -> Expression:
        host, head = self._host, subject.head
        if _SIMPLE_NAMES.get(head, "") in host.definitions:
            return top_level(_SIMPLE_NAMES[head])
        bits = builtin.INT_BITS.get(head) or builtin.WORD_BITS.get(head)
        if bits is not None and bits < 64:
            least = -(1 << bits - 1) if head in builtin.INT_BITS else 0
            return fill("integer_type($0, $1)", *map(host.literal, (least, least + 2**bits - 1)))
        if head is ARROW:
            return fill("function_type($0, $1)", *parts)
        if head.labels is not None:
            if not parts:
                return top_level("unit_type")
            if is_tuple(head):
                return fill("tuple_type($0)", host.sequence(parts))
            labels = [host.literal(label.encode()) for label in head.labels]
            return fill("record_type($0, $1)", host.sequence(labels), host.sequence(parts))
        if head in (builtin.LIST, builtin.VECTOR):
            return fill(f"{head.name}_type($0)", *parts)
        if builtin.is_option(head):
            inner = resolve(subject.arguments[0])
            if not builtin.is_option(inner.head) and inner.head is not builtin.UNIT.head:
                return fill("option_type($0)", *parts)
        return fill("opaque_type($0)", host.literal(format_type(subject).encode()))
