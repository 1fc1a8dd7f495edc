# translate: cython, machine-int
"""Immutable environments, which pass from one unit to the next."""

from __future__ import annotations

from gvm.frontend.statics.bindings import (
    FUNCTOR,
    FUNCTOR_SIGNATURE,
    SIGNATURE,
    STRUCTURE,
    TYPE,
    VALUE,
    Binding,
    Bindings,
)

__all__ = [
    "EMPTY",
    "FUNCTOR",
    "FUNCTOR_SIGNATURE",
    "SIGNATURE",
    "STRUCTURE",
    "TYPE",
    "VALUE",
    "Environment",
    "Layer",
]


class Layer:
    """Bindings that never change. A subclass that loads them on demand has the `size` 0."""

    __slots__ = ("bindings", "size")

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self.size: int = bindings.size()

    def find(self, namespace: int, name: str) -> Binding | None:
        found: Binding | None = self.bindings.tables[namespace].get(name)
        return found

    def names(self, namespace: int) -> list[str]:
        return list(self.bindings.tables[namespace])


class Environment:
    """Layers, newest first. Those of like size are merged, so there are logarithmically few."""

    __slots__ = ("layers",)

    def __init__(self, layers: list[Layer]) -> None:
        self.layers = layers

    def find(self, namespace: int, name: str) -> Binding | None:
        for layer in self.layers:
            found = layer.find(namespace, name)
            if found is not None:
                return found
        return None

    def names(self, namespace: int) -> list[str]:
        return [name for layer in self.layers for name in layer.names(namespace)]

    def extend(self, newer: Environment) -> Environment:
        if not (self.layers and newer.layers):
            return self if self.layers else newer
        layers: list[Layer] = []
        for layer in reversed(dict.fromkeys(newer.layers + self.layers)):
            while layers and 0 < layers[0].size <= 2 * layer.size:
                layer = Layer(_merged([layer, layers.pop(0)]))
            layers.insert(0, layer)
        return Environment(layers)

    def renamed(self, namespace: int, old: str, new: str) -> Environment | None:
        """Binds only `new`, to what `old` means here."""
        found = self.find(namespace, old)
        if found is None:
            return None
        bindings = Bindings(0)
        bindings.tables[namespace][new] = found
        return environment_of(bindings)

    def flattened(self) -> Bindings:
        """All that is bound, apart from the saved Basis."""
        return _merged(self.layers)


def environment_of(bindings: Bindings) -> Environment:
    return Environment([Layer(bindings)] if bindings.size() else [])


def _merged(layers: list[Layer]) -> Bindings:
    merged = Bindings(0)
    for layer in reversed(layers):
        for namespace, table in enumerate(layer.bindings.tables):
            merged.tables[namespace].update(table)
    return merged


EMPTY = Environment([])
