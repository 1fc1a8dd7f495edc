"""The answers to `:doc`, `:info` and `:browse`. Call them by `large_stack.call`."""

from __future__ import annotations

import sys
import textwrap

from gvm.compile.pipeline import FrontEnd
from gvm.frontend.diagnostics import error, printable, quoted
from gvm.frontend.explaining.spelling import nearest
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    NAMESPACES,
    STRUCTURE,
    Binding,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.syntax.fixity import NONFIX
from gvm.manual.built_in import BuiltInNames, members_of
from gvm.manual.comments import doc_comment
from gvm.manual.summaries import listed_members, one_line, summary

_INDENT = "    "


class Name:
    """A name as the user wrote it, with its meaning in each namespace that has it."""

    def __init__(self, front: FrontEnd, written: str) -> None:
        self.front = front
        *self.path, self.last = written.removeprefix("op ").strip().split(".")
        scope = front.environment
        for depth, part in enumerate(self.path):
            # A signature or a functor may come first too, as in `ORD_MAP.insert`.
            modules = [scope.find(space, part) for space in range(STRUCTURE, len(NAMESPACES))]
            members = next((members_of(each) for each in modules if each is not None), None)
            if members is None:
                raise _unknown(scope, self.path[:depth], part)
            scope = environment_of(members)
        found = [(space, scope.find(space, self.last)) for space in range(len(NAMESPACES))]
        self.meanings = [(space, binding) for space, binding in found if binding is not None]
        if not self.meanings:
            raise _unknown(scope, self.path, self.last)

    def documentation(self, width: int) -> list[str]:
        built_in = BuiltInNames(self.front.basis, self.front.libraries)
        lines = []
        for namespace, binding in self.meanings:
            lines.append(self._declaration(namespace, binding))
            if text := built_in.sentence(namespace, self.path, self.last, binding):
                lines += textwrap.wrap(
                    text, width, initial_indent=_INDENT, subsequent_indent=_INDENT
                )
            elif (span := _place(binding)) and (text := doc_comment(span)):
                lines += [printable(_INDENT + line).rstrip() for line in text.splitlines()]
        return lines

    def information(self) -> list[str]:
        lines = []
        for namespace, binding in self.meanings:
            if namespace < STRUCTURE:
                lines.append(self._declaration(namespace, binding))
            else:
                lines += summary(namespace, self.last, binding, sys.maxsize)
            fixity = self.front.fixities.get(self.last, NONFIX)
            if isinstance(binding, Value) and fixity != NONFIX and not self.path:
                lines.append(f"{'infixr' if fixity % 2 else 'infix'} {fixity // 2 - 1} {self.last}")
            if span := _place(binding):
                lines.append(printable(f"(* declared at {span.location()} *)"))
        return lines

    def members(self) -> list[str]:
        for _, binding in self.meanings:
            if (members := members_of(binding)) is not None:
                return [one_line(*each, f"{self.last}.") for each in listed_members(members)]
        raise error(None, f"{quoted(self.last)} is not a structure, a signature or a functor")

    def _declaration(self, namespace: int, binding: Binding) -> str:
        return one_line(namespace, self.last, binding, "".join(f"{each}." for each in self.path))


def own_bindings(front: FrontEnd, predefined: Environment) -> list[str]:
    """All that the session has declared, and not hidden since."""
    members = listed_members(front.environment.flattened())
    return [one_line(*each) for each in members if predefined.find(*each[:2]) is not each[2]]


def _place(binding: Binding) -> Span | None:
    """Where the user declared it, if that is known."""
    span = binding.span if isinstance(binding, Value) else None
    if isinstance(binding, TypeDefinition) and (head := binding.type_name()) is not None:
        span = head.span
    return None if span is None or span.source.name.startswith("<lib>") else span


def _unknown(scope: Environment, path: list[str], name: str) -> Exception:
    known = [each for space in range(len(NAMESPACES)) for each in scope.names(space)]
    near = nearest(name, known) if name else ""
    hints = [f"did you mean {quoted('.'.join([*path, near]))}?"] if near else []
    return error(None, f"nothing is named {quoted('.'.join([*path, name]))}", hints=hints)
