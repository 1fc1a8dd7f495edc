"""Keeps the top-level definitions of a program and of the runtime, and picks those that are used.

In a runtime file, each definition starts at the left margin and defines one name.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from gvm.backends.scripting.expressions import Expression, names_in

_RUNTIME = Path(__file__).with_name("runtime")
_DEFINITION = re.compile(r"(?:function|const|let|class) (\w+)|(\w+) = ")


class Definitions:
    def __init__(self, files: list[str], adapt: Callable[[str], str]) -> None:
        """A later file's definitions replace an earlier one's. `adapt` rewrites those in use."""
        self._adapt = adapt
        self._runtime: dict[str, str] = {}
        self._known: dict[str, Expression] = {}
        self._raising: dict[str, bool] = {}
        self.hot: set[str] = set()  # Those that may loop or recurse.
        for file in files:
            name = ""
            for line in (_RUNTIME / file).read_text("ascii").splitlines():
                start = _DEFINITION.match(line)
                if start:
                    name = start[1] or start[2]
                    self._runtime[name] = line
                elif line and not line.lstrip().startswith(("--", "//")):
                    self._runtime[name] += "\n" + line.lstrip()
                    self.hot.update([name] if "while " in line else [])

    def __contains__(self, name: str) -> bool:
        return name in self._known or name in self._runtime

    def __setitem__(self, name: str, definition: Expression) -> None:
        self._known[name] = definition

    def __getitem__(self, name: str) -> Expression:
        if name not in self._known:
            text = self._adapt(self._runtime[name])
            mentions = names_in(text)
            mentions.remove(name)
            self._known[name] = Expression(text, names=tuple(mentions))
        return self._known[name]

    def needed_by(self, names: Iterable[str]) -> list[str]:
        """Each comes after those that it needs, unless they need it too."""
        order: list[str] = []
        seen: set[str] = set()

        def visit(names: Iterable[str]) -> None:
            for name in names:
                if name not in seen and name in self:
                    seen.add(name)
                    visit(self[name].names)
                    order.append(name)

        visit(names)
        return order

    def may_raise(self, template: str) -> bool:
        if template not in self._raising:
            self._raising[template] = "thrown" in self.needed_by(names_in(template))
        return self._raising[template]
