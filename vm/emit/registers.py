# translate: cython
"""Gives each local a register, and each op that may collect its stack map.

Each value is set in one place, and the blocks come in an order that puts that place before its
uses, so one forward pass assigns every register with no spills. A set of registers is a bit mask.
"""

from __future__ import annotations

from gvm.frontend.diagnostics import limit_error
from gvm.ir.low.graph import Block, Literal, Local, Operand
from gvm.primitives.entry import ANY
from gvm.vm.emit.graph import Instruction, OpBlock
from gvm.vm.emit.moves import add_constant, add_moves
from gvm.vm.opcodes import CALLS, MAX_CALL, RETRIES

MAX_REGISTERS = 30_000  # Only an operation with that many operands can need them.

_MAX_HINT_CHAIN = 4
_NO_ARGUMENTS: list[Operand] = []


def allocate(blocks: list[OpBlock]) -> int:
    """Gives the number of registers in the function's frame."""
    for index, param in enumerate(blocks[0].low.params):
        param.register = index
    allocator = Allocator()
    allocator.need(len(blocks[0].low.params))
    for block in blocks:
        allocator.allocate(block)
    return allocator.size


def _find_last_uses(block: OpBlock) -> None:
    """Afterwards, a value is seen in the block if it is needed after it is set or on entry."""
    order = block.low.order
    for successor in block.successors:
        if successor.seen_in != order:
            successor.seen_in = order
            for value in successor.low.live:
                value.seen_in = order
    for argument in block.arguments:
        if isinstance(argument, Local):
            argument.seen_in = order
    if block.exit is not None:
        _note_uses(order, block.exit)
    for instruction in reversed(block.code):
        _note_uses(order, instruction)


def _note_uses(order: int, instruction: Instruction) -> None:
    handler = instruction.handler
    if handler is not None and handler.seen_in != order:
        handler.seen_in = order
        for value in handler.low.live:
            if value.seen_in != order:
                _dies(value, order, instruction)
    for value in instruction.sources:
        if value.seen_in != order:
            _dies(value, order, instruction)


def _dies(value: Local, order: int, instruction: Instruction) -> None:
    value.seen_in = order
    if instruction.dying:
        instruction.dying.append(value)
    else:
        instruction.dying = [value]


def _consumes(instruction: Instruction, before: list[Instruction]) -> bool:
    if not before or not before[-1].results:
        return False
    value = before[-1].results[0]
    if instruction.handler is not None and value in instruction.handler.low.live:
        return False
    return value in instruction.dying and instruction.sources.count(value) == 1


def _mask_of(values: list[Local]) -> int:
    mask = 0
    for value in values:
        mask |= 1 << value.register
    return mask


def _lowest_free(taken: int) -> int:
    return (taken ^ (taken + 1)).bit_length() - 1


def _preferred(value: Local) -> int:
    """The register that would save a move, or -1."""
    for _ in range(_MAX_HINT_CHAIN):
        hint = value.hint
        if hint is None:
            break
        if hint.register >= 0:
            return hint.register
        value = hint
    return value.wanted


