"""Reads the frames of a stopped program, and evaluates expressions in them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, reduce

from gvm.debugger.program import Program
from gvm.debugger.sites import CALLER, DEPTH, SITE
from gvm.debugger.values import TypedValue
from gvm.ffi import errors
from gvm.ffi.host import Handle
from gvm.frontend import typed
from gvm.frontend.statics.bindings import VALUE, VARIABLE, Value
from gvm.frontend.statics.types import Type
from gvm.observing.actual_types import UNKNOWN, Token

Variables = list[tuple[str, TypedValue]]


class EvaluationError(Exception):
    """An expression ran, but gave no value."""


class Frame:
    """The top level has the depth 1."""

    def __init__(self, program: Program, handle: Handle) -> None:
        self.program = program
        self.handle = handle
        self.depth = self._number(handle, DEPTH)
        self.site = program.sites[self._number(handle, SITE)]

    @property
    def name(self) -> str:
        return self.site.function_name or "the top level"

    def outwards(self) -> Iterator[Frame]:
        """This one, and then each caller."""
        frame = self
        yield frame
        while frame.depth > 1:
            frame = Frame(self.program, self.program.helpers.field(frame.handle, CALLER))
            yield frame

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        variables = [binder.token for binder in self.site.binders]
        return tuple(self._token(self._local(each)) if each else UNKNOWN for each in variables)

    def value(self, handle: Handle, declared: Type) -> TypedValue:
        actual = self.program.actual_types(self.site, self.tokens)
        return TypedValue(self.program, handle, actual.type(declared))

    def arguments(self) -> Variables:
        return [(each.name, self._typed(each, self._local(each))) for each in self.site.parameters]

    def locals(self) -> Variables:
        """Those in scope, with the arguments, but not the functions that `fun` declares."""
        return self._variables(lambda serial: serial in self.site.paths, self._local)

    def globals(self) -> Variables:
        """Likewise, those of this file that are outside every function."""
        indexes, fetch = self.program.globals, self.program.helpers.globalAt
        return self._variables(indexes.__contains__, lambda each: fetch(indexes[each.serial]))

    def evaluate(self, text: str) -> TypedValue:
        """Raises StaticError or EvaluationError."""
        function, type = self.program.compile(text, self.site, self.tokens)
        try:
            has_finished, result = self.program.helpers.evaluate(function, self.handle)
        except errors.Error as failure:
            raise EvaluationError(
                str(failure).partition("\n")[0].rpartition("error: ")[2]
            ) from None
        if not has_finished:
            raise EvaluationError(describe_failed_evaluation(self.program, result))
        return TypedValue(self.program, result, type)

    def _variables(
        self, is_wanted: Callable[[int], bool], fetch: Callable[[typed.Variable], Handle]
    ) -> Variables:
        newest: dict[str, object] = {}
        for change in self.site.phrase.visible.changes():
            if change.namespace == VALUE:
                newest.setdefault(change.name, change.binding)
        found = []
        for name, value in reversed(newest.items()):
            if isinstance(value, Value) and value.status == VARIABLE:
                variable = value.access.variable if isinstance(value.access, typed.Use) else None
                serial = variable.serial if variable else 0
                if variable and is_wanted(serial) and serial not in self.program.functions:
                    found.append((name, self.value(fetch(variable), value.type)))
        return found

    def _typed(self, variable: typed.Variable, handle: Handle) -> TypedValue:
        return self.value(handle, self.program.variable_types[variable])

    def _local(self, variable: typed.Variable) -> Handle:
        field: Callable[[Handle, int], Handle] = self.program.helpers.field
        return reduce(field, self.site.paths[variable.serial], self.handle)

    def _number(self, record: Handle, index: int) -> int:
        return int(self.program.helpers.number(self.program.helpers.field(record, index)))

    def _token(self, handle: Handle) -> Token:
        if (number := self.program.helpers.number(handle)) is not None:
            return Token(number)
        number = self._number(handle, 0)
        places = range(1, len(self.program.instances[number].parents) + 1)
        parents = [self._token(self.program.helpers.field(handle, place)) for place in places]
        return Token(number, tuple(parents))


def describe_failed_evaluation(program: Program, exception: Handle) -> str:
    if program.helpers.isInterruption(exception):
        return "interrupted"
    return f"uncaught exception {program.helpers.showException(exception)}"
