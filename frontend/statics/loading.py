# translate: cython, machine-int
"""The saved Basis environment, read one name at a time.

The image numbers each top-level binding, and all that may be shared: a structure's bindings, a
type name, a datatype's constructors. Each is marshalled apart, and decoded when first needed.
A type is `(head, *arguments)`, where the head is a number, a built-in name or a record's labels;
a bound variable is `[number, equality, choices]`.
"""

from __future__ import annotations

import marshal

from gvm.frontend import typed
from gvm.frontend.statics.bindings import (
    CONSTRUCTOR,
    NO_ACCESS,
    OVERLOADED,
    SIGNATURE,
    STRUCTURE,
    TYPE,
    VALUE,
    Binding,
    Bindings,
    Functor,
    Signature,
    Structure,
    TypeDefinition,
    Value,
    constructor_value,
)
from gvm.frontend.statics.builtin import BUILTIN_NAMES, PRIVATE_TYPES, make_constructors
from gvm.frontend.statics.environment import Environment, Layer
from gvm.frontend.statics.types import (
    ARROW,
    GENERIC,
    BasisName,
    Type,
    TypeName,
    Variable,
    applied,
    record_name,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The kinds of shared object, besides the bindings of each namespace.
_NAME = -1
_BINDINGS = -2


class SavedBasis:
    """`privileged` also has the modules whose names end in `_`, and the primitives' types."""

    __slots__ = ("counters", "places", "privileged", "public", "reader")

    def __init__(self, data: memoryview) -> None:
        counters, index, starts = marshal.loads(data)
        reader = _Reader(starts, data)
        self.reader: _Reader = reader
        self.counters: tuple[int, int] = counters
        # What `shared` takes, for each top-level binding, structure and type name read so far.
        self.places: dict[object, tuple[int, int]] = reader.places
        self.public: Environment = Environment([_SavedLayer(reader, index, False)])
        self.privileged: Environment = Environment([_SavedLayer(reader, index, True)])

    def shared(self, kind: int, number: int) -> object:
        if kind == _NAME:
            return self.reader._name(number)
        if kind == _BINDINGS:
            return self.reader._bindings(number)
        return self.reader.binding(kind, number)


class _SavedLayer(Layer):
    __slots__ = ("index", "privileged", "reader")

    def __init__(self, reader: _Reader, index: list[dict[str, int]], privileged: bool) -> None:
        Layer.__init__(self, Bindings(0))
        self.reader = reader
        self.index = index
        self.privileged = privileged

    def find(self, namespace: int, name: str) -> Binding | None:
        number = self.index[namespace].get(name)
        if number is None or self._hides(namespace, name):
            return None
        return self.reader.binding(namespace, number)

    def names(self, namespace: int) -> list[str]:
        return [name for name in self.index[namespace] if not self._hides(namespace, name)]

    def _hides(self, namespace: int, name: str) -> bool:
        if self.privileged:
            return False
        return name.endswith("_") or (namespace == TYPE and name in PRIVATE_TYPES)


class _Reader:
    __slots__ = ("data", "loaded", "places", "starts")

    def __init__(self, starts: list[int], data: memoryview) -> None:
        self.starts = starts  # Of each entry, counted back from the end of the data.
        self.data = data
        self.loaded: dict[int, Any] = {}
        self.places: dict[object, tuple[int, int]] = {}

    def _entry(self, number: int) -> Any:
        return marshal.loads(self.data[self.starts[number] :])

    def binding(self, namespace: int, number: int) -> Binding:
        binding: Binding | None = self.loaded.get(number)
        if binding is None:
            entry = self._entry(number)
            if namespace == VALUE:
                binding = self._value(entry, {})
            elif namespace == TYPE:
                binding = self._definition(entry, {})
            elif namespace == STRUCTURE:
                binding = Structure(self._bindings(entry[0]), _access(entry[1]))
            elif namespace == SIGNATURE:
                binding = self._signature(entry)
            else:
                parameter, result = self._signature(entry[0]), self._signature(entry[1])
                binding = Functor(parameter, result, _access(entry[2]), entry[3])
            self.loaded[number] = binding
            self.places[binding] = (namespace, number)
        return binding

    def _signature(self, entry: Any) -> Signature:
        return Signature(self._bindings(entry[0]), entry[1], entry[2], entry[3])

    def _bindings(self, number: int) -> Bindings:
        bindings: Bindings | None = self.loaded.get(number)
        if bindings is None:
            level, values, types, structures = self._entry(number)
            bindings = self.loaded[number] = Bindings(level)
            self.places[bindings] = (_BINDINGS, number)
            variables: dict[int, Type] = {}
            for name, entry in values.items():
                bindings.values[name] = self._value(entry, variables)
            for name, entry in types.items():
                bindings.types[name] = self._definition(entry, variables)
            for name, entry in structures.items():
                bindings.structures[name] = Structure(self._bindings(entry), NO_ACCESS)
        return bindings

    def _definition(self, entry: Any, variables: dict[int, Type]) -> TypeDefinition:
        parameters = [self._type(parameter, variables) for parameter in entry[0]]
        constructors = {name: self._value(value, variables) for name, value in entry[2].items()}
        return TypeDefinition(parameters, self._type(entry[1], variables), constructors)

    def _value(self, entry: Any, variables: dict[int, Type]) -> Value:
        encoded, status, detail, is_proposed = entry
        scheme = self._type(encoded, variables)
        if status == CONSTRUCTOR:
            return constructor_value(scheme, self._constructor(detail[0], detail[1], detail[2]))
        if status == OVERLOADED:
            value = Value(scheme, status, NO_ACCESS)
            value.instances = {BUILTIN_NAMES[name]: _access(code) for name, code in detail.items()}
            return value
        value = Value(scheme, status, NO_ACCESS if detail is None else _access(detail))
        value.is_proposed = is_proposed
        return value

    def _constructor(self, number: int, tag: int, fields: int) -> typed.Constructor:
        if number not in self.loaded:
            type_name, all_fields = self._entry(number)
            self.loaded[number] = make_constructors(type_name, all_fields)
        known: typed.Constructor = self.loaded[number][tag]
        if known.fields == fields:
            return known
        return typed.Constructor(known.name, known.type_name, tag, fields, known.siblings)

    def _type(self, entry: Any, variables: dict[int, Type]) -> Type:
        key = entry[0]
        if isinstance(entry, list):
            if key not in variables:
                variable = Variable(GENERIC, entry[1], "")
                variable.choices = entry[2]
                variables[key] = variable
            return variables[key]
        head: TypeName
        if isinstance(key, str):
            head = BUILTIN_NAMES.get(key, ARROW)
        else:
            head = record_name(key) if isinstance(key, tuple) else self._name(key)
        return applied(head, [self._type(argument, variables) for argument in entry[1:]])

    def _name(self, number: int) -> TypeName:
        head: TypeName | None = self.loaded.get(number)
        if head is None:
            name, arity, equality, level, parameters, cases = self._entry(number)
            head = self.loaded[number] = BasisName(name, arity, equality, level, None)
            self.places[head] = (_NAME, number)
            variables: dict[int, Type] = {}
            head.parameters = [self._type(parameter, variables) for parameter in parameters]
            for name, case in cases.items():
                head.cases[name] = None if case is None else self._type(case, variables)
        return head


def _access(entry: Any) -> typed.Expr:
    if isinstance(entry, str):
        return typed.Primitive(entry)
    if isinstance(entry, int):
        return typed.BuiltinException(entry)
    if len(entry) == 2:
        return typed.Use(typed.Variable(entry[0], entry[1]))
    return typed.Select(_access(entry[0]), entry[1], entry[2])