class Allocator:
    __slots__ = ("raw", "reserved", "size", "taken")

    def __init__(self) -> None:
        self.size: int = 1
        self.taken: int = 0
        self.raw: int = 0  # Of the registers that are taken, those that hold no handle.
        self.reserved: int = 0  # The innermost loop's parameters: their next values want them.

    def allocate(self, block: OpBlock) -> None:
        low = block.low
        self._assign_params(low, _NO_ARGUMENTS)
        _find_last_uses(block)
        self.taken = self.raw = self.reserved = 0
        for value in low.live:
            self._take(value)
        for value in low.params:
            if value.seen_in == low.order:
                self._take(value)
        if low.loop is not None:
            for value in low.loop.params:
                self.reserved |= 1 << value.register
        if block.code:
            instructions = block.code
            block.code = []
            for instruction in instructions:
                self._assign(block, instruction)
                block.code.append(instruction)
        if block.exit is None:
            self._pass_arguments(block)
        else:
            self._assign(block, block.exit)

    def need(self, size: int) -> None:
        if size > MAX_REGISTERS:
            message = f"a function needs more than {MAX_REGISTERS:,} values at once"
            raise limit_error(None, message)
        self.size = max(self.size, size)

    def _take(self, value: Local) -> None:
        self.taken |= 1 << value.register
        if value.representation != ANY:
            self.raw |= 1 << value.register

    def _release(self, value: Local) -> None:
        others = ~(1 << value.register)
        self.taken &= others
        if value.representation != ANY:
            self.raw &= others

    def _choose(self, value: Local, taken: int, avoided: int) -> None:
        register = _preferred(value)
        if register < 0 or taken >> register & 1:
            register = _lowest_free(taken | avoided)
        value.register = register
        if register >= self.size:
            self.need(register + 1)

    def _assign(self, block: OpBlock, instruction: Instruction) -> None:
        opcode = instruction.opcode
        if opcode.note == RETRIES:
            instruction.roots = self.taken ^ self.raw
        for value in instruction.dying:
            self._release(value)
        if opcode.note == CALLS:
            kept = self.taken
            instruction.roots = kept ^ self.raw
            if instruction.handler is not None:
                for value in instruction.dying:
                    if value in instruction.handler.low.live:
                        kept |= 1 << value.register
                        if value.representation == ANY:
                            instruction.roots |= 1 << value.register
            if opcode.slides:
                self._place_frame(block, instruction, kept)
        instruction.consumes = _consumes(instruction, block.code)
        numbers = slots = instruction.slots
        if numbers:
            slots = instruction.slots = []
        for value in instruction.results:
            self._choose(value, self.taken, self.reserved)
            self._take(value)
            slots.append(value.register)
        if numbers is not slots and opcode.numbers_lead:
            slots.extend(numbers)
        for value in instruction.sources:
            slots.append(value.register)
        if numbers is not slots and not opcode.numbers_lead:
            slots.extend(numbers)
        for value in instruction.results:
            if value.seen_in != block.low.order:
                self._release(value)

    def _place_frame(self, block: OpBlock, call: Instruction, kept: int) -> None:
        """The callee's frame starts just past the live registers and its return slot."""
        slide = kept.bit_length() + 1
        sources = call.sources
        if call.opcode.link and len(sources) > MAX_CALL:
            for value in sources:
                slide = max(slide, value.register + 1 - MAX_CALL)
            moves: dict[int, int] = {}
            for index in range(MAX_CALL, len(sources)):
                moves[slide + index] = sources[index].register
            add_moves(block.code, moves, 0)
            call.sources = sources[:MAX_CALL]
            self.need(slide + len(sources))
        call.slots.append(slide)

    def _assign_params(self, block: Block, arguments: list[Operand]) -> None:
        """The first jump to a block decides, so that it needs few moves."""
        if not block.params or block.params[0].register >= 0:
            return
        taken = _mask_of(block.live)
        for index, value in enumerate(arguments):
            if isinstance(value, Local) and not taken >> value.register & 1:
                block.params[index].register = value.register
                taken |= 1 << value.register
        for param in block.params:
            if param.register < 0:
                self._choose(param, taken, 0)
                taken |= 1 << param.register

    def _pass_arguments(self, block: OpBlock) -> None:
        if not block.arguments:
            return
        params: list[Local] | None = None
        if block.successors:
            self._assign_params(block.successors[0].low, block.arguments)
            params = block.successors[0].low.params
        moves: dict[int, int] = {}
        constants: dict[int, int] = {}
        for index, value in enumerate(block.arguments):
            target = index if params is None else params[index].register
            if isinstance(value, Literal):
                constants[target] = int(value.value)
            elif isinstance(value, Local) and value.register != target:
                moves[target] = value.register
        self.need(len(block.arguments))
        # The moves come last if they can, to be part of the jump.
        for target, word in constants.items():
            if not self.taken >> target & 1:
                add_constant(block.code, target, word)
        add_moves(block.code, moves, self.size)
        for target, word in constants.items():
            if self.taken >> target & 1:
                add_constant(block.code, target, word)
