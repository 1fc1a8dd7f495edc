"""The reference interpreter, as the place where the Basis runs."""

from __future__ import annotations

import os

from gvm.backends.reference.evaluator import Scope, TailCall
from gvm.backends.reference.interpreter import TOP_LEVEL, Interpreter
from gvm.backends.reference.primitives.system import STANDARD_ERROR, STANDARD_OUTPUT
from gvm.backends.stepper.nodes import HostValue, StepError
from gvm.frontend import typed

_STANDARD_INPUT = 0
_OPEN_TO_READ = os.O_RDONLY | os.O_CLOEXEC
_READS = ("io_read", "io_read_once")
_CHANGES_OUTSIDE = (
    *("file_set_time", "file_remove", "file_rename", "directory_make", "directory_remove"),
    *("process_run", "process_exit", "posix_call", "io_write_once"),
)


class Host(Interpreter):
    """Keeps what is printed, so that it can be shown between two steps.

    Earlier declarations may have been run once already, so while `is_preparing` nothing may change
    the world outside.
    """

    def __init__(self, basis: list[typed.Declaration]) -> None:
        super().__init__()
        self.printed = bytearray()
        self.is_preparing = False  # The Basis may ask the system what it is.
        self._primitives: dict[str, HostValue] = {}
        self._scope = Scope(self.program, 0, TOP_LEVEL)
        for declaration in basis:
            self._scope.declaration(declaration)(self.program.globals)
        self.is_preparing = True

    def is_basis(self, variable: typed.Variable) -> bool:
        return variable.serial in self.program.globals

    def evaluate(self, code: typed.Expr) -> HostValue:
        """Code that names only the Basis."""
        return self._scope.expression(code)(self.program.globals)

    def find_primitive(self, name: str) -> HostValue:
        if name not in self._primitives:
            self._primitives[name] = self._watched(name, super().find_primitive(name))
        return self._primitives[name]

    def _watched(self, name: str, primitive: HostValue) -> HostValue:
        def write(arguments: HostValue) -> HostValue:
            descriptor, text = arguments
            if descriptor not in (STANDARD_OUTPUT, STANDARD_ERROR):
                return primitive(arguments)
            if not self.is_preparing:
                self.printed += bytes([text]) if isinstance(text, int) else text
            return 0

        def guarded(arguments: HostValue) -> HostValue:
            if name == "io_write_once" and arguments[0] in (STANDARD_OUTPUT, STANDARD_ERROR):
                return write(arguments) + len(arguments[1])
            is_harmless = (name == "file_open" and arguments[1] == _OPEN_TO_READ) or (
                name in _READS and arguments[0] != _STANDARD_INPUT
            )
            if self.is_preparing and not is_harmless:
                raise StepError("it would change a file, run a command, exit or take input", 1)
            return primitive(arguments)

        if name in ("io_write", "io_write_char"):
            return write
        return guarded if name in ("file_open", *_READS, *_CHANGES_OUTSIDE) else primitive


def call(function: HostValue, argument: HostValue) -> HostValue:
    result = function(argument)
    while type(result) is TailCall:
        result = result.function(result.argument)
    return result
