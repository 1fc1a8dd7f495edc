"""Writes the TypeScript declarations of a JavaScript library.

Each ML datatype and abstract type is declared once. A datatype has two spellings: the one that
JavaScript gets, and an `Input`, which also allows what it may give, such as a read-only array.
"""

from __future__ import annotations

import json
import re

from gvm.backends.scripting.exports import TYPED_ARRAYS, Path, argument_of, is_readable, result_of
from gvm.frontend.statics import builtin
from gvm.frontend.statics.bindings import CONSTRUCTOR, EXCEPTION, Value
from gvm.frontend.statics.types import ARROW, Type, TypeName, Variable, is_tuple, resolve

GETS, GIVES = 0, 1
_LEAVES = {
    "real": ("number", "number"),
    "bool": ("boolean", "boolean"),
    **dict.fromkeys(["string", "char"], ("string", "string")),
    **dict.fromkeys(["bytes", "byte_vector"], ("Uint8Array", "Uint8Array")),
    **dict.fromkeys(["intinf", "int64", "word64"], ("bigint", "number | bigint")),
}
_HEADER = "// Written by gvm. Do not edit.\ndeclare const brand: unique symbol;"
# The globals that declarations mention. Every type's name starts with a capital, so is no keyword.
_TAKEN = {"Array", "ReadonlyArray", "Error", "Iterable", *TYPED_ARRAYS.values()}


def declarations(exports: dict[Path, Value]) -> str:
    return _Declarations().text(exports)


