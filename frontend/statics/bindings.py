# translate: cython, machine-int
"""What names stand for: values, types, structures, signatures and functors (sections 4.2, 5.1)."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.source import Span
from gvm.frontend.statics.builtin import ARRAY2, BUILTIN_NAMES
from gvm.frontend.statics.symbols import Symbol
from gvm.frontend.statics.types import (
    ARROW,
    GENERIC,
    NEVER,
    Type,
    TypeName,
    Variable,
    applied,
    resolve,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The namespaces.
VALUE = 0
TYPE = 1
STRUCTURE = 2
SIGNATURE = 3
FUNCTOR = 4
FUNCTOR_SIGNATURE = 5
NAMESPACES = ("value", "type", "structure", "signature", "functor", "funsig")

# Where a functor must pass for a structure, it is that structure's only member, by this name.
# So a `funsig` is a signature, and a curried functor is one that returns such a structure.
SOLE_FUNCTOR = "(functor)"

# Values of `Value.status`. Only the first two take room in a structure.
VARIABLE = 0
EXCEPTION = 1
CONSTRUCTOR = 2
REFERENCE = 3  # The constructor `ref`.
OVERLOADED = 4
EQUALITY = 5  # `=` or `<>`; `access` is the primitive for any type.
DESCRIBED = 6  # `access` is a function that first takes a description of the argument's type.
UNTYPED = 7  # A variable whose declaration has an error.

NO_ACCESS = typed.Expr()


class Binding:
    __slots__ = ("symbol",)

    def __init__(self) -> None:
        self.symbol: Symbol | None = None


class Value(Binding):
    """`type` is a scheme, quantified over its GENERIC variables.

    `access` computes the value, or an exception's name, in the scope of its declaration. Outside,
    a member is selected from its structure instead.
    """

    __slots__ = ("access", "constructor", "instances", "is_proposed", "span", "status", "type")

    def __init__(self, type: Type, status: int, access: typed.Expr) -> None:
        self.symbol = None
        self.type = type
        self.status = status
        self.access = access
        self.span: Span | None = None  # Where it is declared, unless in the Basis.
        self.constructor: typed.Constructor | None = None
        self.instances: dict[TypeName, typed.Expr] | None = None  # Of an overloaded operator.
        self.is_proposed: bool = False  # For the Basis, but not in its specification.

    def remade(self, type: Type, access: typed.Expr) -> Value:
        value = Value(type, self.status, access)
        value.span, value.symbol = self.span, self.symbol
        value.is_proposed = self.is_proposed
        return value

    def is_constructor(self) -> bool:
        return EXCEPTION <= self.status <= REFERENCE

    def takes_argument(self) -> bool:
        return resolve(self.type).head is ARROW


class TypeDefinition(Binding):
    """A type function, with a datatype's constructors: the Definition's type structure."""

    __slots__ = ("body", "constructors", "parameters")

    def __init__(self, parameters: list[Type], body: Type, constructors: dict[str, Value]) -> None:
        self.symbol = None
        self.parameters = parameters
        self.body = body
        self.constructors = constructors

    def remade(self, body: Type, constructors: dict[str, Value]) -> TypeDefinition:
        definition = TypeDefinition(self.parameters, body, constructors)
        definition.symbol = self.symbol
        return definition

    def type_name(self) -> TypeName | None:
        """The name that this function merely applies to its parameters, if there is one."""
        body: Type = resolve(self.body)
        if not body.head.name or body.head is ARROW or body.head.arity != len(self.parameters):
            return None
        for index in range(len(self.parameters)):
            if resolve(body.arguments[index]) is not self.parameters[index]:
                return None
        return body.head


class Bindings:
    """A finite environment, in the order of declaration. `level` bounds its type names' levels."""

    __slots__ = (
        "functors",
        "identity",
        "layout",
        "level",
        "structures",
        "tables",
        "types",
        "values",
    )

    def __init__(self, level: int) -> None:
        self.level = level
        self.values: dict[str, Value] = {}
        self.types: dict[str, TypeDefinition] = {}
        self.structures: dict[str, Structure] = {}
        self.functors: dict[str, Functor] = {}
        self.tables: list[dict[str, Any]] = [
            self.values,
            self.types,
            self.structures,
            {},
            self.functors,
            {},
        ]
        self.layout: Layout | None = None  # Shared with all its realisations.
        self.identity: tuple[object, ...] | None = None  # See `realisation.identity_of`.

    def size(self) -> int:
        return sum([len(table) for table in self.tables])

    def slots(self) -> Layout:
        if self.layout is None:
            self.layout = Layout(self)
        return self.layout


