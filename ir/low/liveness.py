# translate: cython, machine-int
"""Finds the locals that are live on entry to each block, and each block's predecessors.

A local is live on every path back from a use to its definition. One local is followed at a time, so
the cost is the size of the answer.
"""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.graph import Block, Local, Operand, Routine, Step
from gvm.primitives.entry import ANY


def roots_read_by(step: Step) -> list[Operand]:
    """The handles that it follows or keeps. Their tag bits alone can be read from a stale copy."""
    takes = step.operation.takes
    return [
        source
        for index, source in enumerate(step.sources)
        if source.representation == ANY and (index >= len(takes) or takes[index] == ANY)
    ]


def find_live(routine: Routine, only_roots: bool) -> None:
    readers: dict[Local, list[Block]] = {}  # Other than the block that defines it.
    for param in routine.params:
        param.home = 0
    for block in routine.blocks:
        order = block.order
        for param in block.params:
            param.home = order
        for step in block.steps:
            sources: list[Operand] = roots_read_by(step) if only_roots else step.sources
            for source in sources:
                if isinstance(source, Local) and source.home != order:
                    _note_reader(readers, source, block)
            for result in step.results:
                result.home = order
            if step.handler is not None:
                _link(block, step.handler)
            elif step.kind >= graph.JUMP:
                for target in step.targets:
                    _link(block, target)
    for local, pending in readers.items():
        while pending:
            reached: Block = pending.pop()
            if reached.order == local.home:
                continue
            if not reached.live:
                reached.live = [local]
            elif reached.live[-1] is not local:
                reached.live.append(local)
            else:
                continue
            for predecessor in reached.predecessors:
                pending.append(predecessor)


def _note_reader(readers: dict[Local, list[Block]], local: Local, block: Block) -> None:
    blocks = readers.get(local)
    if blocks is None:
        readers[local] = [block]
    else:
        blocks.append(block)


def forget_live(routine: Routine) -> None:
    for block in routine.blocks:
        block.live, block.predecessors = graph.NO_LOCALS, graph.NO_BLOCKS


def _link(block: Block, successor: Block) -> None:
    if not successor.predecessors:
        successor.predecessors = [block]
    elif successor.predecessors[-1] is not block:
        successor.predecessors.append(block)
