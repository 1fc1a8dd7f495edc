"""An environment as specifications: `gvm dump --stage=types`."""

from __future__ import annotations

from gvm.frontend.statics.bindings import (
    EXCEPTION,
    FUNCTOR_SIGNATURE,
    SIGNATURE,
    SOLE_FUNCTOR,
    Bindings,
    Functor,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.environment import Environment
from gvm.frontend.statics.printing import TypePrinter
from gvm.frontend.statics.types import NEVER, Alias, resolve

_INDENT = "  "
_MOST_LINES = 100_000  # A signature can be exponentially larger than its program.


def format_environment(environment: Environment) -> str:
    bindings = environment.flattened()
    lines: list[str] = []
    for name, signature in bindings.tables[SIGNATURE].items():
        _add_signature(lines, "", f"signature {name} =", signature.bindings, "")
    for name, signature in bindings.tables[FUNCTOR_SIGNATURE].items():
        _add_functor(lines, "", f"funsig {name}", signature.bindings.functors[SOLE_FUNCTOR], "=")
    _add_functors(lines, "", bindings)
    _add_members(lines, "", bindings, "")
    return "".join([line + "\n" for line in lines])


def _add_functors(lines: list[str], indent: str, bindings: Bindings) -> None:
    for name, functor in bindings.functors.items():
        _add_functor(lines, indent, f"functor {name}", functor, ":")


def _add_functor(lines: list[str], indent: str, lead: str, functor: Functor, link: str) -> None:
    parameter, members = functor.parameter_name, functor.parameter.bindings
    if parameter:
        _add_signature(lines, indent, f"{lead} ({parameter} :", members, f"{parameter}.")
    else:
        lines.append(f"{indent}{lead} (")
        _add_members(lines, indent + _INDENT, members, "")
        _add_functors(lines, indent + _INDENT, members)
        lines += [indent] if members.size() else []
    lead, result = lines.pop().removeprefix(indent) + ")", functor.result.bindings
    if SOLE_FUNCTOR in result.functors:
        _add_functor(lines, indent, lead, result.functors[SOLE_FUNCTOR], link)
    else:
        _add_signature(lines, indent, f"{lead} {link}", result, "")


def _add_signature(lines: list[str], indent: str, lead: str, bindings: Bindings, path: str) -> None:
    if not bindings.size() or len(lines) > _MOST_LINES:
        lines.append(f"{indent}{lead} sig {'... ' if bindings.size() else ''}end")
        return
    lines.append(f"{indent}{lead} sig")
    _add_members(lines, indent + _INDENT, bindings, path)
    _add_functors(lines, indent + _INDENT, bindings)
    lines.append(f"{indent}end")


def _add_members(lines: list[str], indent: str, bindings: Bindings, path: str) -> None:
    for name, structure in bindings.structures.items():
        _add_signature(lines, indent, f"structure {name} :", structure.bindings, f"{path}{name}.")
    for name, definition in bindings.types.items():
        lines.append(indent + _type_spec(name, definition, path))
    for name, value in bindings.values.items():
        if value.status == EXCEPTION or not value.is_constructor():
            lines.append(indent + format_member(name, value, path))


def format_member(name: str, member: Value | TypeDefinition, path: str = "") -> str:
    if isinstance(member, TypeDefinition):
        return _type_spec(name, member, path)
    if member.status == EXCEPTION:
        return f"exception {_constructor(_printer(path), name, member)}"
    return f"val {name} : {_printer(path).show(member.type)}"


def _printer(path: str) -> TypePrinter:
    printer = TypePrinter([], abbreviate=True)
    printer.prefixes = [f"{name}." for name in path.split(".")[:-1]]
    return printer


def _type_spec(name: str, definition: TypeDefinition, path: str) -> str:
    printer = _printer(path)
    declared = printer.applied(definition.parameters, name)
    if definition.constructors:
        cases = [_constructor(printer, *case) for case in definition.constructors.items()]
        return f"datatype {declared} = {' | '.join(cases)}"
    head = definition.type_name()
    if head is not None and head.level and f".{head.name}".endswith(f".{path}{name}"):
        return f"{'type' if head.equality == NEVER else 'eqtype'} {declared}"
    body = definition.body
    if isinstance(body, Alias) and body.name.rpartition(".")[2] == name:
        body = body.link or body
    return f"type {declared} = {printer.show(body)}"


def _constructor(printer: TypePrinter, name: str, value: Value) -> str:
    if not value.takes_argument():
        return name
    return f"{name} of {printer.show(resolve(value.type).arguments[0])}"
