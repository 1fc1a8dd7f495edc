# translate: cython, machine-int
"""Makes a loop of recursion whose result only goes into a new block ("tail recursion modulo cons").

In `x :: map f rest` the cell is allocated first, with a hole for its tail, and the next turn fills
that. The loop is a copy of the routine that carries the whole result and the last hole. The
original runs the first turn, so its tail calls stay tail calls.
"""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.graph import UNIT, Block, Literal, Local, Module, Operand, Routine, Step
from gvm.ir.low.operations import FIELD, SET_FIELD, SET_FIELD_AT
from gvm.ir.low.pruning import prune, substitute
from gvm.primitives.entry import ANY, INTEGER

_MAX_ROUTINE_STEPS = 400
_MAX_STEPS_AFTER = 24


class _Context:
    """Steps that build a routine's result, `outer`, around a hole: field `index` of `inner`."""

    __slots__ = ("index", "inner", "outer", "steps")

    def __init__(self, steps: list[Step], outer: Local, inner: Local, index: int) -> None:
        self.steps = steps
        self.outer = outer
        self.inner = inner
        self.index = index


def fill_holes(module: Module, is_native: bool) -> None:
    """A call that returned twice would fill a hole of a result that is already in use."""
    if module.is_reentered:
        return
    for routine in module.routines:
        if routine not in routine.callers or routine.size > _MAX_ROUTINE_STEPS:
            continue
        if module.is_open and any(s.callee not in (None, routine) for s in graph.steps_of(routine)):
            continue
        sites = _sites(routine, routine.blocks) if len(routine.results) == 1 else []
        if sites and (is_native or not _is_tree_walk(routine, sites)):
            _make_loop(routine, sites)


def _is_tree_walk(routine: Routine, sites: list[tuple[Block, int, _Context]]) -> bool:
    """Most of its recursive calls would stay, so in bytecode the copy costs more than it saves.

    But a hole in what may be a list's tail is always filled, since lists are long.
    """
    for _, _, context in sites:
        cell = context.inner.definition
        if cell is not None and len(cell.sources) == 2 and context.index == 1 and cell.number == 1:
            return False
    calls = [step for step in graph.steps_of(routine) if step.callee is routine]
    return len(calls) > 2 * len(sites)


def _sites(routine: Routine, blocks: list[Block]) -> list[tuple[Block, int, _Context]]:
    sites: list[tuple[Block, int, _Context]] = []
    for block in blocks:
        for index, step in enumerate(block.steps):
            if step.callee is routine and step.handler is None:
                following = block.steps[index + 1 : index + _MAX_STEPS_AFTER]
                context = _context(step.results[0], following)
                if context is not None:
                    sites.append((block, index, context))
    return sites


def _context(result: Local, following: list[Step]) -> _Context | None:
    """Follows jumps, for as long as all that happens is that `result` is wrapped in blocks."""
    renamed: dict[Operand, Operand] = {}
    steps: list[Step] = []
    chain: list[Local] = [result]
    index = 0
    pending = following[::-1]
    for _ in range(_MAX_STEPS_AFTER):
        step: Step = pending.pop()
        sources = [renamed.get(source, source) for source in step.sources]
        if step.kind == graph.JUMP:
            renamed.update(zip(step.targets[0].params, sources, strict=True))
            pending = step.targets[0].steps[_MAX_STEPS_AFTER::-1]
            continue
        if step.kind == graph.RETURN and len(chain) > 1 and sources == chain[-1:]:
            return _Context(steps, chain[-1], chain[1], index)
        needs = [source for source in sources if source in chain]
        if step.kind == graph.BLOCK:
            is_movable = needs == [] or needs == chain[-1:]
        else:
            is_movable = step.operation is FIELD and not needs
        if not pending or not is_movable:
            return None
        steps.append(_copy_step(step, renamed))
        if needs == [result]:
            index = sources.index(result)
            steps[-1].sources[index] = UNIT
        if needs:
            chain.append(steps[-1].results[0])
    return None


def _copy_locals(locals_: list[Local], renamed: dict[Operand, Operand]) -> list[Local]:
    copies = [Local(local.name, local.holds) for local in locals_]
    for index, local in enumerate(locals_):
        copies[index].representation = local.representation
        renamed[local] = copies[index]
    return copies


def _copy_step(step: Step, renamed: dict[Operand, Operand]) -> Step:
    results = _copy_locals(step.results, renamed)
    copy = Step(step.kind, step.operation, step.sources.copy(), results, step.number)
    copy.name, copy.callee, copy.site, copy.origin = step.name, step.callee, step.site, step.origin
    substitute(copy, renamed)
    return copy


def _copy_as_loop(routine: Routine) -> list[Block]:
    """The first block has the routine's parameters."""
    renamed: dict[Operand, Operand] = {}
    head = Block(_copy_locals(routine.params, renamed), None)
    copies = [head] + [Block(_copy_locals(b.params, renamed), None) for b in routine.blocks[1:]]
    for block in routine.blocks:
        copy: Block = copies[block.order]
        copy.loop = head if block.loop is None else copies[block.loop.order]
        for step in block.steps:
            copy.steps.append(_copy_step(step, renamed))
            copy.steps[-1].targets = [copies[target.order] for target in step.targets]
            if step.handler is not None:
                copy.steps[-1].handler = copies[step.handler.order]
    return copies


def _make_loop(routine: Routine, first_sites: list[tuple[Block, int, _Context]]) -> None:
    loop = _copy_as_loop(routine)
    later_sites = _sites(routine, loop)
    whole, hole, index = Local("result", ANY), Local("", ANY), Local("", INTEGER)
    loop[0].params += [whole, hole, index]
    indexes = {context.index for _, _, context in first_sites}

    def fill(value: Operand) -> Step:
        if len(indexes) == 1:
            return graph.operate(SET_FIELD, [hole, value], [], min(indexes))
        return graph.operate(SET_FIELD_AT, [hole, value, index], [], 0)

    for block, at, context in first_sites:
        block.steps[at:] = [
            *context.steps,
            _again(block.steps[at], loop[0], context.outer, context),
        ]
    for block, at, context in later_sites:
        again = _again(block.steps[at], loop[0], whole, context)
        block.steps[at:] = [*context.steps, fill(context.outer), again]
    for block in loop:
        if block.steps[-1].kind == graph.RETURN:
            block.steps[-1:] = [fill(block.steps[-1].sources[0]), graph.leave([whole])]
    graph.order_blocks(routine)
    prune(routine)


def _again(call: Step, head: Block, whole: Local, context: _Context) -> Step:
    return graph.jump(head, [*call.sources, whole, context.inner, Literal(context.index, INTEGER)])
