"""Pickles named functions, constructors and exception classes, as Python does its own: by name.

A name is the home of a structure, which is a module or some files, and a path within it.
"""

from __future__ import annotations

import copyreg
from collections.abc import Callable, Iterator
from typing import Any
from weakref import WeakKeyDictionary

from gvm.api.structure import Fetch, Structure
from gvm.ffi.bridge import Bridge, Function
from gvm.ffi.errors import ClosedError
from gvm.ffi.exceptions import ExceptionConstructor
from gvm.ffi.handles import Constructor
from gvm.frontend.statics import bindings

Home = str | tuple[str, ...]  # The name of a module, or the real paths of files.
Path = tuple[str, ...]
Finder = Callable[[Any, Path], Any]  # Is given a home, in the process that unpickles.

# All the structures of one load share its `Fetch`, and so keep its entry alive.
_loaded: WeakKeyDictionary[Fetch, tuple[Home, Bridge, bindings.Structure]] = WeakKeyDictionary()
_finders: dict[Home, Finder] = {}


def register(home: Home, machine: Bridge, top: Structure, finder: Finder | None = None) -> None:
    _loaded[top._fetch] = home, machine, top._structure
    if finder is not None:
        _finders[home] = finder


def find(home: Home, path: Path) -> Any:
    """In the latest open session that has loaded `home`."""
    from pickle import UnpicklingError

    for fetch, (known, _, top) in reversed(list(_loaded.items())):
        try:
            if known == home:
                return _member(fetch, top, path)
        except (ClosedError, KeyError):
            continue
    place = home if isinstance(home, str) else ", ".join(home)
    raise UnpicklingError(f"this process has not loaded {'.'.join(path)} from {place}")


def _member(fetch: Fetch, top: bindings.Structure, path: Path) -> Any:
    member = Structure("", top, fetch)
    for name in path:
        member = member[name]
    return member


def _namesakes(machine: object, name: str) -> Iterator[tuple[Home, Path, Any]]:
    for fetch, (home, owner, top) in reversed(list(_loaded.items())):
        pending: list[tuple[Path, bindings.Bindings]] = [((), top.bindings)] * (owner is machine)
        seen = set()
        for path, bound in pending:  # It grows as we go.
            if name in bound.values and name not in bound.structures:
                yield home, (*path, name), _member(fetch, top, (*path, name))
            for inner, structure in bound.structures.items():
                if structure.bindings not in seen:
                    seen.add(structure.bindings)
                    pending.append(((*path, inner), structure.bindings))


def _reduce(member: Any) -> tuple[Any, tuple[Home, Path]]:
    if "_place" not in member.__dict__:
        member._place = _place_of(member)
    return _finders.get(member._place[0], find), member._place


def _place_of(member: Any) -> tuple[Home, Path]:
    if isinstance(member, Constructor):
        machine: Any = member._owner
    else:
        machine = (member if isinstance(member, Function) else member._identity)._machine
    found = list(_namesakes(machine, getattr(member, "__name__", "")))
    places = [(home, path) for home, path, other in found if other is member]
    if isinstance(member, Function):
        places = [
            (home, path)
            for home, path, other in found
            if isinstance(other, Function) and other.__qualname__ == member.__qualname__
            if machine.is_same(member, other)
        ]
    elif isinstance(member, Constructor) and not places:  # It came in an exception's argument.
        places = [
            (home, path)
            for home, path, other in found
            if isinstance(other, Constructor) and other._siblings == member._siblings
        ]
    if not places:
        raise TypeError(f"{member!r} is no member of a loaded file, so cannot be pickled")
    return places[0]


for _kind in (Function, Constructor, ExceptionConstructor):
    copyreg.pickle(_kind, _reduce)
