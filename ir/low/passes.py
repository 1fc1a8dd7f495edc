"""The passes over the low IR that every machine back end runs, in order.

A pass that has nothing to do is not loaded, which shortens the start of a small program.
"""

from __future__ import annotations

import os

from gvm.ir.low import calls
from gvm.ir.low.graph import MAX_LIVE, Module, Routine
from gvm.ir.low.tuples import return_fields


def refine(module: Module, is_native: bool = False) -> None:
    """Some work pays only in native code, such as finding integers in every routine."""
    verify = _verify if os.environ.get("GVM_VERIFY_IR") else _trust
    verify("lowering", module)
    if any(routine.most_in_scope > MAX_LIVE for routine in module.routines):
        from gvm.ir.low.spilling import spill

        spill(module)
    calls.add_entries(module)
    calls.find_tail_cycles(module)
    verify("spilling", module)
    return_fields(module)
    verify("returning fields", module)
    if any(routine in routine.callers for routine in module.routines):
        from gvm.ir.low.holes import fill_holes

        fill_holes(module, is_native)
        verify("filling holes", module)
    numeric = [each for each in module.routines if each.has_numbers or is_native]
    if numeric:
        _choose_representations(numeric, is_native)
    verify("unboxing", module, is_converted=True)


def _choose_representations(numeric: list[Routine], is_native: bool) -> None:
    from gvm.ir.low.conversions import convert
    from gvm.ir.low.representations import Flows, choose_bare, find_integers

    numeric = list(dict.fromkeys(numeric + [caller for each in numeric for caller in each.callers]))
    flows = Flows(numeric)
    choose_bare(flows)
    if is_native:
        find_integers(flows)
    for routine in numeric:
        convert(routine)


def _verify(stage: str, module: Module, is_converted: bool = False) -> None:
    from gvm.ir.low.verifier import verify

    verify(stage, module, is_converted)


def _trust(stage: str, module: Module, is_converted: bool = False) -> None:
    pass
