"""The members of a library's `Export`, and the runtime's converters for their types."""

from __future__ import annotations

from collections import Counter

from gvm.backends.scripting.expressions import Expression, fill, top_level
from gvm.backends.scripting.host import Host
from gvm.ffi.descriptions import read_description
from gvm.frontend.statics import builtin
from gvm.frontend.statics.bindings import CONSTRUCTOR, EXCEPTION, VARIABLE, Bindings, Value
from gvm.frontend.statics.printing import format_type
from gvm.frontend.statics.types import ARROW, Type, TypeName, Variable, is_tuple, resolve
from gvm.ir.lowering.builder import MAX_TAGGED_CONSTRUCTORS

Path = tuple[str, ...]

_SIMPLE = {
    "word", "real", "string", "char", "bool", "intinf", "int64", "word64", "bytes", "byte_vector",
}  # fmt: skip
# The typed arrays that hold just the values of an item type, and so can serve as its arrays.
TYPED_ARRAYS = {
    "real": "Float64Array",
    **{f"int{bits}": f"Int{bits}Array" for bits in (8, 16, 32)},
    **{f"word{bits}": f"Uint{bits}Array" for bits in (8, 16, 32)},
}
# A datatype such as `'a t = N of ('a * 'a) t` has instances without end. Later ones are opaque.
_MOST_INSTANCES = 200


def is_readable(head: TypeName) -> bool:
    """Is it a datatype whose values the host sees as a tag and an argument?"""
    is_converted = head in (builtin.BOOL.head, builtin.LIST) or builtin.is_option(head)
    return 0 < len(head.cases) <= MAX_TAGGED_CONSTRUCTORS and not is_converted


def result_of(constructor: Value) -> Type:
    subject = resolve(constructor.type)
    return resolve(subject.arguments[1]) if constructor.takes_argument() else subject


def argument_of(constructor: Value) -> Type | None:
    return resolve(resolve(constructor.type).arguments[0]) if constructor.takes_argument() else None


def members(bindings: Bindings, prefix: Path = ()) -> dict[Path, Value]:
    """Its values, constructors and exceptions, and those of its substructures."""
    found = {
        (*prefix, name): value
        for name, value in bindings.values.items()
        if value.status == VARIABLE
        or (value.status == EXCEPTION and name not in bindings.structures)
        or (
            value.status == CONSTRUCTOR
            and name not in bindings.structures
            and is_readable(result_of(value).head)
        )
    }
    for name, structure in bindings.structures.items():
        if (*prefix, name) not in found:
            found |= members(structure.bindings, (*prefix, name))
    return found


def field_for(path: Path, value: Value) -> str:
    """SML for what the converters need of a member. Of an exception, that is any one packet."""
    if value.status == CONSTRUCTOR:
        return "0"
    is_applied = value.status == EXCEPTION and value.takes_argument()
    return f"Export.{'.'.join(path)} " + '(_primitive "cast" 0)' * is_applied


class Converters:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._defined: dict[object, Expression] = {}
        self._instances: Counter[TypeName] = Counter()
        self._unfinished: list[tuple[Expression, TypeName, list[Expression]]] = []
        self._may_be_absent: set[Expression] = set()  # Those that may give nil or undefined.
        self._typed_arrays: dict[Expression, str] = {}  # By the converter of the items.

    def exports(self, values: dict[Path, Value], record: Expression) -> dict[str, Expression]:
        """An expression for each name. `record` holds two spare fields, then the members."""
        return self._nested(
            {
                path: self._member(path[-1], value, fill(self._host.field(index + 2), record))
                for index, (path, value) in enumerate(values.items())
            }
        )

    def preparations(self, descriptions: list[bytes]) -> list[Expression]:
        """What must run before any conversion, given the arguments of all the exceptions.

        A datatype learns its arguments only here, since their converters may need its own.
        """
        host = self._host
        steps = [
            fill("describe($0, $1)", host.literal(each), self._name(read_description(each), {}))
            for each in descriptions
        ]
        for name, head, parts in self._unfinished:  # It grows as we go.
            known = dict(zip(head.parameters, parts, strict=True))
            arguments = [self._optional(each, known) for each in head.cases.values()]
            steps.append(fill("complete($0, $1)", name, host.sequence(arguments)))
        return steps

    def _member(self, name: str, value: Value, field: Expression) -> Expression:
        tag, argument = self._host.literal(name.encode()), argument_of(value)
        if value.status == EXCEPTION:
            return fill("exception_class($0, $1)", field, self._optional(argument, {}))
        if value.status == VARIABLE:
            return fill("$0.give($1)", self._name(value.type, {}), field)
        if argument is None:
            return fill("constant_case($0)", tag)
        is_spread = is_tuple(argument.head) and argument.arguments
        return fill("tuple_case($0)" if is_spread else "applied_case($0)", tag)

    def _nested(self, values: dict[Path, Expression]) -> dict[str, Expression]:
        groups: dict[str, dict[Path, Expression]] = {}
        for path, value in values.items():
            groups.setdefault(path[0], {})[path[1:]] = value
        return {
            name: group[()] if () in group else self._host.table(self._nested(group))
            for name, group in groups.items()
        }

    def _optional(self, subject: Type | None, known: dict[Type, Expression]) -> Expression:
        return Expression("false") if subject is None else self._name(subject, known)

    def _name(self, original: Type, known: dict[Type, Expression]) -> Expression:
        """`known` has the converters of a datatype's parameters, and gains those of all parts."""
        subject = resolve(original)
        if subject in known:
            return known[subject]
        if isinstance(subject, Variable):
            return top_level("variable_type")
        head, parts = subject.head, [self._name(each, known) for each in subject.arguments]
        key = (head, *parts)  # Two types may print alike.
        if key not in self._defined:
            name = self._defined[key] = top_level(f"type{len(self._defined)}")
            self._host.define_constant(name.text, self._converter(name, subject, parts))
            if head is builtin.UNIT.head or builtin.is_option(head):
                self._may_be_absent.add(name)
            self._typed_arrays[name] = TYPED_ARRAYS.get(builtin.leaf_name(head), "")
        known[subject] = self._defined[key]
        return known[subject]

    def _converter(self, name: Expression, subject: Type, parts: list[Expression]) -> Expression:
        host, head = self._host, subject.head
        leaf = builtin.leaf_name(head)
        if leaf in _SIMPLE and f"{leaf}_type" in host.definitions:
            return top_level(f"{leaf}_type")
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
            return fill("record_type($0, $1)", self._texts(head.labels), host.sequence(parts))
        if head in (builtin.LIST, builtin.VECTOR):
            return fill(f"{head.name}_type($0)", *parts)
        if builtin.is_option(head) and parts[0] not in self._may_be_absent:
            return fill("option_type($0)", *parts)
        shown = host.literal(format_type(subject).encode())
        if head is builtin.ARRAY and "array_type" in host.definitions:
            typed = Expression(self._typed_arrays.get(parts[0]) or "null")
            return fill("array_type($0, $1, $2)", shown, parts[0], typed)
        if is_readable(head) and self._instances[head] < _MOST_INSTANCES:
            self._instances[head] += 1
            self._unfinished.append((name, head, parts))
            return fill("data_type($0, $1)", shown, self._texts(tuple(head.cases)))
        return fill("opaque_type($0)", shown)

    def _texts(self, texts: tuple[str, ...]) -> Expression:
        return self._host.sequence([self._host.literal(text.encode()) for text in texts])
