# translate: cython, machine-int
"""Types. Records, functions and packages are applications of a `TypeName` like any other.

One clock orders the birth of type names and variables. A type's `level` is at least the level of
every name and variable in it, so a walk that looks for something young skips older types whole.
A variable may stand only for types no younger than itself, which keeps names inside their scope.
"""

from __future__ import annotations

from gvm.frontend.source import Span

# The level of quantified variables. It fits one digit of a Python int.
GENERIC = (1 << 30) - 1

# Values of `TypeName.equality`.
NEVER = 0
WITH_ARGUMENTS = 1
ALWAYS = 2

_LONGEST_NAME = 200


class TypeName:
    """A generative type constructor; compared by identity."""

    __slots__ = (
        "arity",
        "cases",
        "equality",
        "labels",
        "level",
        "name",
        "parameters",
        "places",
        "span",
    )

    def __init__(self, name: str, arity: int, equality: int, level: int, span: Span | None) -> None:
        self.name = name
        self.arity = arity
        self.equality = equality
        self.level = level
        self.span = span
        self.labels: tuple[str, ...] | None = None  # A record's, in order.
        self.places: dict[str, int] = {}  # The index of each label.
        # A datatype's constructors in name order, with their arguments in terms of `parameters`.
        self.cases: dict[str, Type | None] = {}
        self.parameters: list[Type] = []


class BasisName(TypeName):
    """One of the saved Basis, which its `name` identifies."""

    __slots__ = ()


class Type:
    """`head` applied to `arguments`, unless `link` leads to the type that this one stands for."""

    __slots__ = ("arguments", "equal", "head", "instance", "level", "link", "visitor")

    def __init__(self, head: TypeName, arguments: list[Type], level: int) -> None:
        self.head = head
        self.arguments = arguments
        self.level = level
        self.link: Type | None = None
        # Types share their parts, so the unifier must recognise one that it has already met.
        self.visitor: object = None  # The token of the last walk to come by.
        self.instance: Type | None = None  # What the last instantiation made of it.
        self.equal: Type | None = None  # The last type that it was unified with.


class Variable(Type):
    """An unknown type; or, if named, an explicit type variable; or, if GENERIC, a bound one."""

    __slots__ = ("choices", "equality", "fields", "name", "origin", "row")

    def __init__(self, level: int, equality: bool, name: str) -> None:
        self.head = VARIABLE
        self.arguments = NO_TYPES
        self.level = level
        self.link = None
        self.visitor = None
        self.instance = None
        self.equal = None
        self.equality = equality
        self.name = name
        self.origin: Span | None = None  # The phrase that solved or narrowed it, for messages.
        self.choices: int = 0  # If overloaded, a bit for each of the `SCALARS` it may become.
        self.fields: dict[str, Type] | None = None  # If a flexible record, the fields known.
        # The flexible records that must get the same labels: instances of one type scheme.
        self.row: list[Variable] | None = None


class Alias(Type):
    """An abbreviation, which keeps its name only for messages."""

    __slots__ = ("name", "operands")

    def __init__(self, name: str, expansion: Type) -> None:
        Type.__init__(self, ALIAS, NO_TYPES, expansion.level)
        self.link = expansion
        self.name = name
        self.operands: list[Type] = NO_TYPES  # What the name was applied to.


NO_TYPES: list[Type] = []
VARIABLE = TypeName("", 0, NEVER, 0, None)
ALIAS = TypeName("", 0, NEVER, 0, None)
ARROW = TypeName("->", 2, NEVER, 0, None)

_records: dict[tuple[str, ...], TypeName] = {}
_tuples: dict[int, TypeName] = {}


def resolve(subject: Type) -> Type:
    """The end of the chain of links from `subject`, which is shortened on the way."""
    following: Type | None = subject.link
    while following is not None:
        if following.link is not None and following.head is VARIABLE:
            _skip(subject, following)
        subject = following
        following = subject.link
    return subject


def _skip(subject: Type, following: Type) -> None:
    subject.link = following.link
    if isinstance(subject, Variable) and isinstance(following, Variable):
        subject.origin = following.origin or subject.origin


def applied(head: TypeName, arguments: list[Type]) -> Type:
    level: int = head.level
    for argument in arguments:
        if argument.level > level:
            level = argument.level
    return Type(head, arguments, level)


def function_type(parameter: Type, result: Type) -> Type:
    level = parameter.level if parameter.level > result.level else result.level
    return Type(ARROW, [parameter, result], level)


def qualified_name(structure: str, name: str) -> str:
    """How messages name a structure's type. Nested modules could make that grow without end."""
    return f"{structure}.{name}" if len(name) < _LONGEST_NAME else name


def label_order(label: str) -> tuple[int, int, str]:
    """Numeric labels come first, by value; then the others, by their characters."""
    return (0, len(label), label) if label[0].isdigit() else (1, 0, label)


def record_name(labels: tuple[str, ...]) -> TypeName:
    """The one head of all records with these labels, which must be in order."""
    head: TypeName | None = _records.get(labels)
    if head is None:
        head = TypeName("", len(labels), WITH_ARGUMENTS, 0, None)
        head.labels = labels
        head.places = {label: index for index, label in enumerate(labels)}
        return _records.setdefault(labels, head)
    return head


def tuple_name(size: int) -> TypeName:
    head: TypeName | None = _tuples.get(size)
    if head is None:
        head = _tuples[size] = record_name(tuple([str(index + 1) for index in range(size)]))
    return head


def tuple_type(items: list[Type]) -> Type:
    return applied(tuple_name(len(items)), items)


def record_type(fields: dict[str, Type]) -> Type:
    labels = tuple(sorted(fields, key=label_order))
    return applied(record_name(labels), [fields[label] for label in labels])


def is_tuple(head: TypeName) -> bool:
    """Is it written with parentheses? Labels are in order, so the last one tells."""
    labels = head.labels
    if labels is None or head.arity == 1:
        return False
    return head.arity == 0 or labels[head.arity - 1] == str(head.arity)


def parts(subject: Type) -> list[Type]:
    """The types directly inside a resolved type."""
    if isinstance(subject, Variable):
        return NO_TYPES if subject.fields is None else list(subject.fields.values())
    return subject.arguments


def variables_in(subject: Type) -> list[Variable]:
    """Those not quantified, each once."""
    found: list[Variable] = []
    seen: set[Type] = set()
    pending = [subject]
    while pending:
        part: Type = resolve(pending.pop())
        if part.level > 0 and part not in seen:
            seen.add(part)
            if isinstance(part, Variable) and part.level != GENERIC:
                found.append(part)
            pending.extend(parts(part))
    return found
