# translate: cython
"""Adds instructions to a block, and brings their operands into the forms they need."""

from __future__ import annotations

from gvm.ir.nodes import Atom, Const, Let, Site, Var, Word64
from gvm.vm import words
from gvm.vm.emit.graph import Block, Instruction, Virtual
from gvm.vm.image import ImageWriter
from gvm.vm.opcodes import NO_NOTE, OPCODES


def word_of(atom: Atom) -> int | None:
    """The word for a constant that needs no heap."""
    if isinstance(atom, Const) and not isinstance(atom.value, Word64):
        return words.immediate(atom.value)
    return None


def integer_of(atom: Atom) -> int | None:
    if isinstance(atom, Const) and isinstance(atom.value, int):
        return atom.value
    return None


def real_of(atom: Atom) -> float | None:
    if isinstance(atom, Const) and isinstance(atom.value, float):
        return atom.value
    return None


def bits_of(atom: Atom) -> int | None:
    if isinstance(atom, Const) and isinstance(atom.value, Word64):
        return words.signed(atom.value.bits)
    return None


def branch(name: str, negated: bool, sources: list[Virtual], constant: int) -> Instruction:
    instruction = Instruction(OPCODES[("unless_" if negated else "if_") + name], [], sources)
    instruction.constant = constant
    return instruction


class Builder:
    """Notes what each block uses and where it leads, which is all that liveness needs."""

    __slots__ = ("block", "blocks", "handlers", "image", "origin", "site", "values")

    def __init__(self, image: ImageWriter, values: list[Virtual]) -> None:
        self.image = image
        self.values = values
        self.blocks: list[Block] = []
        self.handlers: dict[int, Block] = {}  # By the number of the join.
        self.block: Block = Block(None)
        self.site: Site | None = None  # The latest, for ops that have none of their own.
        self.origin: Site | None = None  # Likewise.

    def start(self, block: Block) -> None:
        block.order = len(self.blocks)
        self.blocks.append(block)
        self.block = block

    def use(self, value: Virtual) -> None:
        if value.block is not self.block:
            self.block.live.add(value)

    def lead_to(self, block: Block) -> None:
        self.block.successors.append(block)
        self._precede(block)

    def _precede(self, block: Block) -> None:
        if not block.predecessors or block.predecessors[-1] is not self.block:
            block.predecessors.append(self.block)

    def add(self, name: str, result: Virtual | None, sources: list[Virtual]) -> Instruction:
        instruction = Instruction(OPCODES[name], [] if result is None else [result], sources)
        instruction.site = self.site
        instruction.origin = self.origin
        for source in sources:
            self.use(source)
        if result is not None:
            result.block = self.block
        self.block.code.append(instruction)
        return instruction

    def add_k(self, name: str, result: Virtual, source: Virtual, constant: int) -> Instruction:
        instruction = self.add(name, result, [source])
        instruction.constant = constant
        return instruction

    def end(self, name: str, sources: list[Virtual]) -> Instruction:
        self.add(name, None, sources)
        instruction = self.block.exit = self.block.code.pop()
        return instruction

    def cover(self, instruction: Instruction, let: Let) -> None:
        """Send the exceptions of `instruction` where those of `let` go."""
        if let.handler is not None and instruction.opcode.note != NO_NOTE:
            handler = instruction.handler = self.handlers[let.handler.number]
            self._precede(handler)

    def virtual(self, var: Var) -> Virtual:
        return self.values[var.number]

    def load(self, word: int, is_raw: bool) -> Virtual:
        value = Virtual(is_raw)
        self.add("const", value, []).constant = word
        return value

    def value(self, atom: Atom) -> Virtual:
        if isinstance(atom, Var):
            value = self.virtual(atom)
            return self._tagged(value) if value.is_raw else value
        assert isinstance(atom, Const)
        word = word_of(atom)
        if word is not None:
            return self.load(word, False)
        data = (
            atom.value.bits.to_bytes(8, "little") if isinstance(atom.value, Word64) else atom.value
        )
        if not isinstance(data, bytes):
            return self._tagged(self.real(atom))
        value = Virtual(False)
        self.add("cell", value, []).link = self.image.string_cell(data)
        return value

    def all_values(self, atoms: list[Atom]) -> list[Virtual]:
        values: list[Virtual] = []
        for atom in atoms:
            values.append(self.value(atom))
        return values

    def _tagged(self, raw: Virtual) -> Virtual:
        twin = raw.twin
        if twin is None or twin.block is not self.block:
            twin = raw.twin = Virtual(False)
            self.add("box_bits" if raw.is_bits else "tag_real", twin, [raw])
        return twin

    def real(self, atom: Atom) -> Virtual:
        if isinstance(atom, Var):
            value = self.virtual(atom)
            raw = value if value.is_raw else value.twin
            assert raw is not None
            return raw
        # Dead code, and a parameter that one path never reads, may have a constant of any type.
        number = real_of(atom)
        return self.load(0 if number is None else words.bits_of(number), True)

    def bits(self, atom: Atom) -> Virtual:
        if not isinstance(atom, Var):
            return self.load(bits_of(atom) or 0, True)
        if self.virtual(atom).is_bits:
            return self.virtual(atom)
        value = Virtual(True)
        self.add("field1", value, [self.value(atom)]).slots.append(0)
        return value

    def untag_if_needed(self, value: Virtual) -> None:
        """Do it where the value is set, so that a loop that uses it does not do it again."""
        if value.real_uses and not value.is_raw:
            value.twin = Virtual(True)
            self.add("untag_real", value.twin, [value])

    def argument(self, atom: Atom, param: Virtual | None) -> Virtual:
        """For a jump, which can put a constant straight into its place."""
        if param is not None and param.is_raw:
            value = self.bits(atom) if param.is_bits else self.real(atom)
        else:
            value = self.value(atom)
        if isinstance(atom, Const) and self.block.code[-1].opcode.name == "const":
            value.constant = self.block.code.pop().constant
        self.use(value)
        return value
