"""Writes a binding as a specification, with the members of a module one level deep."""

from __future__ import annotations

from gvm.frontend.statics.bindings import (
    EXCEPTION,
    NAMESPACES,
    SIGNATURE,
    STRUCTURE,
    TYPE,
    VALUE,
    Binding,
    Bindings,
    Functor,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.listing import format_member
from gvm.manual.built_in import members_of


def listed_members(bindings: Bindings) -> list[tuple[int, str, Binding]]:
    """Constructors are left to their datatypes."""
    return [
        (namespace, name, binding)
        for namespace in (STRUCTURE, TYPE, VALUE, *range(SIGNATURE, len(NAMESPACES)))
        for name, binding in bindings.tables[namespace].items()
        if not (isinstance(binding, Value) and _is_of_datatype(binding))
    ]


def _is_of_datatype(value: Value) -> bool:
    return value.is_constructor() and value.status != EXCEPTION


def one_line(namespace: int, name: str, binding: Binding, path: str = "") -> str:
    """`path` is that of its structure, such as "A.B.", which its types then go without."""
    if isinstance(binding, Value) and _is_of_datatype(binding):
        return "con" + format_member(name, binding, path).removeprefix("val")
    if isinstance(binding, (Value, TypeDefinition)):
        return format_member(name, binding, path)
    return f"{NAMESPACES[namespace]} {name}"


def summary(namespace: int, name: str, binding: Binding, most_members: int) -> list[str]:
    lead, inner = one_line(namespace, name, binding), members_of(binding)
    if inner is None:
        return [lead]
    if isinstance(binding, Functor):
        parameter = binding.parameter
        title = f"{binding.parameter_name} : " if binding.parameter_name else ""
        lines = _members(parameter.bindings, f"{binding.parameter_name}.", most_members)
        opening = [f"{lead} ({title}sig", *lines, "end) : sig"]
    else:
        opening = [f"{lead} {':' if namespace == STRUCTURE else '='} sig"]
    return [*opening, *_members(inner, f"{name}.", most_members), "end"]


def _members(bindings: Bindings, path: str, most: int) -> list[str]:
    members = listed_members(bindings)
    lines = [f"  {one_line(*member, path)}" for member in members[:most]]
    return lines + ([f"  (* and {len(members) - most} more *)"] if len(members) > most else [])