class Layout:
    """Where a structure's record keeps each member: values, structures, then functors, by name."""

    __slots__ = ("functors", "structures", "values")

    def __init__(self, bindings: Bindings) -> None:
        self.values: dict[str, int] = {}
        self.structures: dict[str, int] = {}
        self.functors: dict[str, int] = {}
        for name in sorted(bindings.values):
            value: Value = bindings.values[name]
            if value.status <= EXCEPTION:
                self.values[name] = len(self.values)
        for name in sorted(bindings.structures):
            self.structures[name] = len(self.values) + len(self.structures)
        for name in sorted(bindings.functors):
            self.functors[name] = len(self.values) + len(self.structures) + len(self.functors)


class Structure(Binding):
    """With NO_ACCESS, it has no record (yet), and each member's own `access` holds."""

    __slots__ = ("access", "bindings")

    def __init__(self, bindings: Bindings, access: typed.Expr) -> None:
        self.symbol = None
        self.bindings = bindings
        self.access = access

    def remade(self, bindings: Bindings, access: typed.Expr) -> Structure:
        structure = Structure(bindings, access)
        structure.symbol = self.symbol
        return structure

    def value(self, name: str) -> Value | None:
        """The member, with an `access` that is good wherever this structure's is."""
        member: Value | None = self.bindings.values.get(name)
        if member is None or member.status > EXCEPTION or self.access is NO_ACCESS:
            return member
        if isinstance(member.access, typed.Primitive):
            return member
        layout: Layout = self.bindings.slots()
        return member.remade(member.type, typed.Select(self.access, layout.values[name], name))

    def structure(self, name: str) -> Structure | None:
        member: Structure | None = self.bindings.structures.get(name)
        if member is None or self.access is NO_ACCESS:
            return member
        layout: Layout = self.bindings.slots()
        access = typed.Select(self.access, layout.structures[name], name)
        return member.remade(member.bindings, access)

    def functor(self, name: str) -> Functor | None:
        member: Functor | None = self.bindings.functors.get(name)
        if member is None or self.access is NO_ACCESS:
            return member
        layout: Layout = self.bindings.slots()
        return member.reached_by(typed.Select(self.access, layout.functors[name], name))

    def member(self, namespace: int, name: str) -> Binding | None:
        if namespace == VALUE:
            return self.value(name)
        if namespace == FUNCTOR:
            return self.functor(name)
        return self.bindings.types.get(name) if namespace == TYPE else self.structure(name)


class Signature(Binding):
    """Binds the type names in `bindings` whose levels lie in (`after`, `until`]."""

    __slots__ = ("after", "bindings", "name", "until")

    def __init__(self, bindings: Bindings, after: int, until: int, name: str) -> None:
        self.symbol = None
        self.bindings = bindings
        self.after = after
        self.until = until
        self.name = name  # For messages; may be empty.

    def binds(self, head: TypeName) -> bool:
        return self.after < head.level <= self.until


class Application:
    """An application of a functor that is only specified, as the parameter of another functor is.

    `stamp` identifies that functor. `result` binds the types that it was assumed to make. When
    the actual functor is known, the application is repeated to learn what they really are.
    """

    __slots__ = ("argument", "result", "stamp")

    def __init__(self, stamp: TypeName, argument: Bindings, result: Signature) -> None:
        self.stamp = stamp
        self.argument = argument
        self.result = result


