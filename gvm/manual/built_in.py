"""Tells which built-in name a binding is, even after `open`, a renaming or a functor.

Nothing is marked for this, so it costs a compilation nothing: each copy of a binding shares some
part with the original.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gvm.frontend.statics.bindings import (
    NAMESPACES,
    STRUCTURE,
    Binding,
    Bindings,
    Functor,
    Signature,
    Structure,
    TypeDefinition,
    Value,
)
from gvm.frontend.statics.environment import Environment
from gvm.manual.sentences import sentence
from gvm.projects.built_in import BuiltInLibraries

Member = tuple[int, tuple[str, ...], str, Binding]  # Its namespace, path and name.


def identity(binding: Binding) -> object:
    """The part that its copies share."""
    if isinstance(binding, Value):
        return binding.span or binding.type
    if isinstance(binding, TypeDefinition):
        head = binding.type_name()
        return binding.body if head is None else head.span or head
    if isinstance(binding, Functor):
        return binding.result
    return binding.bindings if isinstance(binding, (Structure, Signature)) else binding


def members_of(binding: Binding) -> Bindings | None:
    """Those of a functor are the members of its result."""
    if isinstance(binding, Functor):
        return binding.result.bindings
    return binding.bindings if isinstance(binding, (Structure, Signature)) else None


def with_members(
    namespace: int, path: tuple[str, ...], name: str, binding: Binding
) -> Iterator[Member]:
    yield namespace, path, name, binding
    inner = members_of(binding)
    for space, table in enumerate(inner.tables if inner else []):
        for member in table.items():
            yield from with_members(space, (*path, name), *member)


def all_members(environment: Environment) -> Iterator[Member]:
    for namespace in range(len(NAMESPACES)):
        for name in dict.fromkeys(environment.names(namespace)):
            if (binding := environment.find(namespace, name)) is not None:
                yield from with_members(namespace, (), name, binding)


class BuiltInNames:
    def __init__(self, basis: Environment, libraries: BuiltInLibraries) -> None:
        self._basis = basis
        self._libraries = libraries
        self._sentences: dict[tuple[object, str], str] = {}  # By identity and name.
        self._modules_read = -1  # Of the libraries; -1 until the Basis has been read.

    def sentence(self, namespace: int, path: Sequence[str], name: str, binding: Binding) -> str:
        """`path` is how the binding was reached. Empty if it is not built in."""
        root = self._basis.find(STRUCTURE, path[0]) if path else self._basis.find(namespace, name)
        for part in [*path[1:], name] if path else []:
            inner = members_of(root) if root else None
            space = namespace if part is name else STRUCTURE
            root = inner.tables[space].get(part) if inner else None
        if root is not None and identity(root) is identity(binding):
            return sentence(namespace, tuple(path), name)
        self.prepare()
        key = identity(binding)
        return self._sentences.get((key, "" if namespace >= STRUCTURE else name), "")

    def prepare(self) -> None:
        """Read all of the Basis, and the modules of the libraries that have been used."""
        modules = self._libraries.elaborated()
        unread = (
            [self._basis, *modules] if self._modules_read < 0 else modules[self._modules_read :]
        )
        for environment in unread:
            for namespace, path, name, binding in all_members(environment):
                key = (identity(binding), "" if namespace >= STRUCTURE else name)
                if not self._sentences.get(key):
                    self._sentences[key] = sentence(namespace, path, name)
        self._modules_read = len(modules)
