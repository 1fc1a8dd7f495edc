# translate: cython
"""Chooses the instructions for a routine's steps. operations.py does so for each operation."""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.calls import make_jump
from gvm.ir.low.graph import UNIT, Block, Code, Local, Operand, Routine, Step
from gvm.ir.nodes import Site
from gvm.primitives import layout
from gvm.primitives.entry import ANY, REAL
from gvm.vm.emit.graph import Instruction, OpBlock
from gvm.vm.emit.loads import gather_loads
from gvm.vm.emit.operands import Builder, word_of
from gvm.vm.emit.operations import form_of, select_operation, select_test
from gvm.vm.image import ImageWriter
from gvm.vm.opcodes import MAX_APPLY, MAX_BLOCK, MAX_CALL, MAX_CAPTURES, NO_NOTE

_SWITCHES = {"integer_key": "switch_int", "tag_key": "switch_tag", "constructor": "switch_mixed"}
_BLOCKS = [f"block{size}" for size in range(MAX_BLOCK + 1)]
_CALLS = [f"call{count}" for count in range(MAX_CALL + 1)]


def select(routine: Routine, image: ImageWriter) -> list[OpBlock]:
    """One for each of the routine's blocks."""
    routine.blocks[0].params = routine.params
    blocks = [OpBlock(block) for block in routine.blocks]
    blocks[0].origin = routine.origin
    selector = _Selector(Builder(image, blocks[0]), blocks)
    for block in blocks:
        make_jump(routine, block.low)
        selector.select(block)
        gather_loads(block)
    return blocks


def _first_origin(block: Block) -> Site | None:
    """A loop that starts with a test of a value is placed where an arm is."""
    origin = block.steps[0].origin
    if block.loop is block and block.steps[0].kind != graph.JUMP:
        for arm in block.steps[0].targets:
            origin = origin or arm.steps[0].origin
    return origin


def _returned_directly(results: list[Local] | list[Operand]) -> int:
    """A bare number might look like a failure, so it goes through the machine with any others."""
    return 1 if results[0].representation < REAL else 0


