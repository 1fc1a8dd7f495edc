"""Cuts a very long routine into a chain of routines, each of which ends by calling the next.

A C compiler's time grows faster than a function's length. A cut goes only where every path passes
once, so no loop is slowed by one.
"""

from __future__ import annotations

from itertools import accumulate, pairwise

from gvm.ir.low import graph
from gvm.ir.low.graph import Block, Local, Module, Operand, Routine
from gvm.ir.low.liveness import find_live, forget_live
from gvm.ir.low.operations import CATCH
from gvm.ir.low.pruning import substitute

_LONGEST_UNCUT = 1500  # In steps.
_PART_STEPS = 300


def cut_long_routines(module: Module) -> None:
    for routine in module.routines.copy():
        if sum(len(block.steps) for block in routine.blocks) > _LONGEST_UNCUT:
            _shorten_blocks(routine)
            module.routines += _cut(routine, _places_to_cut(routine.blocks))


def _shorten_blocks(routine: Routine) -> None:
    blocks, routine.blocks = routine.blocks, []
    for block in blocks:
        steps = block.steps
        block.steps = []
        graph.add_block(routine, block)
        for index, step in enumerate(steps):
            if len(block.steps) == _PART_STEPS and index < len(steps) - 1:  # Not in a tail call.
                following = graph.add_block(routine, Block([], block.loop))
                block.steps.append(graph.jump(following, []))
                block = following
            block.steps.append(step)


def _places_to_cut(blocks: list[Block]) -> list[int]:
    """The orders of some blocks that no edge passes over or goes back to."""
    changes = [0] * (len(blocks) + 1)
    for block in blocks:
        for step in block.steps:
            for target in graph.successors_of(step):
                is_forward = target.order > block.order
                changes[block.order + 1 if is_forward else target.order] += 1
                changes[target.order if is_forward else block.order + 1] -= 1
    places, size = [], 0
    for block, crossings in zip(blocks, accumulate(changes), strict=False):
        if size >= _PART_STEPS and not crossings and block.steps[0].operation is not CATCH:
            places.append(block.order)
            size = 0
        size += len(block.steps)
    return places


def _cut(routine: Routine, places: list[int]) -> list[Routine]:
    """Gives the new routines. The block at each place stays behind, to make the call."""
    find_live(routine, False)
    blocks = routine.blocks
    passed = {place: blocks[place].params + blocks[place].live for place in places}
    forget_live(routine)
    parts = []
    for start, end in reversed(list(pairwise([*places, len(blocks)]))):
        part = Routine(routine.name, [Local(each.name, each.holds) for each in passed[start]])
        part.runs_once = routine.runs_once
        graph.add_block(part, Block([], None)).steps = blocks[start].steps
        for block in blocks[start + 1 : end + 1]:
            graph.add_block(part, block)
        renamed: dict[Operand, Operand] = dict(zip(passed[start], part.params, strict=True))
        for step in graph.steps_of(part):
            substitute(step, renamed)
        blocks[start].steps = graph.returning(graph.call(graph.CALL, part, list(passed[start])))
        parts.append(part)
    routine.blocks = blocks[: places[0] + 1] if places else blocks
    for part in [routine, *parts]:
        part.size = part.most_in_scope = len(graph.steps_of(part))
        graph.note_calls(part)
    return parts
