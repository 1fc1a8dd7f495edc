"""Type-checks text in this process, against the real Basis."""

from gvm.compile import basis_image, large_stack
from gvm.frontend.diagnostics import StaticError
from gvm.frontend.elaboration.elaborator import Elaborator
from gvm.frontend.source import Source
from gvm.frontend.statics.listing import format_environment
from gvm.frontend.syntax.parser import parse


class Checker:
    def __init__(self):
        self.basis = basis_image.environment()
        self.elaborator = Elaborator(self.basis.counters)
        self.environment = self.basis.public

    def add(self, text):
        def work():
            program = parse(Source("test.sml", text.encode()), basis_image.fixities())
            return self.elaborator.elaborate(self.environment, program)

        unit = large_stack.call(work)
        self.environment = self.environment.extend(unit.environment)
        return unit


def listing(text):
    return format_environment(Checker().add(text).environment)


def type_of_it(text):
    """The type that the program gives to `it`."""
    (line,) = [line for line in listing(text).splitlines() if line.startswith("val it : ")]
    return line.removeprefix("val it : ")


def warnings(text):
    return Checker().add(text).warnings


def rejection(text):
    try:
        Checker().add(text)
    except StaticError as error:
        return error
    raise AssertionError("the program was accepted")
