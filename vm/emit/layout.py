# translate: cython
"""Orders blocks so that each falls through to its likelier successor.

That matters more here than on a processor: only then can the two ops share one dispatch.
"""

from __future__ import annotations

from gvm.vm.emit.graph import Instruction, OpBlock
from gvm.vm.opcodes import OPCODES

_WITH_JUMP = {"move1": OPCODES["jump1"], "move2": OPCODES["jump2"], "move3": OPCODES["jump3"]}
_JUMP = OPCODES["jump0"]
_SELDOM_TAKEN = {
    *("if_small", "if_same", "if_same_k", "if_equal", "if_text", "if_real_equal", "unless_below")
}
_MAX_EMPTY_RUN = 8
_MAX_LOOPS = 4


def lay_out(blocks: list[OpBlock], start: int) -> list[Instruction]:
    """Gives each reachable block its position, counting from `start`."""
    for block in reversed(blocks):
        _look_ahead(block)
    code: list[Instruction] = []
    pending = [blocks[0]]
    cold: list[OpBlock] = []
    while pending or cold:
        following: OpBlock | None = pending.pop() if pending else cold.pop()
        while following is not None and following.position < 0:
            block = following
            block.position = start + len(code)
            for instruction in block.code:
                code.append(instruction)
                if instruction.handler is not None:
                    cold.append(instruction.handler)
            following = _add_exit(block, code)
            for successor in block.successors:
                if successor is not following:
                    (cold if successor.is_cold else pending).append(successor)
    return code


def _look_ahead(block: OpBlock) -> None:
    if not block.successors:
        return
    block.is_cold = True
    loops = block.loops
    for successor in block.successors:
        if successor.low.order <= block.low.order:
            block.is_cold = False
            loops = _with_loops(loops, [successor.low.order], block.low.order)
        else:
            block.is_cold = block.is_cold and successor.is_cold
            loops = _with_loops(loops, successor.loops, block.low.order)
    block.loops = loops


def _with_loops(loops: list[int], more: list[int], order: int) -> list[int]:
    """Leaves out loops that start later, as those do not hold the block."""
    if not more or more == loops:
        return loops
    if not loops and more[0] <= order:
        return more
    return sorted({loop for loop in loops + more if loop <= order}, reverse=True)[:_MAX_LOOPS]


def _innermost_loop(block: OpBlock, branch: OpBlock) -> int:
    """The innermost loop around `branch` that `block` can go on with."""
    for loop in block.loops:
        if loop <= branch.low.order:
            return loop
    return -1


def _past_empty_blocks(block: OpBlock) -> OpBlock:
    for _ in range(_MAX_EMPTY_RUN):
        if block.code or block.exit is not None or not block.successors:
            break
        block = block.successors[0]
    return block


def _add_exit(block: OpBlock, code: list[Instruction]) -> OpBlock | None:
    """Gives the block that must come next, if one must."""
    exit = block.exit
    successors = block.successors
    takes_likelier = exit is not None and exit.opcode.opposite is not None and _is_likelier(block)
    for index, successor in enumerate(successors):
        successors[index] = _past_empty_blocks(successor)
    if exit is None:
        return _go_on(block, successors[0] if successors else None, code)
    code.append(exit)
    opposite = exit.opcode.opposite
    if opposite is None:
        exit.table = successors
        return None
    taken, other = successors[0], successors[1]
    if taken.position < 0 and (takes_likelier or other.position >= 0):
        exit.opcode = opposite
        taken, other = other, taken
    exit.target = taken
    return _go_on(block, other, code)


def _go_on(block: OpBlock, target: OpBlock | None, code: list[Instruction]) -> OpBlock | None:
    if target is not None and target.position < 0:
        return target
    merged = _WITH_JUMP.get(code[-1].opcode.name) if block.code else None
    if merged is None:
        code.append(Instruction(_JUMP, [], []))
    else:
        code[-1].opcode = merged
    jump: Instruction = code[-1]
    jump.target = target
    jump.link = block.callee
    return None


def _is_likelier(block: OpBlock) -> bool:
    """Whether the branch that ends the block is more often taken than not."""
    taken, other = block.successors[0], block.successors[1]
    if taken.is_cold != other.is_cold:
        return other.is_cold
    taken_loop, other_loop = _innermost_loop(taken, block), _innermost_loop(other, block)
    if taken_loop != other_loop:
        return taken_loop > other_loop
    if _only_returns(taken) != _only_returns(other):
        return _only_returns(other)
    assert block.exit is not None and block.exit.opcode.opposite is not None
    if block.exit.opcode.name in _SELDOM_TAKEN:
        return False
    return block.exit.opcode.opposite.name in _SELDOM_TAKEN or taken.low.order < other.low.order


def _only_returns(block: OpBlock) -> bool:
    """As a recursion's base case does."""
    if block.exit is None or not block.exit.opcode.name.startswith("return"):
        return False
    return not block.code or (len(block.code) == 1 and not block.code[0].opcode.slides)
