"""The environment in which the Basis is compiled (appendix C)."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.statics import builtin
from gvm.frontend.statics.bindings import (
    EQUALITY,
    EXCEPTION,
    REFERENCE,
    Bindings,
    TypeDefinition,
    Value,
    constructor_value,
    definition_of,
)
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.statics.types import GENERIC, Variable, function_type, tuple_type
from gvm.primitives import BUILTIN_EXCEPTIONS


def initial_environment() -> Environment:
    bindings = Bindings(0)
    types = bindings.types
    for name, head in builtin.BUILTIN_NAMES.items():
        types[name] = definition_of(head)
    types["unit"] = TypeDefinition([], builtin.UNIT, {})

    for truth in (builtin.FALSE, builtin.TRUE):
        types["bool"].constructors[truth.name] = constructor_value(builtin.BOOL, truth)
    lists = types["list"]
    cons = function_type(tuple_type([lists.parameters[0], lists.body]), lists.body)
    lists.constructors["nil"] = constructor_value(lists.body, builtin.NIL)
    lists.constructors["::"] = constructor_value(cons, builtin.CONS)
    references = types["ref"]
    make_reference = function_type(references.parameters[0], references.body)
    references.constructors["ref"] = Value(make_reference, REFERENCE, typed.Primitive("ref_new"))
    for definition in types.values():
        bindings.values.update(definition.constructors)

    operand = Variable(GENERIC, True, "")
    comparison = function_type(tuple_type([operand, operand]), builtin.BOOL)
    bindings.values["="] = Value(comparison, EQUALITY, typed.Primitive("equal"))
    bindings.values["<>"] = Value(comparison, EQUALITY, typed.Primitive("not_equal"))
    for index, name in enumerate(BUILTIN_EXCEPTIONS):
        bindings.values[name] = Value(builtin.EXN, EXCEPTION, typed.BuiltinException(index))
    return environment_of(bindings)
