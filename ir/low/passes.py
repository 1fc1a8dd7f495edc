"""The passes over the low IR that every machine back end runs, in order."""

from __future__ import annotations

import os

from gvm.ir.low import calls
from gvm.ir.low.conversions import convert
from gvm.ir.low.graph import Module
from gvm.ir.low.holes import fill_holes
from gvm.ir.low.representations import Flows, choose_bare, find_integers
from gvm.ir.low.spilling import spill
from gvm.ir.low.tuples import return_fields


def refine(module: Module, finds_integers: bool = False) -> None:
    """Finding integers means looking at every routine, which pays only in compiled code."""
    _verify("lowering", module)
    spill(module)
    calls.add_entries(module)
    calls.find_tail_cycles(module)
    _verify("spilling", module)
    return_fields(module)
    _verify("returning fields", module)
    fill_holes(module)
    _verify("filling holes", module)
    numeric = [each for each in module.routines if each.has_numbers or finds_integers]
    numeric = list(dict.fromkeys(numeric + [caller for each in numeric for caller in each.callers]))
    flows = Flows(numeric)
    choose_bare(flows)
    if finds_integers:
        find_integers(flows)
    for routine in numeric:
        convert(routine)
    _verify("unboxing", module, is_converted=True)


def _verify(stage: str, module: Module, is_converted: bool = False) -> None:
    if os.environ.get("GVM_VERIFY_IR"):
        from gvm.ir.low.verifier import verify

        verify(stage, module, is_converted)
