"""Checks and builds, as units, a large project that an input of a session loads.

That works if its files use nothing of the session's but the Basis, and those modules of the
built-in libraries that the session does not have yet, or has from an earlier project's units.
"""

from __future__ import annotations

from gvm.compile.pipeline import Checked, FrontEnd
from gvm.compile.units.building import Builder, Part
from gvm.compile.units.checking import Checker, Walk
from gvm.compile.units.front_end import UnitFrontEnd
from gvm.compile.units.loading import KeyedCode
from gvm.frontend.diagnostics import StaticError
from gvm.frontend.elaboration.elaborator import Unit
from gvm.frontend.statics.bindings import VALUE, VARIABLE, Binding, Value
from gvm.frontend.statics.deferred import deferred_environment
from gvm.frontend.statics.environment import EMPTY, Environment
from gvm.frontend.statics.interfaces import FIRST_SERIAL, Interface, Interfaces
from gvm.frontend.statics.lookups import fully_decoded
from gvm.frontend.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.compile.units.images import UnitImage
    from gvm.compile.units.project import Project
    from gvm.ir.separate.joining import JoinedUnit
    from gvm.projects.built_in import Module
    from gvm.projects.steps import Code


class SessionUnits:
    """The library modules that a session has as units. Later projects share them."""

    def __init__(self, front: FrontEnd) -> None:
        self.front = front
        self.interfaces = Interfaces(front.saved_basis)
        self.modules: dict[Module, tuple[Interface, Environment]] = {}
        self.parts: dict[str, Part] = {}
        self.joined: dict[str, JoinedUnit] = {}

    def check(self, project: Project, polled: list[tuple[int, int]]) -> BuiltProject | None:
        """None if it must be checked as any other input. `polled` is as for a Builder."""
        self.interfaces = self.interfaces.keeping([known for known, _ in self.modules.values()])
        first_serial = FIRST_SERIAL - len(self.interfaces.variables)
        front = _SessionFrontEnd(self, project)
        try:
            checked = front.check(project.request)
        except StaticError:
            if front.has_hidden or front.has_second_copy():
                return None
            raise
        if front.has_second_copy() or not front.checker.is_complete:
            return None
        builder = Builder(project.store, self.interfaces, self.parts)
        builder.polled = polled
        return BuiltProject(self, front.checker, builder, first_serial, checked)


class BuiltProject:
    """All is read from the store by now, since another process may change that at any time."""

    def __init__(
        self,
        session: SessionUnits,
        checker: Checker,
        builder: Builder,
        first_serial: int,
        rest: Checked,
    ) -> None:
        self.rest = rest  # It binds what the input does, and runs after the images.
        self.session = session
        self._libraries = checker.libraries
        self._decoded = {m: fully_decoded(bound) for m, bound in self._libraries.bound.items()}
        _, *images = builder.build(checker.units)
        self.parts = {image.name: builder.parts[image.name] for image in images}
        self.summaries = {name: builder.summaries(part) for name, part in self.parts.items()}
        self.library_images: list[UnitImage] = []
        self.own_images: list[UnitImage] = []
        for image in images:
            is_library = self.parts[image.name].unit.is_library
            (self.library_images if is_library else self.own_images).append(image)
        self.basis_places, self.polled = sorted(builder.basis_needs), builder.polled
        # The unit and the number of each typed variable that it has made, by serial.
        made = checker.interfaces.variables[FIRST_SERIAL - first_serial :]
        self.exports = {first_serial - index: place for index, place in enumerate(made)}

    def adopt_libraries(self, joined: dict[str, JoinedUnit]) -> None:
        """Their images have run, so from now on they are the session's."""
        session, libraries = self.session, self._libraries
        for interface, module in libraries.modules.items():
            session.modules[module] = (interface, libraries.bound[module])
            session.front.libraries.bound.setdefault(module, self._decoded[module])
        session.parts |= {name: self.parts[name] for name in joined}
        session.joined |= joined
        libraries.successor = session.front.libraries


class _SessionFrontEnd(UnitFrontEnd):
    """What it has checked has only the declarations that were typed after the last load."""

    def __init__(self, session: SessionUnits, project: Project) -> None:
        super().__init__(project.store, session.interfaces, project.loaded[0])
        self._session = session
        self.elaborator = self.checker.elaborator = session.front.elaborator
        self.libraries.elaborator = session.front.libraries.elaborator
        for module, (interface, bound) in session.modules.items():
            self.checker.libraries.add(module, interface, bound)
        (own,) = self.libraries.at_top_level.layers
        (replaced,) = session.front.libraries.at_top_level.layers
        layers = session.front.environment.layers
        self._outer = Environment([own if layer is replaced else layer for layer in layers])
        self.has_hidden = False
        self.is_hiding = True

    def has_second_copy(self) -> bool:
        """Has the project needed a library module that the session has, but not as a unit?"""
        new = self.libraries.bound.keys() - self._session.modules.keys()
        return not new.isdisjoint(self._session.front.libraries.bound)

    def _find(self, namespace: int, name: str) -> Binding | None:
        """The session's variables are hidden from files, whose patterns may reuse their names.

        A file that does use one fails to check, and so is checked again as any other input.
        """
        found = self._outer.find(namespace, name)
        is_variable = isinstance(found, Value) and found.status == VARIABLE
        if is_variable and self.is_hiding and self._public.find(VALUE, name) is None:
            self.has_hidden = True
            return None
        return found

    def _add_files(self, checked: Checked, environment: Environment, basis: Environment) -> None:
        walk = _SessionWalk(self, basis, checked.inputs.texts)
        unit = walk.whole(checked.steps, deferred_environment(self._find, self._outer.names))
        checked.add(Unit(unit.declarations, fully_decoded(unit.environment), unit.warnings))
        checked.ends_in_expression = walk.ends_in_expression


class _SessionWalk(Walk):
    """`texts` are the sources that were typed. Those are no units."""

    def __init__(
        self, front: _SessionFrontEnd, basis: Environment, texts: dict[str, bytes]
    ) -> None:
        super().__init__(front.checker, basis)
        self._context = b""  # What the session has bound is in scope too.
        self._front = front
        self._texts = texts
        self.ends_in_expression = False

    def _attempt(self, code: Code, environment: Environment) -> Unit:
        assert isinstance(code, KeyedCode)
        if code.source.name not in self._texts:
            if not self._front.is_hiding:  # Typed declarations would have to run before it.
                self._front.checker.is_complete = False
            return super()._attempt(code, environment)
        groups = code.program.groups
        self.ends_in_expression = bool(groups) and isinstance(groups[-1][-1], ast.TopExpression)
        if not groups:
            return Unit([], EMPTY, [])
        self._front.is_hiding = False
        return self._elaborator.attempt(fully_decoded(environment), code.program, code.annotations)
