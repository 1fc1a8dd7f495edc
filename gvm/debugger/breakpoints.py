"""Finds the sites that a breakpoint means, and compiles its condition for each."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from gvm.debugger.program import Program
from gvm.debugger.sites import Site
from gvm.ffi.host import Handle
from gvm.frontend.diagnostics import UNBOUND, StaticError, error, quoted
from gvm.frontend.statics import builtin
from gvm.frontend.statics.printing import format_type
from gvm.frontend.statics.types import resolve
from gvm.observing.actual_types import UNKNOWN, Token
from gvm.sandbox.policy import real_path


@dataclass(eq=False)
class Breakpoint:
    """At a `function`, or else at a `line` of a `file`. It outlasts a run."""

    number: int
    function: str = ""
    file: str = ""
    line: int = 0
    condition: str = ""
    # With the condition's code, unless that depends on the types in each frame.
    sites: dict[Site, Handle | None] = field(default_factory=dict)

    @property
    def first_site(self) -> Site:
        return min(self.sites, key=lambda site: site.number)

    def place(self, program: Program) -> None:
        """It passes over the sites where the condition has no meaning. Raises StaticError."""
        self.sites = {}
        failures = []
        for site in self._entries(program) if self.function else self._on_line(program):
            try:
                self.sites[site] = self._test(program, site)
            except StaticError as failure:
                failures.append(failure)
        if not self.sites:
            raise min(failures, key=lambda failure: failure.diagnostic.topic == UNBOUND)

    def _entries(self, program: Program) -> list[Site]:
        name, sites = self.function, program.sites.values()
        found = [site for site in sites if site.entry_of and site.entry_of.is_named(name)]
        if not found and "." in name and (member := program.member(name)):
            found = [site for site in sites if site.entry_of is member]
        if not found:
            raise error(None, f"the files declare no function named {quoted(name)}")
        return found

    def _on_line(self, program: Program) -> list[Site]:
        """Or on the next one that has any."""
        file = _file_named(self.file, program)
        sites = [site for site in program.sites.values() if site.can_break and site.file == file]
        line = min((site.line for site in sites if site.line >= self.line), default=None)
        if line is None:
            raise error(None, f"nothing runs at or after line {self.line} of {file}")
        return [site for site in sites if site.line == line]

    def _test(self, program: Program, site: Site) -> Handle | None:
        if not self.condition:
            return None
        try:
            return compile_condition(program, self.condition, site, (UNKNOWN,) * len(site.binders))
        except StaticError as failure:
            program.parse(self.condition)
            may_depend = any(binder.token for binder in site.binders)
            if not may_depend or failure.diagnostic.topic == UNBOUND:
                raise
            return None


def compile_condition(program: Program, text: str, site: Site, tokens: tuple[Token, ...]) -> Handle:
    function, type = program.compile(text, site, tokens)
    if resolve(type).head is not builtin.BOOL.head:
        raise error(None, f"a condition must be a `bool`\nfound: {format_type(type)}")
    return function


def _file_named(name: str, program: Program) -> str:
    """By its path, or by the end of that."""
    files, path = program.files, real_path(name)
    found = [file for file in files if file == name or os.path.realpath(file) == path]
    found = found or [file for file in files if os.path.realpath(file).endswith(os.sep + name)]
    if not found:
        raise error(None, f"the program runs no code from {name}")
    if len(found) > 1:
        raise error(None, f"{name} could be {' or '.join(found)}")
    return found[0]
