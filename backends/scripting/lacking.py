"""Replaces each primitive that a host lacks by an exception, and warns where it is used.

A host lacks whichever primitive it has neither a template nor a piece of the runtime for.
"""

from __future__ import annotations

from gvm.backends.scripting.host import Host
from gvm.backends.scripting.walking import all_functions, bodies_of, lets_of
from gvm.backends.sites import user_span
from gvm.frontend.diagnostics import WARNING, Diagnostic, Label
from gvm.frontend.source import Sources, Span
from gvm.ir.low.effects import Calls
from gvm.ir.nodes import CALL, COPY, PRIMITIVE, UNIT, Const, Function, Let, Program
from gvm.primitives import PRIMITIVES

REFUSAL = b'val it : unit = raise OSError_.SysErr ("not supported by this back end", NONE)'

_MOST_PLACES = 4  # In one warning.


def replace_lacking(
    units: list[Program], refusal: Function, host: Host, backend: str, sources: Sources
) -> list[str]:
    """Call `refusal` in their place. Gives a warning for each feature."""
    owners = {
        let: function
        for function in all_functions(units)
        for body in bodies_of(function.body)
        for let in lets_of(body)
    }
    lacking = {let.name for let in owners if let.op == PRIMITIVE}
    lacking = {name for name in lacking if not host.has(name, len(PRIMITIVES[name].parameters))}
    features: dict[str, list[Let]] = {}
    for let in owners:
        if let.op == PRIMITIVE and let.name in lacking and _keeps_rounding(let):
            let.op, let.args = COPY, [UNIT]
        elif let.op == PRIMITIVE and let.name in lacking:
            features.setdefault(PRIMITIVES[let.name].feature or let.name, []).append(let)
            let.op, let.args, let.callee = CALL, [], refusal
    warnings = []
    for feature, lets in features.items():
        spans = _uses(lets, owners, sources)[:_MOST_PLACES]
        message = f"--backend={backend} lacks {feature}, so this will raise OS.SysErr"
        others = [Label(span, "and so will this") for span in spans[1:]]
        warnings.append(Diagnostic(WARNING, spans[0] if spans else None, message, others).render())
    return warnings


def _keeps_rounding(let: Let) -> bool:
    mode = let.args[0] if let.name == "real_set_rounding" else None
    return isinstance(mode, Const) and mode.value == 0


def _uses(lets: list[Let], owners: dict[Let, Function], sources: Sources) -> list[Span]:
    """The places in the user's text that lead to one of `lets` through the Basis alone."""
    spans = {let: user_span(sources, let.site) or user_span(sources, let.origin) for let in owners}
    calls = Calls(owners.values())
    for let, owner in owners.items():
        if let.callee is not None and spans[let] is None:
            calls.add(owner, let.callee, False, False)
    reaching = calls.callers_of(owners[let] for let in lets if spans[let] is None)
    leading = lets + [let for let in owners if let.callee in reaching]
    unique = {(span.source.name, span.start): span for span in map(spans.get, leading) if span}
    return [unique[key] for key in sorted(unique)]
