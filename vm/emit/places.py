# translate: cython
"""Gives every op a place in the source, for profiles.

Code with no origin in the user's text is the library's. Its place is only a file and a name.
"""

from __future__ import annotations

from gvm.ir.low.graph import Routine
from gvm.ir.nodes import InlinedSite, Site
from gvm.primitives import RUNTIME_FUNCTIONS
from gvm.vm.emit.graph import Instruction, OpBlock
from gvm.vm.opcodes import OPCODES, PRIMITIVE

PRIMITIVE_FILE = "<primitive>"


def mark_primitives(blocks: list[OpBlock]) -> None:
    """A sample is taken at the next dispatch, so one must follow whatever can take long."""
    for block in blocks:
        instructions, block.code = block.code, []
        for instruction in instructions:
            block.code.append(instruction)
            if instruction.opcode.link == PRIMITIVE:
                mark = Instruction(OPCODES["mark"], [], [])
                mark.link = instruction.link
                block.code.append(mark)


def place_all(routine: Routine, blocks: list[OpBlock], code: list[Instruction], start: int) -> None:
    """`code` is the blocks as they are laid out from `start`."""
    heads = {block.position - start: block.origin for block in blocks}
    origin = _library_place(routine, code)
    for index, instruction in enumerate(code):
        origin = instruction.origin or heads.get(index) or origin
        instruction.origin = origin
        if instruction.opcode.name == "mark":
            primitive = Site(PRIMITIVE_FILE, 0, RUNTIME_FUNCTIONS[instruction.link], 0)
            instruction.origin = InlinedSite(primitive, origin)


def _library_place(routine: Routine, code: list[Instruction]) -> Site:
    site = next((instruction.site for instruction in code if instruction.site is not None), None)
    while isinstance(site, InlinedSite):
        site = site.outer
    return Site("" if site is None else site.file, 0, routine.name, 0)
