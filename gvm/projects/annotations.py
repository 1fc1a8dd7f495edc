"""The annotations of ML Basis files, such as `"nonexhaustiveMatch error"`."""

from __future__ import annotations

from gvm.frontend.diagnostics import error
from gvm.projects.steps import SUCCESSOR_ML
from gvm.projects.words import Word

_REPORTS = ("warn", "ignore", "error")
_KINDS = ("Match", "Bind", "Raise")
# Those that gvm obeys, with their possible arguments.
_ARGUMENTS = {
    **{f"nonexhaustive{kind}": _REPORTS for kind in _KINDS},
    **{f"nonexhaustiveExn{kind}": ("default", "ignore") for kind in _KINDS},
    **{f"redundant{kind}": _REPORTS for kind in _KINDS},
    "sequenceNonUnit": _REPORTS,
}
# With these, a text has Successor ML's comments and numbers even where it is valid SML '97.
_SUCCESSOR_TOKENS = (
    SUCCESSOR_ML,
    "allowLineComments",
    "allowExtendedConsts",
    "allowExtendedNumConsts",
)


def parse_annotation(word: Word) -> dict[str, str]:
    """Its argument by its name; or nothing, for one that is meant for another compiler."""
    name, *arguments = word.content().decode("latin-1").split() or [""]
    if name in _SUCCESSOR_TOKENS and arguments in (["true"], ["false"]):
        return {SUCCESSOR_ML: arguments[0]}
    if name not in _ARGUMENTS:
        return {}
    if len(arguments) != 1 or arguments[0] not in _ARGUMENTS[name]:
        *others, last = [f"`{each}`" for each in _ARGUMENTS[name]]
        raise error(word.span, f"`{name}` takes {', '.join(others)} or {last}")
    return {name: arguments[0]}
