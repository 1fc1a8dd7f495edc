"""Gives each binding of the Basis or a library the chosen types, when it is first looked up."""

from __future__ import annotations

from gvm.compile.default_types.conversions import Converter, apply
from gvm.compile.default_types.scalars import CLAMPED, EXACT, LARGE, Scalars
from gvm.compile.default_types.types import TypeReplacer
from gvm.frontend.statics import bindings as kinds
from gvm.frontend.statics.bindings import (
    NO_ACCESS,
    Binding,
    Bindings,
    Functor,
    Signature,
    Structure,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.builtin import INT, INTINF, WORD
from gvm.frontend.statics.deferred import deferred_environment
from gvm.frontend.statics.environment import Environment
from gvm.frontend.statics.loading import SavedBasis
from gvm.frontend.statics.types import TypeName, resolve

_SEQUENCES = ("", "Array", "ArraySlice", "Array2", "Vector", "VectorSlice")
# These must reach all of a type with more than 63 bits. So each is made from one of the members of
# its structure that use LargeInt, which for some is first given a rounding mode.
_THROUGH_LARGE_INT = {
    "toInt": (("toLargeInt", "toLarge"), ""),
    "toIntX": (("toLargeIntX",), ""),
    "fromInt": (("fromLargeInt", "fromLarge"), ""),
    "floor": (("toLargeInt",), "TO_NEGINF"),
    "ceil": (("toLargeInt",), "TO_POSINF"),
    "trunc": (("toLargeInt",), "TO_ZERO"),
    "round": (("toLargeInt",), "TO_NEAREST"),
}
_MEMBERS_OF_REAL = {"real": "fromInt", **{n: n for n in ("floor", "ceil", "trunc", "round")}}


class DefaultTypes:
    """`names` are the arguments of `--default-type`. `known` has the Basis and the libraries."""

    def __init__(
        self, names: list[str], basis: SavedBasis, known: Environment, fixities: dict[str, int]
    ) -> None:
        self._scalars = Scalars(names, basis, fixities)
        self.chosen = self._scalars.types
        self._is_wide = self._scalars.structures.get(INT.head) in ("Int64", "IntInf")
        self._types = TypeReplacer(self.chosen, known)
        self._converter = Converter(self._scalars, self._types)
        self._basis = basis.public
        self._retyped: dict[Binding, Binding] = {}
        self._specifications: dict[Bindings, Bindings] = {}
        self._synonyms = self._chosen_structures()

    def _chosen_structures(self) -> dict[str, str]:
        """What `Int`, `IntArray`, `Word` and the like now stand for."""
        synonyms = {}
        for head, usual in ((INT.head, "Int"), (WORD.head, "Word")):
            for suffix in _SEQUENCES if head in self.chosen else ():
                chosen = self._scalars.structures[head] + suffix
                if self._basis.find(kinds.STRUCTURE, chosen) is not None:
                    synonyms[usual + suffix] = chosen
        if "Word" in synonyms and self._own_type("SysWord", "word") is WORD.head:
            synonyms["SysWord"] = synonyms["Word"]
        return synonyms

    def _own_type(self, structure: str, name: str) -> TypeName:
        found = self._basis.find(kinds.STRUCTURE, structure)
        assert isinstance(found, Structure)
        return resolve(found.bindings.types[name].body).head

    def environment(self, original: Environment) -> Environment:
        def find(namespace: int, name: str) -> Binding | None:
            found = original.find(namespace, name)
            is_in_basis = found is not None and found is self._basis.find(namespace, name)
            if is_in_basis and namespace == kinds.STRUCTURE:
                if name in ("Int63", "Word63"):
                    return found
                name = self._synonyms.get(name, name)
                found = self._basis.find(namespace, name)
            if found is not None and found not in self._retyped:
                self._retyped[found] = self._binding(name, found, is_in_basis)
            return found and self._retyped[found]

        return deferred_environment(find, original.names)

    def _binding(self, name: str, original: Binding, is_in_basis: bool) -> Binding:
        manner = CLAMPED if is_in_basis and not name.startswith("Int") else EXACT
        if isinstance(original, Value):
            if is_in_basis and name in _MEMBERS_OF_REAL:
                real = self._basis.find(kinds.STRUCTURE, "Real")
                assert isinstance(real, Structure)
                return self._member(real, _MEMBERS_OF_REAL[name], manner)
            return self._value(original, manner)
        if isinstance(original, TypeDefinition):
            return self._definition(original)
        if isinstance(original, Structure):
            self._types.note_datatypes(original.bindings)
            return self._structure(original, manner)
        if isinstance(original, Signature):
            return self._signature(original)
        assert isinstance(original, Functor)
        parameter, result = self._signature(original.parameter), self._signature(original.result)
        access = self._converter.functor(original, name)
        return Functor(parameter, result, access, original.parameter_name)

    def _structure(self, original: Structure, manner: str) -> Structure:
        """The new one has no record: each member is reached by its own conversion."""
        members = Bindings(original.bindings.level)
        for name, definition in original.bindings.types.items():
            members.types[name] = self._definition(definition)
        for name in original.bindings.values:
            members.values[name] = self._member(original, name, manner)
        for name in original.bindings.structures:
            inner = original.structure(name)
            assert inner is not None
            members.structures[name] = self._structure(inner, manner)
        return Structure(members, NO_ACCESS)

    def _member(self, structure: Structure, name: str, manner: str) -> Value:
        value = structure.value(name)
        assert value is not None
        others, mode = _THROUGH_LARGE_INT.get(name, ((), ""))
        other = next(filter(None, map(structure.value, others)), None)
        if not (self._is_wide and other is not None and _involves_large_int(other)):
            return self._value(value, manner)
        access = other.access
        if mode:
            rounding = self._scalars.expression(f"IEEEReal.{mode}")
            access = apply(access, rounding)
        access = self._converter.member(value.type, access, LARGE)
        return value.remade(self._types.replace(value.type), access)

    def _value(self, original: Value, manner: str) -> Value:
        """With no `manner`, it is only specified."""
        if not self._types.changes(original.type):
            return original
        scheme = self._types.replace(original.type)
        if original.status == kinds.VARIABLE:
            access = original.access
            access = self._converter.member(original.type, access, manner) if manner else NO_ACCESS
            return original.remade(scheme, access)
        if original.constructor is not None:
            return kinds.constructor_value(scheme, original.constructor)
        return original  # A pattern could not convert what it takes out of an exception.

    def _definition(self, original: TypeDefinition) -> TypeDefinition:
        constructors = {n: self._value(value, "") for n, value in original.constructors.items()}
        return TypeDefinition(original.parameters, self._types.replace(original.body), constructors)

    def _signature(self, original: Signature) -> Signature:
        self._types.note_datatypes(original.bindings)
        bindings = self._specified(original.bindings)
        return Signature(bindings, original.after, original.until, original.name)

    def _specified(self, original: Bindings) -> Bindings:
        if original not in self._specifications:
            copy = self._specifications[original] = Bindings(original.level)
            copy.types.update({n: self._definition(each) for n, each in original.types.items()})
            copy.values.update({n: self._value(each, "") for n, each in original.values.items()})
            for name, inner in original.structures.items():
                copy.structures[name] = Structure(self._specified(inner.bindings), inner.access)
        return self._specifications[original]


def _involves_large_int(function: Value) -> bool:
    pending = [resolve(function.type)]
    while pending and pending[-1].head is not INTINF.head:
        pending += map(resolve, pending.pop().arguments)
    return bool(pending)
