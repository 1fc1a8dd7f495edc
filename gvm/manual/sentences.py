"""A sentence for each member of the Basis and the libraries, from the `.txt` files in this folder.

A section starts with the modules that it is for, and perhaps a sentence on those. Each line after
that is one member, or several that are joined by commas:

    # Vector *Vector VECTOR MONO_VECTOR = Immutable sequences, indexed from 0.
    length The number of items.
    type vector The type of the sequence.

A module may have many sections; the first that has a member counts, and one that names the module
outright comes before one with a pattern. After its own, `A.B` has the sections of `B`. The top
level is `.`.
"""

from __future__ import annotations

import os
from fnmatch import fnmatchcase
from functools import cache

from gvm.frontend.statics.bindings import STRUCTURE, TYPE

FOLDER = os.path.dirname(__file__)
TOP_LEVEL = "."

_ITSELF = ""  # The key of a section's sentence on its modules.

Section = dict[str, str]


@cache
def sections() -> list[tuple[list[str], Section]]:
    found: list[tuple[list[str], Section]] = []
    for name in sorted(os.listdir(FOLDER)):
        if name.endswith(".txt"):
            with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
                for line in filter(None, file.read().splitlines()):
                    _add_line(found, line)
    return found


def _add_line(found: list[tuple[list[str], Section]], line: str) -> None:
    if line.startswith("# "):
        modules, _, text = line[2:].partition(" = ")
        found.append((modules.split(), {_ITSELF: text} if text else {}))
        return
    prefix = "type " if line.startswith("type ") else ""
    names, _, text = line.removeprefix(prefix).partition(" ")
    found[-1][1].update({prefix + name: text for name in names.split(",")})


@cache
def _index() -> tuple[dict[str, list[Section]], list[tuple[str, Section]]]:
    named: dict[str, list[Section]] = {}
    patterns = []
    for modules, section in sections():
        for module in modules:
            if "*" in module or "[" in module:
                patterns.append((module, section))
            else:
                named.setdefault(module, []).append(section)
    return named, patterns


@cache
def _sections_of(path: tuple[str, ...]) -> list[Section]:
    named, patterns = _index()
    found: list[Section] = []
    for name in [".".join(path[start:]) for start in range(len(path))] or [TOP_LEVEL]:
        found += named.get(name, [])
        for pattern, section in patterns:
            if name.count(".") == pattern.count(".") and fnmatchcase(name, pattern):
                found.append(section)
    return found


def sentence(namespace: int, path: tuple[str, ...], name: str) -> str:
    """For `name` in the module `path`; empty if there is none."""
    if namespace >= STRUCTURE:
        path, name = (*path, name), _ITSELF
    key = f"type {name}" if namespace == TYPE else name
    return next((section[key] for section in _sections_of(path) if key in section), "")
