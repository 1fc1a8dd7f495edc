"""Which calls a reduction starts at, steps over and opens."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from gvm.frontend import typed
from gvm.frontend.typed_trees import nodes_within


@dataclass
class Wishes:
    """As the options give them, by name."""

    start: str = ""
    ordinal: int = 1  # Of the call to start at.
    over: list[str] = field(default_factory=list)
    only: list[str] = field(default_factory=list)
    opened: list[str] = field(default_factory=list)


@dataclass
class Focus:
    starts: set[typed.Fn] = field(default_factory=set)
    skipped: set[typed.Fn] = field(default_factory=set)  # A call of one is a single step.
    # How the Basis names each opened function, and a declaration to take in its place.
    opened: list[tuple[typed.Expr, typed.Rec]] = field(default_factory=list)


class Functions:
    """All that some declarations name, with `fun` or `val f = fn`."""

    def __init__(self, declarations: list[typed.Declaration]) -> None:
        self._paths = dict(_declared(declarations, ""))

    def named(self, name: str) -> set[typed.Fn]:
        """`push` stands for `Stack.push` too."""
        return {code for code, path in self._paths.items() if f".{path}".endswith(f".{name}")}

    def outside(self, wanted: set[typed.Fn]) -> set[typed.Fn]:
        """Those that are neither among the `wanted`, nor local to one."""
        return self._paths.keys() - set(nodes_within(list(wanted)))


def _declared(root: object, prefix: str) -> Iterator[tuple[typed.Fn, str]]:
    """A function in a structure comes once more for that, with a longer path."""
    modules = []
    for node in nodes_within(root):
        if isinstance(node, typed.Rec):
            for variable, code in zip(node.variables, node.functions, strict=True):
                yield code, prefix + variable.name
        elif isinstance(node, typed.Val) and isinstance(node.pattern, typed.Bind):
            name = node.pattern.variable.name
            if isinstance(node.value, typed.Fn):
                yield node.value, prefix + name
            elif isinstance(node.value, (typed.ModuleLet, typed.Functor)) and name != "structure":
                modules.append((node.value, f"{prefix}{name}."))
    seen: set[object] = set()
    for module, path in modules:  # Each comes before those inside it.
        if module not in seen:
            seen.update(nodes_within(module))
            yield from _declared(module, path)
