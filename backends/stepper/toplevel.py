"""What the names mean in the place where a step is read: after the last declaration."""

from __future__ import annotations

from collections.abc import Iterator

from gvm.frontend import typed
from gvm.frontend.statics.bindings import EXCEPTION, STRUCTURE, VALUE, Binding, Structure, Value
from gvm.frontend.statics.environment import Environment
from gvm.frontend.statics.types import ARROW, Type, TypeName, resolve
from gvm.frontend.syntax.fixity import NONFIX


class TopLevel:
    def __init__(self, basis: Environment, own: Environment, fixities: dict[str, int]) -> None:
        self.basis = basis
        self.own = own  # What the user has declared.
        self.environment = basis.extend(own)
        self.fixities = fixities
        self._found: dict[str, Value | None] = {}
        self._prefixes: dict[TypeName, str | None] = {}

    def fixity(self, name: str) -> int:
        return self.fixities.get(name, NONFIX)

    def find(self, long_name: str) -> Value | None:
        if long_name not in self._found:
            *qualifiers, name = long_name.split(".")
            found = self.environment.find(
                STRUCTURE if qualifiers else VALUE, [*qualifiers, name][0]
            )
            for qualifier in qualifiers[1:]:
                found = found.structure(qualifier) if isinstance(found, Structure) else None
            if isinstance(found, Structure):
                found = found.value(name)
            self._found[long_name] = found if isinstance(found, Value) else None
        return self._found[long_name]

    def is_own(self, name: str) -> bool:
        return self.own.find(VALUE, name) is not None

    def means(self, long_name: str, value: Value) -> bool:
        found = self.find(long_name)
        return found is not None and _same_path(found.access, value.access)

    def constructor_name(self, written: str, datatype: TypeName) -> str:
        """Qualified, if only that makes it visible."""
        name = written.rpartition(".")[2]
        for candidate in (written, name, f"{datatype.name.rpartition('.')[0]}.{name}"):
            if _constructs(self.find(candidate), datatype):
                return candidate
        return written

    def basis_prefix(self, datatype: TypeName) -> str | None:
        """What goes before the constructors of a datatype of the Basis; None if they are hidden."""
        if datatype not in self._prefixes:
            name = next(iter(datatype.cases))
            prefixes = (
                f"{path}."
                for path, structure in _structures(self.basis)
                if _constructs(structure.value(name), datatype)
            )
            is_bare = _constructs(self.basis.find(VALUE, name), datatype)
            self._prefixes[datatype] = "" if is_bare else next(prefixes, None)
        return self._prefixes[datatype]


def _constructs(value: Binding | None, datatype: TypeName) -> bool:
    if not isinstance(value, Value) or value.constructor is None:
        return False
    return result_head(value.type) is datatype


def result_head(constructor: Type) -> TypeName:
    """The datatype that a constructor of this type makes."""
    result = resolve(constructor)
    return (resolve(result.arguments[1]) if result.head is ARROW else result).head


def long_names(environment: Environment) -> Iterator[tuple[str, Value]]:
    """Each variable and exception, those outside structures first."""
    for name in environment.names(VALUE):
        value = environment.find(VALUE, name)
        if isinstance(value, Value) and value.status <= EXCEPTION:
            yield name, value
    for path, structure in _structures(environment):
        for name in structure.bindings.values:
            member = structure.value(name)
            if member is not None and member.status <= EXCEPTION:
                yield f"{path}.{name}", member


def _structures(environment: Environment) -> Iterator[tuple[str, Structure]]:
    for name in environment.names(STRUCTURE):
        pending = [(name, environment.find(STRUCTURE, name))]
        for path, structure in pending:  # It grows as we go.
            assert isinstance(structure, Structure)
            yield path, structure
            inner = structure.bindings.structures
            pending += [(f"{path}.{each}", structure.structure(each)) for each in inner]


def _same_path(first: typed.Expr, second: typed.Expr) -> bool:
    while isinstance(first, typed.Select) and isinstance(second, typed.Select):
        if first.index != second.index:
            return False
        first, second = first.record, second.record
    if isinstance(first, typed.Use) and isinstance(second, typed.Use):
        return first.variable.serial == second.variable.serial
    if isinstance(first, typed.Primitive) and isinstance(second, typed.Primitive):
        return first.name == second.name
    return first is second
