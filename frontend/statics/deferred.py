# translate: cython, machine-int
"""A layer of an environment whose bindings are made only when they are looked up."""

from __future__ import annotations

from gvm.frontend.statics.bindings import Binding, Bindings
from gvm.frontend.statics.environment import Environment, Layer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class _DeferredLayer(Layer):
    __slots__ = ("finder", "lister")

    def __init__(
        self, finder: Callable[[int, str], Binding | None], lister: Callable[[int], list[str]]
    ) -> None:
        Layer.__init__(self, Bindings(0))
        self.finder = finder
        self.lister = lister

    def find(self, namespace: int, name: str) -> Binding | None:
        return self.finder(namespace, name)

    def names(self, namespace: int) -> list[str]:
        return self.lister(namespace)


def deferred_environment(
    find: Callable[[int, str], Binding | None], names: Callable[[int], list[str]]
) -> Environment:
    return Environment([_DeferredLayer(find, names)])
