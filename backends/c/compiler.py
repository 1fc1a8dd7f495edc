"""The passes from closed IR to the graph that is printed as C."""

from __future__ import annotations

from gvm.backends.c import calls, top_level
from gvm.backends.c.conversions import convert
from gvm.backends.c.entries import add_entries
from gvm.backends.c.forms import choose_forms
from gvm.backends.c.graph import Module, order_blocks
from gvm.backends.c.holes import fill_holes
from gvm.backends.c.lowering import Lowering
from gvm.backends.c.pruning import prune
from gvm.backends.c.roots import RootPlacer, reserve_room
from gvm.backends.c.tuples import return_fields
from gvm.frontend.source import Sources
from gvm.ir.nodes import Program


def compile_units(units: list[Program], sources: dict[str, bytes]) -> Module:
    module = Module()
    Lowering(module, Sources(sources)).lower(units)
    top_level.promote_references(module)
    for routine in module.routines:
        prune(routine)
    top_level.split_units(module)
    add_entries(module)
    calls.find_tail_cycles(module)
    return_fields(module)
    if not any(unit.is_reentered for unit in units):
        fill_holes(module)
    choose_forms(module)
    calls.find_unplaced(module)
    for routine in module.routines:
        convert(routine)
        calls.mark_tail_calls(routine)
    calls.find_effects(module)
    for routine in module.routines:
        order_blocks(routine)  # Some handlers have turned out to be idle.
        prune(routine)
        reserve_room(routine)
        RootPlacer(routine).place()
    return module
