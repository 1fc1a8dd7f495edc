# translate: cython
"""Lets a session's inputs use, and inline, what separately compiled units have defined there."""

from __future__ import annotations

import marshal

from gvm.ir.closing.linking import Linker
from gvm.ir.compiler import Compiler
from gvm.ir.library import Library
from gvm.ir.nodes import READY, STORED, Atom, Site, TopLevel, Var
from gvm.ir.separate.compiler import import_variable, shared_symbol
from gvm.ir.separate.summaries import SummaryReader, foreign_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Load:
    """The units that were loaded together. A session may hold several loads of one project."""

    __slots__ = ("symbols", "top", "units")

    def __init__(self) -> None:
        self.units: dict[str, JoinedUnit] = {}  # By name, with the earlier ones that they use.
        self.symbols: dict[int, int] = {}  # The session's own, by shared symbol.
        self.top: TopLevel = TopLevel(None, -1, READY)  # Stands for all of their statements.


class JoinedUnit:
    __slots__ = ("load", "name", "sites", "summaries")

    def __init__(self, load: Load, name: str, summaries: dict[Any, bytes], sites: Any) -> None:
        self.load = load
        self.name = name
        self.summaries = summaries
        self.sites: dict[str, list[tuple[str, int, str]]] = sites


class SessionLibrary(SummaryReader):
    """`exports` has the unit, and the number there, of each typed variable of an interface."""

    __slots__ = ("exports", "foreign", "joined", "reading", "sites")

    def __init__(self, basis: Library, exports: dict[int, tuple[JoinedUnit, int]]) -> None:
        SummaryReader.__init__(self, basis)
        self.exports = exports
        self.joined: dict[Load, dict[Any, Var]] = {}  # By place.
        self.foreign: dict[TopLevel, tuple[JoinedUnit, str]] = {}
        # Of the summary that is being read:
        self.reading: Load = Load()
        self.sites: list[tuple[str, int, str]] = []

    def lookup(self, serial: int) -> Atom:
        if serial not in self.exports:
            return Library.lookup(self, serial)
        unit: JoinedUnit = self.exports[serial][0]
        self.reading = unit.load
        return self._atom(marshal.loads(unit.summaries[self.exports[serial][1]]))

    def load(self, top: TopLevel) -> None:
        if top not in self.foreign:
            Library.load(self, top)
            return
        unit: JoinedUnit = self.foreign[top][0]
        key: str = self.foreign[top][1]
        self.reading, self.sites = unit.load, unit.sites.get(key, [])
        var: Var = self.joined[unit.load][unit.name, key]
        self.read_summary(var, marshal.loads(unit.summaries[key]))

    def owner(self, top: TopLevel) -> TopLevel:
        """The statement itself, or what stands for its load."""
        if top not in self.foreign:
            return top
        unit: JoinedUnit = self.foreign[top][0]
        return unit.load.top

    def forget(self, load: Load) -> list[Var]:
        """No later input can name it. Gives the variables that earlier ones have."""
        for serial in [serial for serial, at in self.exports.items() if at[0].load is load]:
            del self.exports[serial]
        variables: list[Var] = list(self.joined.pop(load, {}).values())
        for var in variables:
            assert var.top is not None
            del self.foreign[var.top]
        return variables

    def _atom(self, code: Any) -> Atom:
        if not (isinstance(code, tuple) and isinstance(code[0], str)):
            return Library._atom(self, code)
        unit: JoinedUnit = self.reading.units[code[0]]
        known = self.joined.setdefault(unit.load, {})
        var = known.get(code)
        if var is None:
            var = known[code] = foreign_variable()
            assert var.top is not None
            self.foreign[var.top] = (unit, code[1])
        return var

    def _site(self, code: Any) -> Site:
        if isinstance(code, int):
            code = self.sites[code]
        if len(code) == 3:
            code = place_of(code, self.reading)
        return Library._site(self, code)


def place_of(site: Any, load: Load) -> Any:
    """The file, offset and function of a site, which may be one of a summary's."""
    while "\0" in site[0]:
        name, key = site[0].split("\0")
        unit: JoinedUnit = load.units[name]
        site, load = unit.sites[key][site[1]], unit.load
    return site


class SessionCompiler(Compiler):
    __slots__ = ("library",)

    def __init__(self, library: SessionLibrary) -> None:
        Compiler.__init__(self, library)
        self.library = library

    def _link(self, linker: Linker) -> list[TopLevel]:
        tops = Compiler._link(self, linker)
        for var in linker.globals:
            top = var.top
            assert top is not None
            if top in self.library.foreign and not (
                var in self.symbols.globals or var in self.symbols.codes
            ):
                if top.state == STORED:
                    self.optimiser.prepare(top)
                unit: JoinedUnit = self.library.foreign[top][0]
                shared = shared_symbol((unit.name, self.library.foreign[top][1]))
                import_variable(self.symbols, var, unit.load.symbols[shared])
        return tops
