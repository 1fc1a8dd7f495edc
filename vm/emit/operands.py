# translate: cython
"""Adds instructions to a block, and loads the constants that they need into registers."""

from __future__ import annotations

from gvm.ir.low.graph import Cell, Code, Literal, Local, Operand, Routine
from gvm.ir.nodes import Site
from gvm.primitives import layout
from gvm.primitives.entry import ANY, INTEGER
from gvm.vm.emit.graph import Instruction, OpBlock
from gvm.vm.image import ImageWriter
from gvm.vm.opcodes import OPCODES


def word_of(operand: Operand) -> int | None:
    """What a register holds for a constant, unless that lies in the heap."""
    if isinstance(operand, Literal):
        value = operand.value
        if isinstance(value, float):
            return layout.bits_of(value)
        return 2 * value if operand.representation == INTEGER else layout.signed(value)
    if isinstance(operand, Cell) and isinstance(operand.content, float):
        return layout.tagged_real(operand.content)
    return None


class Builder:
    __slots__ = ("block", "image", "origin", "site")

    def __init__(self, image: ImageWriter, block: OpBlock) -> None:
        self.image = image
        self.block = block
        self.site: Site | None = None  # The latest, for ops that have none of their own.
        self.origin: Site | None = None  # Likewise.

    def add(self, name: str, results: list[Local], sources: list[Local]) -> Instruction:
        instruction = Instruction(OPCODES[name], results, sources)
        instruction.site = self.site
        instruction.origin = self.origin
        self.block.code.append(instruction)
        return instruction

    def add_k(self, name: str, results: list[Local], source: Operand, constant: int) -> Instruction:
        instruction = self.add(name, results, [self.register(source)])
        instruction.constant = constant
        return instruction

    def end(self) -> Instruction:
        """Make the last instruction the block's exit."""
        instruction = self.block.exit = self.block.code.pop()
        return instruction

    def link_to(self, routine: Routine | None) -> int:
        assert routine is not None
        return self.image.function_link(routine.symbol, len(routine.params))

    def load(self, word: int) -> Local:
        """No collector need look at it."""
        value = Local("", INTEGER)
        self.add("const", [value], []).constant = word
        return value

    def register(self, operand: Operand) -> Local:
        if isinstance(operand, Local):
            return operand
        word = word_of(operand)
        if word is not None:
            return self.load(word)
        value = Local("", ANY)
        if isinstance(operand, Code):
            self.add("code", [value], []).link = self.link_to(operand.routine.entry)
            return value
        assert isinstance(operand, Cell)
        if isinstance(operand.content, bytes):
            self.add("cell", [value], []).link = self.image.string_cell(operand.content)
        else:
            assert operand.bare is not None
            self.add("tag_real", [value], [self.register(operand.bare)])
        return value

    def registers(self, operands: list[Operand]) -> list[Local]:
        values: list[Local] = []
        for operand in operands:
            values.append(self.register(operand))
        return values

    def argument(self, operand: Operand) -> Operand:
        """For a jump, which can put a constant straight into its place."""
        if isinstance(operand, Local):
            return operand
        word = word_of(operand)
        return self.register(operand) if word is None else Literal(word, INTEGER)
