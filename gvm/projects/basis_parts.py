"""The files under `$(SML_LIB)/basis/` that stand for the Basis, or for a part of it.

A part matters where it is named after a program's own declarations: it must shadow only what
MLton's file of that name would.
"""

from __future__ import annotations

from gvm.frontend.statics import bindings
from gvm.frontend.statics.bindings import SIGNATURE, STRUCTURE, TYPE, VALUE, Bindings, Value
from gvm.frontend.statics.environment import Environment, environment_of

WHOLE = ("basis", "basis-1997", "basis-2002", "basis-2002-strict")
WITH_FIXITIES = ("pervasive", "infixes")
_WITH_TYPES = ("pervasive", "pervasive-types")
# The kinds of top-level value in each part.
_VALUES = {
    "pervasive-types": [bindings.CONSTRUCTOR, bindings.REFERENCE],
    "pervasive-exns": [bindings.EXCEPTION],
    "pervasive-vals": [bindings.VARIABLE],
    "overloads": [bindings.OVERLOADED],
    "equal": [bindings.EQUALITY],
}
_VALUES["pervasive"] = [status for each in _VALUES.values() for status in each]
# How the names of the structures and signatures in each part begin.
_MODULES = {
    "mlton": ("MLton", "MLTON"),
    "sml-nj": ("SMLofNJ", "SML_OF_NJ"),
    "unsafe": ("Unsafe", "UNSAFE"),
}
PARTS = (*_VALUES, *_MODULES, "infixes", "basis-none")


def select(basis: Environment, part: str) -> Environment:
    chosen = Bindings(0)

    def add(namespace: int, names: list[str]) -> None:
        chosen.tables[namespace].update({name: basis.find(namespace, name) for name in names})

    if part in _WITH_TYPES:
        add(TYPE, basis.names(TYPE))
    for name in basis.names(VALUE) if part in _VALUES else []:
        value = basis.find(VALUE, name)
        if isinstance(value, Value) and value.status in _VALUES[part]:
            add(VALUE, [name])
    for namespace in (STRUCTURE, SIGNATURE) if part in _MODULES else ():
        add(namespace, [name for name in basis.names(namespace) if name.startswith(_MODULES[part])])
    return environment_of(chosen)