class _Selector:
    __slots__ = ("blocks", "code")

    def __init__(self, code: Builder, blocks: list[OpBlock]) -> None:
        self.code = code
        self.blocks = blocks

    def select(self, block: OpBlock) -> None:
        code = self.code
        code.block, code.site = block, None
        code.origin = block.origin = _first_origin(block.low) or block.origin
        for step in block.low.steps:
            if step.site is not None or step.kind >= graph.CALL:
                code.site = step.site
            if step.origin is not None:
                code.origin = step.origin
            if step.kind == graph.OPERATE:
                self._cover(select_operation(code, step), step)
            elif step.kind == graph.BLOCK:
                self._allocate(step.results, step.sources, step.number, step.name)
            elif step.is_tail:
                self._tail_call(step)
            elif step.kind < graph.JUMP:
                self._call(step)
            else:
                self._exit(step)

    def _successor(self, low: Block) -> OpBlock:
        block: OpBlock = self.blocks[low.order]
        if block.origin is None:
            block.origin = self.code.origin
        return block

    def _cover(self, instruction: Instruction, step: Step) -> None:
        """Send the exceptions of `instruction` where those of `step` go."""
        if step.handler is not None and instruction.opcode.note != NO_NOTE:
            instruction.handler = self._successor(step.handler)

    def _exit(self, step: Step) -> None:
        code = self.code
        block = code.block
        for target in step.targets:
            block.successors.append(self._successor(target))
        if step.kind == graph.JUMP:
            self._jump(step.targets[0], step.sources)
            return
        if step.kind == graph.BRANCH:
            select_test(code, step, [])
        elif step.kind == graph.RETURN:
            self._return(step.sources)
        elif step.kind == graph.RAISE:
            code.add("reraise" if step.site is None else "raise", [], code.registers(step.sources))
            block.is_cold = True
        else:
            table = code.add(_SWITCHES[step.operation.name], [], code.registers(step.sources))
            if table.opcode.has_constant:
                table.slots.append(len(step.targets) - 1)
                table.constant = 2 * step.number
        code.end()

    def _jump(self, target: Block, args: list[Operand]) -> None:
        if args:
            self.code.block.arguments = []
        for index, arg in enumerate(args):
            param: Local = target.params[index]
            value = self.code.argument(arg)
            is_loop = target.loop is target
            if isinstance(value, Local) and value is not param and (value.hint is None or is_loop):
                value.hint = param
            self.code.block.arguments.append(value)

    def _return(self, values: list[Operand]) -> None:
        code = self.code
        direct = _returned_directly(values)
        if len(values) > direct:
            code.add(f"pass{len(values) - direct}", [], code.registers(values[direct:]))
        value: Operand = values[0] if direct else UNIT
        word = word_of(value)
        if word is None:
            code.add("return", [], [code.register(value)])
        else:
            code.add("return_k", [], []).constant = word

    def _tail_call(self, step: Step) -> None:
        code = self.code
        if step.kind == graph.APPLY:
            sources = self._application(step)
            code.add(f"tail_apply{len(sources) - 1}", [], sources).slots.extend((0, 0))
            code.end()
            return
        code.block.callee = code.link_to(step.callee)
        code.block.arguments = []
        for index, arg in enumerate(step.sources):
            value = code.argument(arg)
            if isinstance(value, Local):
                value.wanted = index
            code.block.arguments.append(value)

    def _call(self, step: Step) -> None:
        code = self.code
        direct = _returned_directly(step.results)
        results = [step.results[0] if direct else Local("", ANY)]
        if step.kind == graph.APPLY:
            sources = self._application(step)
            call = code.add(f"apply{len(sources) - 1}", results, sources)
        else:
            sources = code.registers(step.sources)
            call = code.add(_CALLS[min(len(sources), MAX_CALL)], results, sources)
            call.link = code.link_to(step.callee)
        self._cover(call, step)
        if len(step.results) > direct:
            code.add(f"receive{len(step.results) - direct}", step.results[direct:], [])

    def _application(self, step: Step) -> list[Local]:
        """The closure comes first."""
        args = step.sources[:-1]
        if len(args) > MAX_APPLY:
            record = Local("", ANY)
            self._allocate([record], args, 0, "")
            args = [record]
        args.insert(0, step.sources[-1])
        return self.code.registers(args)

    def _allocate(self, results: list[Local], fields: list[Operand], tag: int, name: str) -> None:
        code = self.code
        size = len(fields)
        first = fields[0]
        if isinstance(first, Code) and size <= MAX_CAPTURES + 1:
            closure = code.add(f"closure{size - 1}", results, code.registers(fields[1:]))
            closure.slots.append((tag - layout.CLOSURE_TAG) << layout.TAG_SHIFT)
            closure.link = code.link_to(first.routine.entry)
        elif size <= MAX_BLOCK:
            block = code.add(_BLOCKS[size], results, code.registers(fields))
            block.link = form_of(code, size, tag, name)
        else:
            self._allocate_in_parts(results, fields, tag, name)

    def _allocate_in_parts(
        self, results: list[Local], fields: list[Operand], tag: int, name: str
    ) -> None:
        """Nothing may collect between the parts, so only words are loaded there."""
        code = self.code
        size = len(fields)
        words: list[Operand] = [f if word_of(f) is not None else code.register(f) for f in fields]
        if size > layout.MAX_SMALL_SIZE:
            words.insert(0, code.load(2 * size))
        code.add("reserve", [], []).constant = len(words)
        for start in range(0, len(words), MAX_BLOCK):
            part = code.registers(words[start : start + MAX_BLOCK])
            code.add(f"fill{len(part)}", [], part)
        seal = code.add("seal", results, [])
        seal.constant = size
        seal.link = form_of(code, size if size <= layout.MAX_SMALL_SIZE else 0, tag, name)
