# translate: cython, machine-int
"""Records the names that a unit looks for outside itself, and what it finds.

While each of them finds the same, elaborating the unit again would give the same result.
"""

from __future__ import annotations

from gvm.frontend.statics.bindings import NAMESPACES, Binding, Bindings
from gvm.frontend.statics.environment import Environment, Layer
from gvm.frontend.statics.interfaces import Export, Interface, Interfaces, decoded


class Lookups(Layer):
    """A view of an environment with `Export`s in it, which it decodes."""

    __slots__ = ("found", "is_repeatable", "known", "listed", "outer", "used")

    def __init__(self, outer: Environment, known: Interfaces) -> None:
        Layer.__init__(self, Bindings(0))
        self.outer = outer
        self.known = known
        # In each namespace, what identifies the binding of each name that was looked for.
        self.found: list[dict[str, object]] = [{} for _ in NAMESPACES]
        self.listed: dict[int, list[str]] = {}  # The namespaces that a warning has searched.
        self.used: dict[Interface, None] = {}
        self.is_repeatable: bool = True  # Everything came from an interface or from the Basis.

    def find(self, namespace: int, name: str) -> Binding | None:
        return decoded(self.note(namespace, name))

    def names(self, namespace: int) -> list[str]:
        names = self.listed[namespace] = self.outer.names(namespace)
        return names

    def note(self, namespace: int, name: str) -> Binding | None:
        binding: Binding | None = self.outer.find(namespace, name)
        mark: object = None
        if isinstance(binding, Export):
            mark = (binding.interface.digest, binding.number)
            self.used[binding.interface] = None
        elif binding is not None:
            mark = self.known.basis.places.get(binding)
            self.is_repeatable = self.is_repeatable and mark is not None
        self.found[namespace][name] = mark
        return binding

    def questions(self) -> tuple[list[str], list[int]]:
        """No name has a newline, and one string is quick to load."""
        return ["\n".join(table) for table in self.found], list(self.listed)

    def ask(self, questions: tuple[list[str], list[int]]) -> None:
        for namespace, names in enumerate(questions[0]):
            for name in names.split("\n") if names else []:
                self.note(namespace, name)
        for namespace in questions[1]:
            self.names(namespace)


def fully_decoded(environment: Environment) -> Environment:
    """For those who list its bindings, as the hints of an error do."""
    layers: list[Layer] = []
    for layer in environment.layers:
        if layer.size:
            bindings = Bindings(0)
            for namespace, table in enumerate(layer.bindings.tables):
                for name, binding in table.items():
                    bindings.tables[namespace][name] = decoded(binding)
            layers.append(Layer(bindings))
        else:
            layers.append(_DecodingLayer(layer))
    return Environment(layers)


def decoding(environment: Environment) -> Environment:
    """The same, but each binding is decoded only when it is looked up."""
    return Environment([_DecodingLayer(layer) for layer in environment.layers])


class _DecodingLayer(Layer):
    __slots__ = ("inner",)

    def __init__(self, inner: Layer) -> None:
        Layer.__init__(self, Bindings(0))
        self.inner = inner

    def find(self, namespace: int, name: str) -> Binding | None:
        return decoded(self.inner.find(namespace, name))

    def names(self, namespace: int) -> list[str]:
        return self.inner.names(namespace)
