"""The names in scope, for completion."""

from __future__ import annotations

from gvm.frontend.statics.bindings import NAMESPACES, STRUCTURE, Binding, Structure, Value
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.statics.printing import format_type
from gvm.frontend.syntax import tokens


def completions(environment: Environment, word: str) -> dict[str, str]:
    """What could replace the last part of a name such as `List.fo`, each with its type or kind."""
    *path, prefix = word.split(".")
    for name in path:
        structure = environment.find(STRUCTURE, name)
        if not isinstance(structure, Structure):
            return {}
        environment = environment_of(structure.bindings)
    keywords = [] if path or not prefix else [each for each in tokens.RESERVED if each.isalpha()]
    found = {each: "keyword" for each in keywords if each.startswith(prefix)}
    for namespace in reversed(range(len(NAMESPACES))):
        for name in environment.names(namespace):
            if name.startswith(prefix):
                found[name] = _summary(namespace, environment, name)
    return dict(sorted(found.items()))


def _summary(namespace: int, environment: Environment, name: str) -> str:
    binding: Binding | None = None if namespace else environment.find(namespace, name)
    return format_type(binding.type) if isinstance(binding, Value) else NAMESPACES[namespace]
