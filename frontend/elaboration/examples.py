"""Writes out a value that a match leaves uncovered."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.elaboration.literals import run_time_form
from gvm.frontend.elaboration.value_paths import Step
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.builtin import CHAR, INT_BITS, STRING, WORD_BITS
from gvm.frontend.statics.types import Type, TypeName, is_tuple, resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

# What may stand without parentheses.
_ANY = 0
_APPLICATION = 1
_ATOM = 2

_MOST_STEPS = 60


def example_text(last: Step, types: dict[typed.Pattern, Type], infixes: set[str]) -> str:
    steps = []
    while last.previous is not None:
        steps.append(last)
        last = last.previous
    writer = _Writer(steps[-_MOST_STEPS:], "..." if len(steps) > _MOST_STEPS else "_", types)
    writer.infixes = infixes
    return " ".join(writer.several(last.arity, _ANY if last.arity == 1 else _ATOM))


class _Writer:
    __slots__ = ("filler", "infixes", "steps", "types")

    def __init__(self, steps: list[Step], filler: str, types: dict[typed.Pattern, Type]) -> None:
        self.steps = steps  # The next is last.
        self.filler = filler
        self.infixes: set[str] = set()
        self.types = types

    def several(self, count: int, context: int) -> list[str]:
        texts = [self.one(context) for _ in range(min(count, _MOST_STEPS))]
        return [*texts, "..."] if count > _MOST_STEPS else texts

    def one(self, context: int) -> str:
        if not self.steps:
            return self.filler
        step = self.steps.pop()
        pattern = step.pattern
        if step.excluded is not None:
            return self._other(pattern, step.excluded, context)
        if isinstance(pattern, typed.ConstructorPattern):
            return self._constructor(pattern.constructor, True, context)
        if isinstance(pattern, typed.ConstantPattern):
            return _constant(pattern.constant.value, resolve(self.types[pattern]).head)
        if isinstance(pattern, typed.RecordPattern):
            return self._record(pattern)
        if isinstance(pattern, typed.VectorPattern):
            return f"#[{', '.join(self.several(step.arity, _ANY))}]"
        if isinstance(pattern, typed.RefPattern):
            return _enclosed(f"ref {self.one(_ATOM)}", context == _ATOM)
        self.several(step.arity, _ANY)
        return "_"

    def _record(self, pattern: typed.RecordPattern) -> str:
        fields = self.several(len(pattern.fields), _ANY)
        head = resolve(self.types[pattern]).head if pattern in self.types else None
        if head is None or head.labels is None or is_tuple(head):
            return f"({', '.join(fields)})"
        shown = [
            f"{k} = {text}" for k, text in zip(head.labels, fields, strict=False) if text != "_"
        ]
        return "{" + ", ".join(shown if len(shown) == head.arity else [*shown, "..."]) + "}"

    def _constructor(self, constructor: typed.Constructor, detailed: bool, context: int) -> str:
        name = constructor.name
        if constructor.fields == typed.NO_ARGUMENT:
            return "[]" if name == "nil" else name
        is_infix = name in self.infixes or (constructor.fields == 2 and not name[0].isalpha())
        if not is_infix:
            return _enclosed(f"{name} {self.one(_ATOM) if detailed else '_'}", context == _ATOM)
        if detailed and self.steps and self.steps.pop().arity:
            first, rest = self.one(_APPLICATION), self.one(_ANY if name == "::" else _APPLICATION)
        else:
            first = rest = "_"
        if name == "::" and rest.startswith("[") and rest.endswith("]"):
            return f"[{first}]" if rest == "[]" else f"[{first}, {rest[1:]}"
        return _enclosed(f"{first} {name} {rest}", context != _ANY)

    def _other(self, like: typed.Pattern | None, excluded: Collection[object], context: int) -> str:
        if isinstance(like, typed.ConstructorPattern):
            missing = [one for one in like.constructor.siblings if one.tag not in excluded]
            return self._constructor(missing[0], False, context)
        if isinstance(like, typed.VectorPattern):
            length = min(set(range(len(excluded) + 1)).difference(excluded))
            return f"#[{', '.join(['_'] * length)}]"
        if isinstance(like, typed.ConstantPattern):
            head = resolve(self.types[like]).head
            for index in range(len(excluded) + 1):
                candidate = _nth_constant(index, head)
                if candidate not in excluded:
                    return _constant(candidate, head)
        return "_"


def _enclosed(text: str, needed: bool) -> str:
    return f"({text})" if needed else text


def _nth_constant(index: int, head: TypeName) -> int | bytes:
    if head is STRING.head:
        return b"a" * index
    if head is CHAR.head:
        return (ord("a") + index) % 256
    if head in INT_BITS and index >> (INT_BITS[head] - 1):
        index -= 1 << INT_BITS[head]
    return run_time_form(index, head, Span(Source("", b""), 0, 0))


def _constant(value: int | float | bytes, head: TypeName) -> str:
    if head is CHAR.head:
        return f'#"{_escaped(bytes([int(value)]))}"'
    if isinstance(value, bytes):
        if head is STRING.head:
            return f'"{_escaped(value[:_MOST_STEPS])}"'
        if head not in INT_BITS and head not in WORD_BITS:
            return "..."
        value = int.from_bytes(value, "little", signed=head in INT_BITS)
    if head in WORD_BITS:
        return f"0w{value % (1 << WORD_BITS[head])}"
    return str(value).replace("-", "~")


def _escaped(text: bytes) -> str:
    return "".join([chr(c) if 32 <= c < 127 and c not in b'"\\' else f"\\{c:03}" for c in text])
