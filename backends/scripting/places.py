"""Where in the user's text an exception is raised, for the report if nothing handles it.

A place is "N:LINE:COLUMN", where N counts the files. A raise stores its place in `raised_at`. One
in the Basis has none, and then the user's call of the Basis supplies its own.
"""

from __future__ import annotations

from gvm.backends.scripting.walking import bodies_of, lets_of
from gvm.backends.sites import user_span
from gvm.frontend.source import Sources
from gvm.ir.nodes import Function, Raise, Site


class RaiseSites:
    """Numbers the files that places name, and knows which functions need their caller's place."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.files: dict[str, int] = {}  # In the order of their numbers.
        self._is_basis: dict[Function, bool] = {}

    def of(self, site: Site | None) -> str:
        """The innermost place that is the user's, or ""."""
        span = user_span(self._sources, site)
        if span is None:
            return ""
        number = self.files.setdefault(span.source.name, len(self.files))
        line, column = span.source.position(span.start)
        return f"{number}:{line}:{column}"

    def is_basis(self, function: Function) -> bool:
        """Does it raise or call from anywhere that has no place?"""
        if function not in self._is_basis:
            bodies = bodies_of(function.body)
            sites = [let.site for body in bodies for let in lets_of(body)]
            sites += [body.exit.site for body in bodies if isinstance(body.exit, Raise)]
            self._is_basis[function] = any(site and not self.of(site) for site in sites)
        return self._is_basis[function]