class _Declarations:
    def __init__(self) -> None:
        self._names: dict[TypeName, str] = {}
        self._pending: list[TypeName] = []
        self._variables: dict[Type, str] = {}  # Those of the declaration being written.

    def text(self, exports: dict[Path, Value]) -> str:
        groups = self._grouped({path: self._member(path, each) for path, each in exports.items()})
        lines = [_HEADER]
        for head in self._pending:  # It grows as we go.
            lines += self._declaration(head)
        for index, (name, shown) in enumerate(groups.items()):
            lines.append(f"declare const member{index}: {shown};")
            lines.append(f"export {{ member{index} as {_key(name)} }};")
        return "\n".join([*lines, "export {};", ""])

    def _grouped(self, members: dict[Path, str]) -> dict[str, str]:
        groups: dict[str, dict[Path, str]] = {}
        for path, shown in members.items():
            groups.setdefault(path[0], {})[path[1:]] = shown
        return {
            name: group[()] if () in group else _object(self._grouped(group))
            for name, group in groups.items()
        }

    def _member(self, path: Path, value: Value) -> str:
        self._variables = {}
        subject, argument = resolve(value.type), argument_of(value)
        if value.status == EXCEPTION:
            carried = "undefined" if argument is None else self._type(argument, GETS)
            fields = _object({"tag": "string", "value": carried})
            return f"abstract new () => Error & {fields}"
        if value.status == CONSTRUCTOR and argument is None:
            return _object({"tag": json.dumps(path[-1])})
        if subject.head is not ARROW:
            self._type(subject, GETS)
            self._variables = dict.fromkeys(self._variables, "any")
            return self._type(subject, GETS)
        if value.status == CONSTRUCTOR and argument is not None:
            # Its result holds the argument unconverted, so that must be as ML would give it.
            shown = f"({self._parameters(argument, GETS)}) => {self._type(result_of(value), GETS)}"
        else:
            shown = self._function(subject, GETS)
        return _applied("", list(self._variables.values())) + shown

    def _parameters(self, parameter: Type, way: int) -> str:
        fields = parameter.arguments if is_tuple(parameter.head) else [parameter]
        return ", ".join([f"arg{n}: {self._type(each, way)}" for n, each in enumerate(fields, 1)])

    def _function(self, function: Type, way: int) -> str:
        parameter, result = map(resolve, function.arguments)
        returned = "void" if result.head is builtin.UNIT.head else self._type(result, way)
        return f"({self._parameters(parameter, 1 - way)}) => {returned}"

    def _type(self, original: Type, way: int) -> str:
        subject = resolve(original)
        head, leaf = subject.head, builtin.leaf_name(subject.head)
        if isinstance(subject, Variable):
            return self._variables.setdefault(subject, f"T{len(self._variables)}")
        if leaf in _LEAVES:
            return _LEAVES[leaf][way]
        if head in builtin.INT_BITS or head in builtin.WORD_BITS:
            return ("number", "number | bigint")[way]
        if head is ARROW:
            return f"({self._function(subject, way)})"
        if head is builtin.UNIT.head:
            return "undefined"
        parts = [self._type(each, way) for each in subject.arguments]
        if head.labels is not None:
            if is_tuple(head):
                return f"{'readonly ' * way}[{', '.join(parts)}]"
            return _object(dict(zip(head.labels, parts, strict=True)))
        item = resolve(subject.arguments[0]) if parts else builtin.UNIT
        typed = TYPED_ARRAYS.get(builtin.leaf_name(item.head))
        if head in (builtin.LIST, builtin.VECTOR):
            if way == GETS:
                return f"Array<{parts[0]}>"
            typed = typed or ("Int32Array" if item.head is builtin.INT.head else None)
            return f"ReadonlyArray<{parts[0]}>" + (f" | {typed}" if typed else "")
        is_absent = item.head is builtin.UNIT.head or builtin.is_option(item.head)
        if builtin.is_option(head) and not is_absent:
            return f"{parts[0]} | undefined" + " | null" * way
        if is_readable(head):
            return _applied(self._name(head) + "Input" * way, parts)
        handle = _applied(self._name(head), [self._type(each, GETS) for each in subject.arguments])
        return f"{handle} | {typed}" if head is builtin.ARRAY and typed else handle

    def _name(self, head: TypeName) -> str:
        if head not in self._names:
            words = re.findall("[A-Za-z0-9]+", head.name.removeprefix("Export."))
            words = words[:-1] if len(words) > 1 and words[-1] == "t" else words
            name = "".join([word[0].upper() + word[1:] for word in words])
            name = "MLArray" if head is builtin.ARRAY else name
            is_taken = name in _TAKEN or name in self._names.values()
            if is_taken or not re.fullmatch(r"(?!T\d+$|\w*Input$)[A-Z]\w*", name):
                name = f"Type_{name}_{len(self._names)}"
            self._names[head] = name
            self._pending.append(head)
        return self._names[head]

    def _declaration(self, head: TypeName) -> list[str]:
        name, variables = self._names[head], [f"T{index}" for index in range(head.arity)]
        if not is_readable(head):
            mark = f"readonly [brand]: [{', '.join([json.dumps(name), *variables])}]"
            if head is builtin.ARRAY:
                return [f"export interface {name}<T0> extends Iterable<T0> {{",
                        f"  {mark}; readonly length: number;", "}"]  # fmt: skip
            return [f"export interface {_applied(name, variables)} {{ {mark} }}"]
        self._variables = dict(zip(head.parameters, variables, strict=True))
        lines = []
        for way in (GETS, GIVES):
            lines.append(f"export type {_applied(name + 'Input' * way, variables)} =")
            for case, argument in head.cases.items():
                value = {} if argument is None else {"value": self._type(argument, way)}
                lines.append("  | " + _object({"tag": json.dumps(case), **value}))
            lines[-1] += ";"
        return lines


def _applied(name: str, arguments: list[str]) -> str:
    return f"{name}<{', '.join(arguments)}>" if arguments else name


def _key(name: str) -> str:
    return name if name.isidentifier() else json.dumps(name)


def _object(fields: dict[str, str]) -> str:
    return "{ " + "; ".join([f"readonly {_key(n)}: {each}" for n, each in fields.items()]) + " }"
