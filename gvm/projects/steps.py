"""What the loader makes of a project: parsed code, and the scopes in which to elaborate it."""

from __future__ import annotations

from gvm.frontend.statics.environment import FUNCTOR, FUNCTOR_SIGNATURE, SIGNATURE, STRUCTURE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend.diagnostics import StaticError
    from gvm.frontend.source import Span
    from gvm.frontend.syntax import ast

SUCCESSOR_ML = "allowSuccessorML"  # An annotation.
# The words that introduce a module's name in a project file, each with its namespace.
MODULE_KINDS = {
    "structure": STRUCTURE,
    "signature": SIGNATURE,
    "functor": FUNCTOR,
    "funsig": FUNCTOR_SIGNATURE,
}


class Step:
    """Each step binds names for those after it."""


class Code(Step):
    """`annotations` holds the argument of each ML Basis annotation that applies, by its name."""

    def __init__(self, program: ast.Program, annotations: dict[str, str]) -> None:
        self._program = program
        self.annotations = annotations

    @property
    def program(self) -> ast.Program:
        return self._program


class Unparsed(Step):
    """A source with syntax errors. They are reported with the errors of the other files."""

    def __init__(self, failure: StaticError, repaired: ast.Program | None = None) -> None:
        self.failure = failure
        self.repaired = repaired  # What an editor's parser made of it.


class Local(Step):
    def __init__(self, hidden: list[Step], body: list[Step]) -> None:
        self.hidden = hidden
        self.body = body


class Rename(Step):
    """Binds the module `old` as `new`. The two are the same in an export list."""

    def __init__(self, kind: str, new: str, old: str, span: Span) -> None:
        self.kind = kind
        self.new = new
        self.old = old
        self.span = span


class Together(Step):
    """Steps joined by `and`: none sees what another binds."""

    def __init__(self, parts: list[Step]) -> None:
        self.parts = parts


class Bundle(Step):
    """Steps that are elaborated, and run, only where the bundle first occurs.

    An isolated bundle, such as a project file, sees nothing there but the Basis. `fixities` and
    `bases` are what the loader must know of its bindings.
    """

    def __init__(self, isolated: bool = False) -> None:
        self.isolated = isolated
        self.steps: list[Step] = []
        self.fixities: dict[str, int] = {}
        self.bases: dict[str, Bundle] = {}

    def add(self, other: Bundle) -> None:
        """Bind here all that `other` binds."""
        self.steps.append(other)
        self.fixities.update(other.fixities)
        self.bases.update(other.bases)


class BasisLibrary(Step):
    """Binds all of the Basis, or the `part` of it that `basis_parts` describes."""

    def __init__(self, part: str = "") -> None:
        self.part = part


class BuiltInLibrary(Step):
    """Binds the modules of one of the libraries that `built_in` lists."""

    def __init__(self, name: str) -> None:
        self.name = name


def programs(steps: list[Step], seen: set[Step]) -> list[ast.Program]:
    """The parsed sources, in the order in which they run. Raises the first syntax error."""
    found = []
    for step in steps:
        if isinstance(step, Code):
            found.append(step.program)
        elif isinstance(step, Unparsed):
            raise step.failure
        elif isinstance(step, Local):
            found += programs(step.hidden + step.body, seen)
        elif isinstance(step, Together):
            found += programs(step.parts, seen)
        elif isinstance(step, Bundle) and step not in seen:
            seen.add(step)
            found += programs(step.steps, seen)
    return found
