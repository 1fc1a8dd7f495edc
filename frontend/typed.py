# translate: cython
"""The typed tree: what elaboration hands to the lowering and to the reference interpreter.

Every name is resolved to a `Variable` or to a path of `Select`s from one. Overloading, flexible
records and signature matching are settled, so nothing downstream needs to look at a type.
Records keep their fields in label order; a structure keeps its values, exception names and
substructures in an order that depends on its signature alone.
"""

from __future__ import annotations

from dataclasses import dataclass

from gvm.frontend.source import Span
from gvm.primitives.entry import ANY

# Values of `Constructor.fields` that are not the size of a record.
NO_ARGUMENT = 0
NEVER_RECORD = 1
MAYBE_RECORD = -1


# How `=` compares two values of a type. It is the name of a primitive; or RECORD and a comparison
# for each field; or DATATYPE and one for the argument of each of two or more constructors.
Comparison = str | tuple["Comparison", ...]
RECORD = "record"
DATATYPE = "datatype"
CONSTANT = "constant"  # For a constructor without an argument.
ITSELF = "itself"  # For an argument, or at most one of its fields, of the very same datatype.


class Variable:
    """One binding of a value, exception name, structure or functor."""

    __slots__ = ("name", "representation", "serial")

    def __init__(self, name: str, serial: int) -> None:
        self.name = name
        self.serial = serial  # Its identity: unique across the Basis and all units of a session.
        self.representation: int = ANY


@dataclass(slots=True, eq=False)
class Constructor:
    """A datatype's constructor, as the declaration or specification in scope shows it.

    `fields` describes the declared argument type: the size of a record of two or more fields;
    MAYBE_RECORD for a type variable, an abstract type or a datatype with just one constructor;
    else NEVER_RECORD or NO_ARGUMENT. MAYBE_RECORD is safe for any argument.
    """

    name: str
    type_name: str
    tag: int
    fields: int
    siblings: list[Constructor]  # The whole datatype, sorted by name; `tag` indexes it.


class Expr:
    """An expression of the core or the module language."""

    __slots__ = ()


class Pattern:
    __slots__ = ()


class Declaration:
    __slots__ = ()


@dataclass(slots=True, eq=False)
class Rule:
    """One pattern for each curried argument (a `case` or handler has one), and the result."""

    patterns: list[Pattern]
    body: Expr


class Constant(Expr):
    """A literal in its run-time form: see `gvm.primitives` for each type's."""

    __slots__ = ("is_number", "value")

    def __init__(self, value: int | float | bytes) -> None:
        self.value = value
        self.is_number: bool = False  # An integer or word, though its form may be a string.


@dataclass(slots=True, eq=False)
class Use(Expr):
    variable: Variable


