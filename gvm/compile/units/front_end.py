"""A front end that checks a request's files as units."""

from __future__ import annotations

from gvm.compile.pipeline import Checked, FrontEnd
from gvm.compile.units.checking import Checker, Walk
from gvm.frontend.statics.lookups import decoding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.compile.units.store import Store
    from gvm.frontend.statics.environment import Environment
    from gvm.frontend.statics.interfaces import Interfaces
    from gvm.projects.loader import Loader
    from gvm.projects.steps import Step


class UnitFrontEnd(FrontEnd):
    """What it has checked has only the declarations that follow the files, as for `--entry`."""

    def __init__(
        self, store: Store, interfaces: Interfaces, loaded: tuple[Loader, list[Step]]
    ) -> None:
        super().__init__(interfaces.basis)
        self.loaded = loaded
        self.checker = Checker(store, interfaces, self.fixities)
        self.libraries, self.elaborator = self.checker.libraries, self.checker.elaborator

    def _add_files(self, checked: Checked, environment: Environment, basis: Environment) -> None:
        outermost = self.libraries.at_top_level.extend(basis)
        unit = Walk(self.checker, basis).whole(checked.steps, outermost)
        checked.diagnostics += unit.warnings
        checked.environment = decoding(unit.environment)
        self.environment = decoding(outermost)
