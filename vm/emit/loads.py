# translate: cython
"""Gathers the loads of a block's fields into few ops.

An op's cost is mostly its reads of memory, and each operand is one. So neighbouring fields share
an op, and the commonest fields have opcodes that need no number.
"""

from __future__ import annotations

from gvm.ir.low.graph import Local
from gvm.vm.emit.graph import Instruction, OpBlock
from gvm.vm.opcodes import MAX_FIELDS, OPCODES

_FIELD = OPCODES["field1"]
_OF_COUNT = [OPCODES[f"field{count}"] for count in range(1, MAX_FIELDS + 1)]
# By the first field and the count.
_FIXED = {(0, 1): OPCODES["first"], (1, 1): OPCODES["second"], (0, 2): OPCODES["pair"]}


def gather_loads(block: OpBlock) -> None:
    count = 0
    for instruction in block.code:
        if instruction.opcode is _FIELD:
            count += 1
    if not count:
        return
    instructions, block.code = block.code, []
    waiting: dict[Local, list[Instruction]] = {}  # A row of loads, by what they read.
    for instruction in instructions:
        if instruction.opcode is _FIELD:
            waiting.setdefault(instruction.sources[0], []).append(instruction)
        else:
            _flush(waiting, block.code)
            block.code.append(instruction)
    _flush(waiting, block.code)


def _flush(waiting: dict[Local, list[Instruction]], code: list[Instruction]) -> None:
    if not waiting:
        return
    for loads in waiting.values():
        if len(loads) > 1:
            loads.sort(key=_number)
        first = loads[0]
        for load in loads[1:]:
            count = len(first.results)
            if count < MAX_FIELDS and _number(load) == _number(first) + count:
                first.results.append(load.results[0])
            else:
                code.append(_finished(first))
                first = load
        code.append(_finished(first))
    waiting.clear()


def _number(load: Instruction) -> int:
    return load.slots[0]


def _finished(load: Instruction) -> Instruction:
    fixed = _FIXED.get((_number(load), len(load.results)))
    if fixed is None:
        load.opcode = _OF_COUNT[len(load.results) - 1]
    else:
        load.opcode = fixed
        load.slots = []
    return load
