"""Gives closures their calling convention in C: plain values, with the closure last.

A closure's tag says whether it takes its argument whole or spread into fields. A caller that has
the other convention goes through an adaptor.
"""

from __future__ import annotations

from gvm.backends.c.native import NativeModule
from gvm.ir.low import graph, operations
from gvm.ir.low.calls import entries_of
from gvm.ir.low.graph import Block, Local, Module, Operand, Routine, Step
from gvm.primitives.entry import ANY
from gvm.primitives.layout import CLOSURE_TAG


def add_adaptors(module: NativeModule) -> None:
    entries = entries_of(module.low)
    spreads = {entry.spread for entry in entries} - {0}
    for routine in module.low.routines:
        for block in routine.blocks:
            block.steps = [new for step in block.steps for new in _gathered(step, spreads)]
    for entry in entries:
        if len(entry.params) == max(entry.spread, 1):
            entry.params.append(Local("closure", ANY))
    for spread in sorted(spreads):
        module.adaptors[spread] = _gatherer(module.low, spread)
    if spreads:
        module.adaptors[1] = _spreader(module.low, sorted(spreads))


def _gathered(step: Step, spreads: set[int]) -> list[Step]:
    """If no closure takes this many fields, the caller may as well make the record."""
    if step.kind != graph.APPLY or len(step.sources) == 2 or len(step.sources) - 1 in spreads:
        return [step]
    record = graph.allocate(step.sources[:-1], Local("", ANY), 0)
    step.sources = [*record.results, step.sources[-1]]
    return [record, step]


def _new_adaptor(module: Module, name: str, count: int) -> Routine:
    params = [Local("argument", ANY) for _ in range(count)] + [Local("closure", ANY)]
    routine = Routine(name, params)
    routine.is_uniform, routine.entry = True, routine
    graph.add_block(routine, Block([], None))
    module.routines.append(routine)
    return routine


def _tail_apply(module: Module, args: list[Operand]) -> list[Step]:
    return graph.returning(graph.call(graph.APPLY, module.closures, args))


def _gatherer(module: Module, count: int) -> Routine:
    routine = _new_adaptor(module, "gather", count)
    record = graph.allocate(list(routine.params[:-1]), Local("record", ANY), 0)
    routine.blocks[0].steps = [record, *_tail_apply(module, [*record.results, routine.params[-1]])]
    return routine


def _spreader(module: Module, counts: list[int]) -> Routine:
    routine = _new_adaptor(module, "spread", 1)
    record, closure = routine.params
    arms = {count: graph.add_block(routine, Block([], None)) for count in counts}
    for count, arm in arms.items():
        fields = [Local("", ANY) for _ in range(count)]
        arm.steps = [
            graph.operate(operations.FIELD, [record], [fields[i]], i) for i in range(count)
        ]
        arm.steps += _tail_apply(module, [*fields, closure])
    switch = Step(graph.SWITCH, operations.TAG_KEY, [closure], [], CLOSURE_TAG - 1)
    switch.targets = [arms.get(count, arms[counts[-1]]) for count in range(counts[-1] + 1)]
    routine.blocks[0].steps = [switch]
    return routine
