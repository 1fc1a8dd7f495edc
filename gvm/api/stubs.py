"""Writes the `.pyi` file that describes an imported ML module to type checkers and editors.

A structure becomes a class of static members. Every type is declared once, at the top level and
under a private name, which no ML name can hide; a structure has only aliases of those.
"""

from __future__ import annotations

import re

from gvm.api.members import datatype_of
from gvm.api.signatures import is_python_name, keywords_of, notes_on, parameter_names, parameters_of
from gvm.frontend.statics import builtin
from gvm.frontend.statics.bindings import CONSTRUCTOR, EXCEPTION, Bindings, Value, nested_bindings
from gvm.frontend.statics.types import ARROW, Type, TypeName, Variable, is_tuple, resolve

_HEADER = """\
# Written by `gvm stubs`. Do not edit.
import builtins as _builtins
import collections.abc as _abc
import enum as _enum
import typing as _typing

import gvm as _gvm

class _Buffer(_typing.Protocol):
    def __array__(self) -> _typing.Any: ...
"""
# What Python gets, and what it may give.
_LEAVES = {
    "real": ("float", "_typing.SupportsFloat"),
    "bool": ("bool", "bool"),
    "string": ("str", "str | bytes"),
    "char": ("str", "str | bytes"),
    "byte_vector": ("bytes", "bytes | bytearray | memoryview"),
    "bytes": ("_gvm.Array[_typing.Any]", "_gvm.Array[_typing.Any] | bytes | bytearray | _Buffer"),
    "exn": (
        "_gvm.ExceptionValue",
        "_gvm.ExceptionValue | _gvm.MLException | _typing.Type[_gvm.MLException]",
    ),
}
_INTEGER = ("int", "_typing.SupportsIndex")
_CONTAINERS = {
    builtin.LIST: ("list[{}]", "_abc.Sequence[{}] | _Buffer"),
    builtin.VECTOR: ("list[{}]", "_abc.Sequence[{}] | _Buffer"),
    builtin.ARRAY: ("_gvm.Array[{}]", "_abc.Sequence[{}] | _Buffer"),
    builtin.ARRAY2: ("_gvm.Matrix", "_gvm.Matrix | _Buffer"),
    builtin.REF: ("_gvm.Ref[{}]", "_gvm.Ref[{}]"),
}
_BUILTINS = "bool bytearray bytes dict float int list memoryview property staticmethod str tuple"
GETS, GIVES = 0, 1
_INDENT = "    "


def stub_for(bound: Bindings) -> str:
    return _Stub(bound).text()


