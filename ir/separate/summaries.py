# translate: cython
"""Summaries: what one unit's optimiser may know of another unit's top-level variables.

A variable is known by its unit and a key, as in ("list.sml#0", "map 0"). Its summary has a *head*,
which is enough to call or read it, and its statement if that is of any use to the optimiser. A unit
that copied the statement depends on all of it; any other depends only on the head.

An edit moves the code after it, so a statement names its places in the source only by number. The
copy has sites whose file is `site_file(unit, key)` and whose offset is that number, and whoever
shows a trace looks them up in the owner's latest table.
"""

from __future__ import annotations

from gvm.ir.library import Encoder, Library
from gvm.ir.nodes import (
    APPLY,
    CALL,
    READY,
    STORED,
    Atom,
    Function,
    Functions,
    InlinedSite,
    Let,
    Site,
    TopLevel,
    Var,
    new_body,
    new_join,
)
from gvm.ir.optimise.inlining import may_be_copied

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FOREIGN = -1  # The order of another unit's statements.


def site_file(unit: str, key: str) -> str:
    """No real file's name has a zero in it."""
    return f"{unit}\0{key}"


def head_of(var: Var) -> object:
    """All that the code for a call or a read may rely on."""
    function = var.function
    if function is None:
        return (var.name, var.representation, None)
    representations = [param.representation for param in function.params]
    facts = (representations, function.spread, function.returns, function.makes_calls)
    return (var.name, var.representation, facts)


class SummaryEncoder(Encoder):
    __slots__ = ("mentioned", "sites")

    def __init__(self, places: dict[Var, Any]) -> None:
        Encoder.__init__(self, places)
        self.sites: dict[tuple[str, int, str], int] = {}
        self.mentioned: list[Any] = []  # The places of top-level variables.

    def atom(self, atom: Atom) -> object:
        code = Encoder.atom(self, atom)
        if isinstance(code, tuple):
            self.mentioned.append(code)
        return code

    def summary(self, var: Var, top: TopLevel) -> object:
        statement = top.statement
        if isinstance(statement, Let):
            is_useful = statement.op != CALL and statement.op != APPLY
        else:
            assert isinstance(statement, Functions)
            functions = statement.functions
            is_useful = top.state != READY or (len(functions) == 1 and may_be_copied(functions[0]))
        return (head_of(var), self.top_level(top) if is_useful else None)

    def _function(self, f: Function) -> object:
        """Its origin marks it as the user's code, which must poll."""
        return (Encoder._function(self, f), self._site(f.origin))

    def _site(self, site: Site | None) -> object:
        if site is None or isinstance(site, InlinedSite):
            return Encoder._site(self, site)
        return self.sites.setdefault((site.file, site.offset, site.function), len(self.sites))


class SummaryReader(Library):
    """The Basis, and a way to read the summaries of other units."""

    __slots__ = ("is_summary",)

    def __init__(self, basis: Library) -> None:
        Library.__init__(self, memoryview(b""))
        self.data, self.table = basis.data, basis.table
        self.starts, self.reentering = basis.starts, basis.reentering
        self.is_summary: bool = False  # Of the statement that is being read.

    def read_summary(self, var: Var, summary: Any) -> None:
        head, code = summary
        top = var.top
        assert top is not None
        if code is None:
            _declare(var, head)
            top.statement, top.state = Functions([]), READY
        else:
            self.is_summary = True
            try:
                self.define(top, code)
            finally:
                self.is_summary = False

    def _function(self, code: Any) -> Function:
        if not self.is_summary:
            return Library._function(self, code)
        function = Library._function(self, code[0])
        function.origin = None if code[1] is None else self._site(code[1])
        return function


class Imports(SummaryReader):
    """The Basis and the earlier units, as one unit sees them. None of their code is linked here.

    `ask` gives a unit's summary for a key, or its atom for the number of a typed variable.
    `variable_of` gives the unit and that number for a negative serial.
    """

    __slots__ = ("ask", "foreign", "places", "site_file", "variable_of", "was_read")

    def __init__(
        self,
        basis: Library,
        ask: Callable[[str, Any], Any],
        variable_of: Callable[[int], tuple[str, int]],
    ) -> None:
        SummaryReader.__init__(self, basis)
        self.ask = ask
        self.variable_of = variable_of
        self.places: dict[Var, Any] = {}  # How summaries refer to each top-level variable.
        self.foreign: dict[TopLevel, Var] = {}
        # Each question that was asked, with the function if only its head may have mattered.
        self.was_read: dict[tuple[str, Any], Function | None] = {}
        self.site_file: str = ""  # For the summary that is being read.

    def lookup(self, serial: int) -> Atom:
        if serial >= 0:
            return Library.lookup(self, serial)
        unit, number = self.variable_of(serial)
        self.was_read[unit, number] = None
        return self._atom(self.ask(unit, number))

    def load(self, top: TopLevel) -> None:
        var = self.foreign.get(top)
        if var is None:
            Library.load(self, top)
            return
        unit, key = self.places[var]
        summary = self.ask(unit, key)
        self.site_file = site_file(unit, key)
        self.read_summary(var, summary)
        self.was_read[unit, key] = var.function if top.state == READY else None

    def _atom(self, code: Any) -> Atom:
        if not isinstance(code, tuple):
            return Library._atom(self, code)
        var = self.variables.get(code)
        if var is None:
            if isinstance(code[0], int):
                Library._atom(self, code)
                var = self.variables[code]
            else:
                var = self.variables[code] = foreign_variable()
                assert var.top is not None
                self.foreign[var.top] = var
            assert var.top is not None
            var.top.is_linked = True
            self.places[var] = code
        return var

    def _site(self, code: Any) -> Site:
        if isinstance(code, int):
            return Site(self.site_file, code, "", 0)
        return Library._site(self, code)


def foreign_variable() -> Var:
    """It stands for another unit's, whose summary has yet to be read."""
    var = Var("")
    var.top = TopLevel(None, _FOREIGN, STORED)
    var.top.is_linked = True
    return var


def _declare(var: Var, head: Any) -> None:
    """A new `Function` counts as large and recursive, so it will only be called."""
    var.name, var.representation, convention = head
    if convention is not None:
        representations, spread, returns, makes_calls = convention
        params = [Var("") for _ in representations]
        for index, param in enumerate(params):
            param.representation = representations[index]
        function = var.function = Function(var, params, spread, new_join([]), new_body())
        function.returns, function.makes_calls, function.is_simplified = returns, makes_calls, True
