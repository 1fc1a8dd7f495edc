"""What the readers of all kinds of file share while one program is loaded."""

from __future__ import annotations

from gvm.frontend.statics.environment import EMPTY, Environment
from gvm.projects.files import Files
from gvm.projects.generated import GeneratedSources
from gvm.projects.steps import BasisLibrary, Bundle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend.diagnostics import Diagnostic
    from gvm.frontend.source import Source, Span
    from gvm.program import CompileOptions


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

    def file(
        self, path: str, asker: Span | None, fixities: dict[str, int], annotations: dict[str, str]
    ) -> Bundle:
        """Load a source, an ML Basis file or a CM description, as its suffix says."""
        raise NotImplementedError