class Functor(Binding):
    """`result` binds the parameter's type names too, and those that each application makes anew.

    One that is only specified has a `stamp`, which its signature binds as it does a type name,
    and its `applications` are just one, of itself to its parameter.
    """

    __slots__ = ("access", "applications", "parameter", "parameter_name", "result", "stamp")

    def __init__(
        self, parameter: Signature, result: Signature, access: typed.Expr, parameter_name: str
    ) -> None:
        self.symbol = None
        self.parameter_name = parameter_name  # Empty for `functor F (specs)`.
        self.parameter = parameter
        self.result = result
        self.access = access
        self.applications: list[Application] = []  # In its body, in order.
        self.stamp: TypeName | None = None

    def reached_by(self, access: typed.Expr) -> Functor:
        functor = Functor(self.parameter, self.result, access, self.parameter_name)
        functor.applications = self.applications
        functor.stamp, functor.symbol = self.stamp, self.symbol
        return functor


class Counterparts:
    """What two structures or signatures have at one `path`, such as "A.B."."""

    __slots__ = ("actual", "formal", "path")

    def __init__(self, formal: Bindings, actual: Bindings, path: str) -> None:
        self.formal = formal
        self.actual = actual
        self.path = path


def counterparts(formal: Bindings, actual: Bindings) -> list[Counterparts]:
    """The two, and then all the substructures that both have, leaving out identical ones.

    Modules share their parts, so each pair is given once, however many paths lead to it.
    """
    found: dict[tuple[Bindings, Bindings], Counterparts] = {}
    _add_counterparts(formal, actual, "", found)
    return list(found.values())


def _add_counterparts(
    formal: Bindings,
    actual: Bindings,
    path: str,
    found: dict[tuple[Bindings, Bindings], Counterparts],
) -> None:
    if formal is actual or (formal, actual) in found:
        return
    found[formal, actual] = Counterparts(formal, actual, path)
    for name, inner in formal.structures.items():
        member: Structure | None = actual.structures.get(name)
        if member is not None:
            _add_counterparts(inner.bindings, member.bindings, f"{path}{name}.", found)


def nested_bindings(outermost: Bindings) -> list[Bindings]:
    """It and those of all its substructures, each once."""
    found = [outermost]
    seen = {outermost}
    for bindings in found:  # It grows as we go.
        for inner in bindings.structures.values():
            if inner.bindings not in seen:
                seen.add(inner.bindings)
                found.append(inner.bindings)
    return found


def holding(functor: Functor) -> Bindings:
    """The members of the structure that stands for a functor."""
    bindings = Bindings(functor.result.until)
    bindings.functors[SOLE_FUNCTOR] = functor
    return bindings


class PackageName(TypeName):
    """The head of `[signature]`. Its `parameters` are the signature's free type variables."""

    __slots__ = ("signature",)

    def __init__(self, signature: Signature, parameters: list[Type], level: int) -> None:
        TypeName.__init__(self, "", len(parameters), NEVER, level, None)
        self.signature = signature
        self.parameters = parameters


def declared_at(span: Span | None, value: Value) -> Value:
    value.span = span
    return value


def bound_variables(count: int) -> list[Type]:
    return [Variable(GENERIC, False, "") for _ in range(count)]


def definition_of(head: TypeName) -> TypeDefinition:
    parameters = bound_variables(head.arity)
    return TypeDefinition(parameters, applied(head, parameters), {})


def constructor_value(scheme: Type, constructor: typed.Constructor) -> Value:
    value = Value(scheme, CONSTRUCTOR, typed.ConstructorValue(constructor))
    value.constructor = constructor
    return value


_NEVER_RECORDS = {*BUILTIN_NAMES.values(), ARROW} - {ARRAY2}


def fields_of(argument: Type | None) -> int:
    """`Constructor.fields` for a constructor with this argument."""
    if argument is None:
        return typed.NO_ARGUMENT
    head: TypeName = resolve(argument).head
    if head.labels is not None:
        return head.arity if head.arity >= 2 else typed.NEVER_RECORD
    if head in _NEVER_RECORDS or len(head.cases) >= 2:
        return typed.NEVER_RECORD
    return typed.MAYBE_RECORD
