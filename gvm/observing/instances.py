"""What is known before a program runs of its functions, and of the types that they are used at."""

from __future__ import annotations

from dataclasses import dataclass, field

from gvm.frontend import typed
from gvm.frontend.statics.bindings import Bindings, Functor
from gvm.frontend.statics.types import GENERIC, Type, TypeName, Variable, parts, resolve


@dataclass(eq=False)
class Group:
    """Functions that are declared together, and the type variables that they quantify."""

    variables: list[Type]
    is_finished: bool = False
    # For the debugger: may a call of one end in a tail call of an unknown function?
    is_open: bool = False
    if_open: list[tuple[typed.Deferred, typed.Expr]] = field(default_factory=list)


@dataclass(eq=False)
class Function:
    variable: typed.Variable
    type: Type
    rules: list[typed.Rule]  # Their patterns as they were written, and no bodies.
    group: Group
    path: str  # As in `Stack.push`.
    worker: typed.Variable | None = None  # Takes the extra arguments, and then the function's own.

    def is_named(self, name: str) -> bool:
        """`push` stands for `Stack.push` too."""
        return f".{self.path}".endswith(f".{name}")


@dataclass(eq=False)
class FunctorBody:
    number: int
    result: Meaning = None


@dataclass(eq=False)
class Generated:
    """A part of a functor's result. The variables of the functor's body are out of scope."""

    meaning: Meaning


Meaning = Function | FunctorBody | Generated | list["Meaning"] | None


@dataclass(eq=False)
class Binder:
    """A declaration around the present code that leaves types open. `token` says what they are."""

    variables: list[Type]
    token: typed.Variable | None
    group: Group | None = None
    functor: FunctorBody | None = None


@dataclass(eq=False)
class Instance:
    """One use of a polymorphic function or of a functor. Its types may mention the `parents`'."""

    parents: list[Binder]
    types: dict[Type, Type]  # For each variable of the function's group that the use settles.
    application: tuple[Functor, Bindings] | None = None
    functor: FunctorBody | None = None


def generic_variables(subjects: list[Type]) -> list[Type]:
    found: dict[Type, None] = {}
    seen: set[Type] = set()
    pending = subjects[::-1]
    while pending:
        part = resolve(pending.pop())
        if part not in seen:
            seen.add(part)
            if isinstance(part, Variable) and part.level == GENERIC:
                found[part] = None
            pending += reversed(parts(part))
    return list(found)


def matched(scheme: Type, instance: Type, variables: list[Type]) -> dict[Type, Type]:
    """What each of the variables stands for in the instance, unless a signature hides that."""
    found: dict[Type, Type] = {}
    seen: set[tuple[Type, Type]] = set()
    pending = [(scheme, instance)]
    while pending:
        general, special = map(resolve, pending.pop())
        if general in variables:
            found[general] = special
        elif (general, special) not in seen and _are_alike(general.head, special.head):
            seen.add((general, special))
            pending += zip(general.arguments, special.arguments, strict=True)
    return found


def _are_alike(first: TypeName, second: TypeName) -> bool:
    """An application of a functor copies its datatypes, which keep their parameters."""
    return first is second or bool(first.cases and first.parameters is second.parameters)
