"""What the readers of all kinds of file share while one program is loaded."""

from __future__ import annotations

from gvm.frontend.diagnostics import DeviceError, LimitError, StaticError
from gvm.frontend.statics.environment import EMPTY, Environment
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import parse
from gvm.projects.files import Files
from gvm.projects.generated import GeneratedSources
from gvm.projects.steps import BasisLibrary, Bundle, Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend.diagnostics import Diagnostic
    from gvm.frontend.source import Source, Span
    from gvm.frontend.syntax.references import References
    from gvm.program import CompileOptions


class Parsed:
    """A whole source. After a `failure`, its `program` is empty, or else repaired for an editor."""

    def __init__(self, program: ast.Program, failure: StaticError | None) -> None:
        self._program = program
        self.declared_fixities = program.fixities
        self.failure = failure
        self._references: References | None = None

    @property
    def program(self) -> ast.Program:
        return self._program

    def code(self) -> Code:
        return Code(self._program, {})

    def references(self) -> References:
        from gvm.frontend.syntax.references import References

        if self._references is None:
            self._references = References([each for group in self.program.groups for each in group])
        return self._references


class Context:
    """A project file may name a file of any kind, so the `Loader` supplies `file`."""

    def __init__(self, options: CompileOptions, basis_fixities: dict[str, int]) -> None:
        self.options = options
        self.files = Files()
        self.warnings: list[Diagnostic] = []
        self.sources = GeneratedSources(self.files, self.warnings)
        self.basis = Bundle()
        self.basis.steps.append(BasisLibrary())
        self.basis.fixities = basis_fixities
        self.basis_environment: Environment = EMPTY
        self.surveyed: list[Source] | None = None  # If a list, sources go there unparsed.
        self.wants_every_source = False  # Even those that no export of a CM description reaches.

    def parse(self, source: Source, fixities: dict[str, int]) -> Parsed:
        try:
            return Parsed(parse(source, fixities), None)
        except (LimitError, DeviceError):
            raise
        except StaticError as failure:
            return Parsed(ast.Program([], {}), failure)

    def read_through(self, files: Files) -> None:
        """Only before anything has been loaded."""
        self.files = files
        self.sources = GeneratedSources(files, self.warnings)

    def file(
        self, path: str, asker: Span | None, fixities: dict[str, int], annotations: dict[str, str]
    ) -> Bundle:
        """Load a source, an ML Basis file or a CM description, as its suffix says."""
        raise NotImplementedError