class _Stub:
    def __init__(self, top: Bindings) -> None:
        self._top = top
        self._names: dict[TypeName, str] = {}
        self._pending: list[TypeName] = []
        self._variables: dict[Type, str] = {}  # Those of the declaration being written.
        self._most_variables = 0
        self._comments: dict[tuple[TypeName, str], str] = {}
        taken = {n for each in nested_bindings(top) for table in each.tables[:3] for n in table}
        self._hidden = taken & set(_BUILTINS.split())

    def text(self) -> str:
        members = self._members(self._top)
        declarations = []
        for head in self._pending:  # It grows as we go.
            declarations += ["", *self._declaration(head)]
        variables = [f'_T{n} = _typing.TypeVar("_T{n}")' for n in range(self._most_variables)]
        return "\n".join([_HEADER, *variables, *declarations, "", *members, ""])

    def _builtin(self, text: str) -> str:
        """Qualifies the names of Python's that an ML name may hide. `text` holds no ML name."""
        return re.sub(
            r"(?<![\w.])\w+", lambda word: "_builtins." * (word[0] in self._hidden) + word[0], text
        )

    def _members(self, bound: Bindings) -> list[str]:
        lines = []
        for name, definition in bound.types.items():
            if is_python_name(name) and name not in bound.values and name not in bound.structures:
                self._start(definition.parameters)
                lines.append(f"{name}: _typing.TypeAlias = {self._type(definition.body, GETS)}")
        for name, value in bound.values.items():
            if is_python_name(name) and name not in bound.structures:
                lines += self._value(name, value, bound is not self._top)
        for name, structure in bound.structures.items():
            if is_python_name(name):
                lines += ["", *_block(f"class {name}", self._members(structure.bindings))]
        return lines

    def _value(self, name: str, value: Value, is_nested: bool) -> list[str]:
        self._start([])
        comment, known = notes_on(name, value)
        subject = resolve(value.type)
        if head := datatype_of(value):
            self._comments[head, name] = comment
            if head.cases[name] is None:
                return [f"{name}: _typing.Final = {self._name(head)}_constants.{name}_"]
            return [f"{name}: _typing.TypeAlias = {self._name(head)}_{name}"]
        if value.status == EXCEPTION:
            self._variables = {}
            argument = subject.arguments[0] if subject.head is ARROW else None
            body = self._constructor(argument, has_fields=False)
            return _block(f"class {name}(_gvm.MLException)", _docstring(comment) + body)
        if value.status > CONSTRUCTOR:
            return []
        if subject.head is not ARROW:
            self._type(subject, GETS)
            self._variables = dict.fromkeys(self._variables, "_typing.Any")
            return [f"{name}: _typing.Final[{self._type(subject, GETS)}]", *_docstring(comment)]
        calls, lines = self._calls(subject, known), []
        for parameters, result in calls:
            lines += ["@_typing.overload"] * (len(calls) > 1)
            lines += [self._builtin("@staticmethod")] * is_nested
            lines += _block(f"def {name}({parameters}) -> {result}", _docstring(comment))
        return lines

    def _calls(self, function: Type, known: list[str]) -> list[tuple[str, str]]:
        """The parameters and the result of each way to call it."""
        taken, result = parameters_of(function)
        names = parameter_names(len(taken), known)
        calls = [(self._positional(names, taken), self._type(result, GETS))]
        if keywords := keywords_of(function):
            calls.append((self._keywords(keywords), self._type(function.arguments[1], GETS)))
        given: list[Type] = []
        while len(given) < len(taken) - 1 and function.head is ARROW:  # Fewer arguments.
            parameter, function = map(resolve, function.arguments)
            given.append(parameter)
            is_spread = is_tuple(parameter.head) and bool(parameter.arguments)
            labels = [*names[: len(given) - 1], "_fields"] if is_spread else names
            calls.append((self._positional(labels, given), self._type(function, GETS)))
            if is_spread:
                break
        return calls

    def _positional(self, names: list[str], types: list[Type]) -> str:
        named = zip(names, types, strict=False)
        parameters = [f"{name}: {self._type(each, GIVES)}" for name, each in named]
        return ", ".join([*parameters, "/"]) if parameters else ""

    def _keywords(self, fields: dict[str, Type]) -> str:
        return ", ".join(["*", *[f"{n}: {self._type(each, GIVES)}" for n, each in fields.items()]])

    def _start(self, parameters: list[Type]) -> None:
        self._variables = {}
        for parameter in parameters:
            self._type(parameter, GETS)

    def _type(self, original: Type, way: int) -> str:
        subject = resolve(original)
        head = subject.head
        if isinstance(subject, Variable):
            name = self._variables.setdefault(subject, f"_T{len(self._variables)}")
            self._most_variables = max(self._most_variables, len(self._variables))
            return name
        if head.name.startswith("_"):  # The value restriction left it open.
            return "_typing.Any"
        if leaf := builtin.leaf_name(head):
            return self._builtin(_LEAVES.get(leaf, _INTEGER)[way])
        if head is ARROW:
            taken, result = parameters_of(subject)
            parameters = ", ".join([self._type(each, 1 - way) for each in taken])
            returned = "object" if way == GIVES and _is_unit(result) else self._type(result, way)
            if way == GETS and resolve(subject.arguments[1]).head is ARROW:
                return "_abc.Callable[..., _typing.Any]"  # It takes any number of its arguments.
            return f"_abc.Callable[[{parameters}], {returned}]"
        if _is_unit(subject):
            return "None"
        is_copied = head in (builtin.LIST, builtin.VECTOR, builtin.ARRAY) or builtin.is_option(head)
        inner = way if is_copied or is_tuple(head) else GETS
        parts = ", ".join([self._type(each, inner) for each in subject.arguments])
        if head in _CONTAINERS:
            return self._builtin(_CONTAINERS[head][way]).format(parts)
        if is_tuple(head):
            return f"{self._builtin('tuple')}[{parts}]"
        if builtin.is_option(head):
            item = resolve(subject.arguments[0])
            is_wrapped = _is_unit(item) or builtin.is_option(item.head)
            return f"_gvm.Some[{parts}] | None" if is_wrapped else f"{parts} | None"
        applied = f"[{parts}]" if parts else ""
        name = self._name(head)
        is_given_record = head.labels is not None and way == GIVES
        return f"{name}{applied} | {name}_dict{applied}" if is_given_record else name + applied

    def _name(self, head: TypeName) -> str:
        if head not in self._names:
            words = "_".join(("record", *head.labels[:4])) if head.labels else head.name
            name = stem = "_ml_" + re.sub(r"\W", "_", words)
            while any(other == name or other.startswith(f"{name}_") or name.startswith(f"{other}_")
                      for other in self._names.values()):  # fmt: skip
                name = stem.replace("_ml_", f"_ml{len(self._names)}_", 1)
            self._names[head] = name
            self._pending.append(head)
        return self._names[head]

    def _declaration(self, head: TypeName) -> list[str]:
        name = self._names[head]
        variables = [f"_T{index}" for index in range(head.arity)]
        self._most_variables = max(self._most_variables, head.arity)
        applied = f"[{', '.join(variables)}]" if variables else ""
        generic = f", _typing.Generic{applied}" if variables else ""
        if head.labels is not None:
            labelled = zip(head.labels, variables, strict=True)
            fields = [f"{label}: {each}" for label, each in labelled if is_python_name(label)]
            attributes = [each for each in fields if not hasattr(dict, each.partition(":")[0])]
            record = self._builtin("dict[str, _typing.Any]")
            keyed = "_typing.TypedDict" if len(fields) == head.arity else record
            return [
                *_block(f"class {name}({record}{generic})", attributes),
                *_block(f"class {name}_dict({keyed}{generic})", fields * (keyed != record)),
            ]
        if not head.cases:
            return _block(f"class {name}(_gvm.Handle{generic})", [])
        self._start(head.parameters)
        lines, choices, constants = [], [], []
        for index, (case, argument) in enumerate(head.cases.items()):
            label = case if is_python_name(case) else str(index)
            if argument is None:
                constants.append(f"{'case' * label.isdigit()}{label}_ = {index}")
                continue
            body = _docstring(self._comments.get((head, case), ""))
            body += self._constructor(argument, has_fields=True)
            lines += ["@_typing.final", *_block(f"class {name}_{label}(_gvm.Data{generic})", body)]
            choices.append(f"{name}_{label}{applied}")
        if constants:  # As members of an enumeration, they count towards an exhaustive `match`.
            lines += _block(f"class {name}_constants(_enum.Enum)", constants)
            choices.append(f"{name}_constants")
        if variables and not any(each.endswith("]") for each in choices):
            lines += _block(f"class {name}_phantom(_gvm.Handle{generic})", [])
            choices.append(f"{name}_phantom{applied}")
        return [*lines, f"{name}: _typing.TypeAlias = {' | '.join(choices)}"]

    def _constructor(self, original: Type | None, has_fields: bool) -> list[str]:
        """The body of a constructor's or an exception's class."""
        if original is None:
            return ["def __init__(self) -> None: ..."]
        argument = resolve(original)
        labels = argument.head.labels or ()
        names = [f"_{label}" for label in labels] if is_tuple(argument.head) else list(labels)
        fields = dict(zip(names, argument.arguments, strict=False))
        ways = [self._positional(["value"], [argument])]
        if names and all(map(is_python_name, names)):
            is_spread = is_tuple(argument.head)
            ways += [
                self._positional(names, argument.arguments) if is_spread else self._keywords(fields)
            ]
        shown = {"value": argument} | (fields if has_fields else {})
        lines = [f"__match_args__ = {tuple(names if has_fields and names else ['value'])!r}"]
        for label, each in shown.items():
            if not has_fields:
                lines.append(f"value: {self._type(each, GETS)}")
            elif is_python_name(label):
                lines.append(self._builtin("@property"))
                lines.append(f"def {label}(self) -> {self._type(each, GETS)}: ...")
        for way in reversed(ways):
            lines += ["@_typing.overload"] * (len(ways) > 1)
            lines.append(f"def __init__(_self, {way}) -> None: ...")
        return lines


def _is_unit(subject: Type) -> bool:
    return resolve(subject).head is builtin.UNIT.head


def _block(heading: str, body: list[str]) -> list[str]:
    if not body:
        return [f"{heading}: ..."]
    return [f"{heading}:", *[line and _INDENT + line for line in body]]


def _docstring(comment: str) -> list[str]:
    escaped = comment.replace("\\", "\\\\").replace('"', '\\"').replace("\0", "\\0")
    return f'"""{escaped}"""'.splitlines() if comment else []
