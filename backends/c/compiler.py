"""The passes from closed IR to the steps that are printed as C."""

from __future__ import annotations

from gvm.backends.c import calls, top_level
from gvm.backends.c.adaptors import add_adaptors
from gvm.backends.c.constants import fold_constants
from gvm.backends.c.cutting import cut_long_routines
from gvm.backends.c.expansion import expand_primitives
from gvm.backends.c.native import NativeModule
from gvm.backends.c.roots import reserve_room
from gvm.frontend.source import Sources
from gvm.ir.low.graph import order_blocks
from gvm.ir.low.lowering import lower
from gvm.ir.low.passes import refine
from gvm.ir.low.pruning import prune
from gvm.ir.low.spilling import spill
from gvm.ir.nodes import Program


def compile_units(units: list[Program], sources: Sources) -> NativeModule:
    module = NativeModule(lower(units, False))
    routines = module.low.routines
    fold_constants(module)
    top_level.promote_references(module)
    for routine in routines:
        prune(routine)
    top_level.split_units(module.low)
    spill(module.low)  # So that few values are passed at a cut.
    cut_long_routines(module.low)
    refine(module.low, is_native=True)
    add_adaptors(module)
    expand_primitives(module, sources)
    calls.find_effects(module)
    for routine in routines:
        order_blocks(routine)  # Some handlers have turned out to be idle.
        prune(routine)
        reserve_room(module, routine)
    return module
