# translate: cython
"""Says which variable is in each root register of each op, so that heap reports can name it."""

from __future__ import annotations

from gvm.ir.nodes import own_name
from gvm.vm.emit.graph import Instruction, OpBlock

NAMED_REGISTERS = 64  # As in blame.pxd.


def root_names(blocks: list[OpBlock]) -> dict[Instruction, dict[int, str]]:
    """Call it once registers are assigned."""
    found: dict[Instruction, dict[int, str]] = {}
    for block in blocks:
        # A parameter that nothing uses may have given up its register.
        names = {value.register: value.name for value in [*block.low.params, *block.low.live]}
        for instruction in block.code if block.exit is None else [*block.code, block.exit]:
            roots = instruction.roots
            found[instruction] = {
                register: names[register]
                for register in range(min(roots.bit_length(), NAMED_REGISTERS))
                if roots >> register & 1 and own_name(names.get(register, ""))
            }
            for value in instruction.results:
                names[value.register] = value.name
    return found
