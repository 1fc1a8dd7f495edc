# translate: cython
"""Writes a switch's decision tree as branches and tables, and lets a branch make its own test."""

from __future__ import annotations

from gvm.ir.low import graph, operations, switches
from gvm.ir.low.graph import UNIT, Block, Literal, Local, Operand, Routine, Step
from gvm.ir.low.pruning import prune
from gvm.ir.nodes import Switch
from gvm.primitives.entry import ANY, INTEGER, Entry

_KEYS = [operations.INTEGER_KEY, operations.TAG_KEY, operations.CONSTRUCTOR]  # By what is read.


def add_switch(routine: Routine, switch: Switch, subject: Operand, arms: list[Block]) -> None:
    """End the routine's last block with it."""
    block = routine.blocks[-1]
    if switch.count == 2 and switch.constants & 3 == 3 and switch.keys:  # An `if`.
        if switch.keys[0]:
            arms = arms[::-1]
        _end(block, graph.BRANCH, operations.SAME_INTEGER, [subject, UNIT], 0).targets = arms
    else:
        _Tree(routine, subject, arms).write(switches.decide(switch, True), block)


def _end(block: Block, kind: int, operation: Entry, sources: list[Operand], number: int) -> Step:
    block.steps.append(Step(kind, operation, sources, graph.NO_LOCALS, number))
    return block.steps[-1]


class _Tree:
    __slots__ = ("arms", "number", "routine", "subject")

    def __init__(self, routine: Routine, subject: Operand, arms: list[Block]) -> None:
        self.routine = routine
        self.subject = subject
        self.arms = arms
        self.number: Local | None = None  # The subject's constructor, once the root has read it.

    def write(self, node: switches.Decision, block: Block) -> None:
        if isinstance(node, switches.Arm):
            block.steps.append(graph.jump(self.arms[node.index], []))
        elif isinstance(node, switches.Table):
            self._table(node, block)
        else:
            assert isinstance(node, switches.Test)
            step = self._test(node, block)
            step.targets = [self._block_for(node.then), self._block_for(node.otherwise)]

    def _block_for(self, node: switches.Decision) -> Block:
        if isinstance(node, switches.Arm):
            return self.arms[node.index]
        block = graph.add_block(self.routine, Block([], self.arms[0].loop))
        self.write(node, block)
        return block

    def _read(self, reads: int, block: Block) -> Operand:
        if reads == switches.VALUE:
            return self.subject
        if self.number is None:
            self.number = Local("", INTEGER)
            self.number.uses = 1
            step = graph.operate(operations.CONSTRUCTOR, [self.subject], [self.number], 0)
            block.steps.append(step)
        return self.number

    def _test(self, test: switches.Test, block: Block) -> Step:
        if test.kind == switches.IS_CONSTANT:
            return _end(block, graph.BRANCH, operations.IS_SMALL, [self.subject], 0)
        if test.kind == switches.EQUALS and test.reads == switches.TAG:
            return _end(block, graph.BRANCH, operations.HAS_CONSTRUCTOR, [self.subject], test.key)
        operation = operations.LESS if test.kind == switches.LESS else operations.SAME_INTEGER
        sources = [self._read(test.reads, block), Literal(test.key, INTEGER)]
        return _end(block, graph.BRANCH, operation, sources, 0)

    def _table(self, table: switches.Table, block: Block) -> None:
        targets = [self.arms[arm] for arm in table.arms]
        if table.default == switches.NO_ARM:
            step = _end(block, graph.SWITCH, _KEYS[table.reads], [self.subject], 0)
        else:
            key = self._read(table.reads, block)
            step = _end(block, graph.SWITCH, operations.INTEGER_KEY, [key], table.first)
            targets.append(self.arms[table.default])
        step.targets = targets


def _is_on_numbers(test: Step) -> bool:
    takes = test.operation.takes
    return not [1 for at, source in enumerate(test.sources) if source.holds == takes[at] == ANY]


def branch_on_tests(routine: Routine) -> None:
    """A branch on the truth that a test gave makes that test itself, which saves the truth."""
    has_dead_steps = False
    for block in routine.blocks:
        branch: Step = block.steps[-1]
        while branch.operation is operations.SAME_INTEGER or branch.operation is operations.NOT:
            truth = branch.sources[0]
            test = graph.definition_of(truth)
            if (
                test is None
                or not test.operation.is_test
                or branch.sources[-1] not in (UNIT, truth)
            ):
                break
            assert isinstance(truth, Local)
            is_adjacent = truth.uses == 1 and len(block.steps) > 1 and block.steps[-2] is test
            if is_adjacent:
                del block.steps[-2]
                truth.definition = None
            elif _is_on_numbers(test):  # So it is cheap to repeat, and keeps nothing alive.
                has_dead_steps = True
            else:
                break
            branch.operation = test.operation
            branch.sources = test.sources.copy()
            branch.origin = test.origin
            branch.targets.reverse()
    if has_dead_steps:
        prune(routine)
