"""ML structures, and what a file binds, as Python objects with attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gvm.frontend.statics import bindings
from gvm.frontend.statics.bindings import NO_ACCESS, STRUCTURE, VALUE, Bindings, Value

# Compiles the code that finds the value at a path, and gives the function that runs it.
Fetch = Callable[[Value, tuple[str, ...]], Callable[[], Any]]


class Structure:
    """Values, constructors and substructures are attributes, and items too: `lib["@"]`."""

    def __init__(
        self, name: str, structure: bindings.Structure, fetch: Fetch, path: tuple[str, ...] = ()
    ) -> None:
        # No ML name starts with an underscore.
        self._name = name
        self._structure = structure
        self._fetch = fetch
        self._path = path
        self._getters: dict[str, Callable[[], Any]] = {}

    @classmethod
    def _of_unit(cls, name: str, bound: Bindings, fetch: Fetch) -> Structure:
        return cls(name, bindings.Structure(bound, NO_ACCESS), fetch)

    def __getitem__(self, name: str) -> Any:
        return self._getter(name)()

    def _getter(self, name: str) -> Callable[[], Any]:
        """A structure wins over a value of the same name."""
        if name not in self._getters:
            if (inner := self._structure.structure(name)) is not None:
                found = Structure(f"{self._name}.{name}", inner, self._fetch, (*self._path, name))
                self._getters[name] = lambda: found
            elif (value := self._structure.value(name)) is not None:
                self._getters[name] = self._fetch(value, (*self._path, name))
            else:
                raise KeyError(name)
        return self._getters[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self:
            raise AttributeError(f"{self.__dict__.get('_name')} has no value or structure {name!r}")
        member = self[name]
        if callable(member) or isinstance(member, Structure):  # A list might be changed.
            self.__dict__[name] = member
        return member

    def __contains__(self, name: object) -> bool:
        tables = self._structure.bindings.tables
        return name in tables[VALUE] or name in tables[STRUCTURE]

    def __dir__(self) -> list[str]:
        tables = self._structure.bindings.tables
        return sorted({*tables[VALUE], *tables[STRUCTURE]})

    def __repr__(self) -> str:
        return f"<ML structure {self._name}>"