class Primitive(Expr):
    """An entry of the primitive table, as a function value."""

    __slots__ = ("comparison", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self.comparison: Comparison = "equal"  # For `equal` and `not_equal`, by the operands' type.


@dataclass(slots=True, eq=False)
class Deferred(Expr):
    """Stands for `target`, which was chosen only once the surrounding types were known."""

    target: Expr


@dataclass(slots=True, eq=False)
class ConstructorValue(Expr):
    constructor: Constructor


@dataclass(slots=True, eq=False)
class NewException(Expr):
    """Makes a fresh exception name. `argument_type` describes the argument, or is empty."""

    name: str
    argument_type: bytes


@dataclass(slots=True, eq=False)
class BuiltinException(Expr):
    """The exception name `primitives.BUILTIN_EXCEPTIONS[index]`."""

    index: int


@dataclass(slots=True, eq=False)
class ExceptionValue(Expr):
    """The exception constructor whose exception name `identity` gives."""

    identity: Expr
    has_argument: bool


@dataclass(slots=True, eq=False)
class Record(Expr):
    """`fields` run in the order written; `positions` gives each one's place, if that differs."""

    fields: list[Expr]
    positions: list[int] | None
    name: str  # Its labels, as in "{x, y}"; "" for a tuple.
    span: Span


@dataclass(slots=True, eq=False)
class Select(Expr):
    """A field of a record or a member of a structure."""

    record: Expr
    index: int
    label: str


@dataclass(slots=True, eq=False)
class ListLiteral(Expr):
    items: list[Expr]
    span: Span


@dataclass(slots=True, eq=False)
class VectorLiteral(Expr):
    items: list[Expr]
    span: Span


class Fn(Expr):
    """Takes all its curried arguments, then matches; raises Match if no rule fits."""

    __slots__ = ("name", "rules", "span", "subject_types")

    def __init__(self, name: str, rules: list[Rule], span: Span) -> None:
        self.name = name  # "fn" if it has none.
        self.rules = rules
        self.span = span
        self.subject_types: list[bytes] | None = None  # As for `Case`, of the last arguments.


@dataclass(slots=True, eq=False)
class Apply(Expr):
    function: Expr
    argument: Expr
    span: Span


class Case(Expr):
    __slots__ = ("rules", "span", "subject", "subject_types")

    def __init__(self, subject: Expr, rules: list[Rule], span: Span) -> None:
        self.subject = subject
        self.rules = rules
        self.span = span
        # If the match can fail, a description of the subject's type, to report the value by.
        self.subject_types: list[bytes] | None = None


@dataclass(slots=True, eq=False)
class If(Expr):
    """Also stands for `andalso` and `orelse`."""

    test: Expr
    then: Expr
    otherwise: Expr


@dataclass(slots=True, eq=False)
class While(Expr):
    test: Expr
    body: Expr


@dataclass(slots=True, eq=False)
class Sequence(Expr):
    steps: list[Expr]


@dataclass(slots=True, eq=False)
class Let(Expr):
    """A core `let`."""

    declarations: list[Declaration]
    body: Expr


@dataclass(slots=True, eq=False)
class Raise(Expr):
    exception: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Handle(Expr):
    body: Expr
    rules: list[Rule]


@dataclass(slots=True, eq=False)
class Structure(Expr):
    """The record of a structure's members; a signature ascription builds a new one."""

    members: list[Expr]


@dataclass(slots=True, eq=False)
class ModuleLet(Expr):
    """Structure-level declarations, then a structure: `struct ... end` or a module `let`."""

    declarations: list[Declaration]
    body: Expr


@dataclass(slots=True, eq=False)
class Functor(Expr):
    name: str
    parameter: Variable
    body: Expr


@dataclass(slots=True, eq=False)
class ApplyFunctor(Expr):
    """`argument` has already been cut down to the parameter's signature."""

    functor: Expr
    argument: Expr
    span: Span


class Wildcard(Pattern):
    __slots__ = ()


@dataclass(slots=True, eq=False)
class Bind(Pattern):
    """`variable as pattern`; a plain variable has a `Wildcard` inside."""

    variable: Variable
    pattern: Pattern


@dataclass(slots=True, eq=False)
class ConstantPattern(Pattern):
    constant: Constant


@dataclass(slots=True, eq=False)
class RecordPattern(Pattern):
    """One pattern for every field, in label order; `...` has been filled with wildcards."""

    fields: list[Pattern]


@dataclass(slots=True, eq=False)
class ConstructorPattern(Pattern):
    constructor: Constructor
    argument: Pattern | None


@dataclass(slots=True, eq=False)
class ExceptionPattern(Pattern):
    """Two different `identity` paths may well lead to one exception name."""

    identity: Expr
    argument: Pattern | None


@dataclass(slots=True, eq=False)
class RefPattern(Pattern):
    contents: Pattern


@dataclass(slots=True, eq=False)
class VectorPattern(Pattern):
    items: list[Pattern]


@dataclass(slots=True, eq=False)
class OrPattern(Pattern):
    """Every alternative binds the very same `Variable`s."""

    alternatives: list[Pattern]


class Val(Declaration):
    """Binds values, exception names, structures and functors; raises Bind on a mismatch."""

    __slots__ = ("pattern", "span", "subject_types", "value")

    def __init__(self, pattern: Pattern, value: Expr, span: Span) -> None:
        self.pattern = pattern
        self.value = value
        self.span = span
        self.subject_types: list[bytes] | None = None  # As for `Case`.


@dataclass(slots=True, eq=False)
class Rec(Declaration):
    """Functions that may call each other: `fun` and `val rec`."""

    variables: list[Variable]
    functions: list[Fn]


def root_variable(access: Expr) -> Variable | None:
    """If it is just a variable or a member of one. What the user wrote is inside a `Deferred`."""
    while isinstance(access, Select):
        access = access.record
    return access.variable if isinstance(access, Use) else None
