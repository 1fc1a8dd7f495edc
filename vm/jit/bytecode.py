"""Reads a function of an image back as a flow graph, and finds what its registers hold where.

A set of registers is a bit mask. A register is *dirty* where machine code has its value only in a
processor's register, and the frame does not.
"""

from __future__ import annotations

import marshal
from bisect import bisect_right
from functools import cached_property
from itertools import compress, count

from gvm.primitives.layout import SHAPE_SHIFT
from gvm.vm import opcodes
from gvm.vm.image import NOTE, OP_BYTES, WORD, decode_op
from gvm.vm.opcodes import MAX_CALL

MAX_REGISTERS = 64  # A function with more stays interpreted, as does one with more ops than this:
MAX_OPS = 6000

_GIVE_REALS = (
    *("real_add", "real_sub", "real_mul", "real_div", "real_sqrt", "real_from_int", "real_call"),
    *("untag_real", "field_real", "element_real"),
)


class Bytecode:
    """The parts of an image that say what it does.

    `shapes` are the numbers that it was given, and `ops_run` has a flag for each op.
    """

    def __init__(self, image: bytes, shapes: list[int] | None = None, ops_run: bytes = b"") -> None:
        parts = marshal.loads(image)
        entry, _, self.ops, self.tables, self.notes, _, self.functions, self.defined = parts[:8]
        self.shapes = shapes or list(range(len(parts[10])))
        self.arities: dict[int, int] = parts[-1]
        self.symbols = {start: symbol for symbol, start in self.defined.items()}
        self.starts = sorted([*self.symbols, entry])
        self.ops_run = ops_run or b"\1" * (len(self.ops) // OP_BYTES)

    def by_function(self, ops: list[int]) -> dict[int, list[int]]:
        """Under the first op of each, in order of their first mention."""
        groups: dict[int, list[int]] = {}
        for op in dict.fromkeys(ops):
            groups.setdefault(self.starts[bisect_right(self.starts, op) - 1], []).append(op)
        return groups

    @cached_property
    def closure_bodies(self) -> set[int]:
        """The first ops of the functions that have been put in closures, and not called by name."""
        enclosed: set[int] = set()
        called: set[int] = set()
        for index in compress(count(), self.ops_run):
            opcode, _, _, fields = decode_op(self.ops, index)
            if opcode.link in (opcodes.CODE, opcodes.ENTRY) and fields[-1] < 0:
                start = self.defined.get(self.functions[~fields[-1]], -1)
                (called if opcode.link == opcodes.CODE else enclosed).add(start)
        return enclosed - called

    def end_of(self, start: int) -> int:
        following = bisect_right(self.starts, start)
        return self.starts[following] if following < len(self.starts) else len(self.ops) // OP_BYTES


class Op:
    def __init__(self, code: Bytecode, index: int) -> None:
        opcode, _, note, fields = decode_op(code.ops, index)
        self.index = index
        self.opcode = opcode
        self.has_run = bool(code.ops_run[index])
        by_letter = list(zip(opcode.operands, fields, strict=False))
        self.results = [field for letter, field in by_letter if letter == "="]
        self.sources = [field for letter, field in by_letter if letter == "r"]
        self.numbers = [field for letter, field in by_letter if letter == "n"]
        self.constant = fields[len(opcode.operands) - 1] if opcode.has_constant else 0
        self.link = fields[-1] if opcode.link != opcodes.NO_LINK else 0
        if opcode.link == opcodes.FORM:
            shape, form = divmod(self.link, 1 << SHAPE_SHIFT)
            self.link = code.shapes[shape] << SHAPE_SHIFT | form
        self.roots, self.handler, wider = 0, -1, -1
        if opcode.note != opcodes.NO_NOTE:
            self.roots, wider, self.handler, *_ = NOTE.unpack_from(code.notes, note * NOTE.size)
        self.is_too_wide = wider >= 0 or max(self.results, default=0) >= MAX_REGISTERS

        self.symbol = 0  # Of the function that it names.
        self.callee = -1  # That function's first op, if it is in this image.
        self.arity = 0
        self.successors = [index + 1] if opcode.flow == opcodes.FALLS else []
        if opcode.link == opcodes.TABLE:
            (size,) = WORD.unpack_from(code.tables, 8 * (self.link - 1))
            entries = code.tables[8 * self.link : 8 * (self.link + size)]
            self.successors = [target for (target,) in WORD.iter_unpack(entries)]
        elif opcode.link == opcodes.CODE and self.link >= 0:
            self.successors.insert(0, self.link)
        elif opcode.link == opcodes.CODE:
            symbol = self.symbol = code.functions[~self.link]
            self.callee, self.arity = code.defined.get(symbol, -1), code.arities[symbol]

        self.writes = mask_of(self.results)
        self.reads = mask_of(self.sources) | self.roots  # A collector reads the roots.
        if opcode.slides:  # Moves have put a call's further arguments in place.
            self.reads |= mask_of([self.numbers[0] + n for n in range(MAX_CALL, self.arity)])
        elif opcode.flow == opcodes.JUMPS and self.link < 0:
            self.reads |= ((1 << self.arity) - 1) & ~self.writes
        self.live = 0  # Before it.
        self.kept = 0  # Live across it, for a successor, a handler or a collector.
        self.dirty = 0  # Before it.
        self.follows_call = True  # On every path from the function's start.
        self.reals = 0  # Those that are likely to hold bare reals, before it.


def mask_of(registers: list[int]) -> int:
    return sum(1 << register for register in set(registers))


def registers_in(mask: int) -> list[int]:
    return [register for register in range(mask.bit_length()) if mask >> register & 1]


def saves_all(op: Op) -> bool:
    """Does it always put what is live in the frame, as any call that may collect must?"""
    return op.opcode.slides or op.opcode.name.startswith("primitive")


class Function:
    def __init__(self, code: Bytecode, start: int) -> None:
        self.start = start
        self.arity: int = code.arities.get(code.symbols.get(start, 0), 0) * (start in code.symbols)
        end = code.end_of(start)
        self.ops = {index: Op(code, index) for index in range(start, min(end, start + MAX_OPS))}
        self.is_compilable = end - start <= MAX_OPS and not any(
            op.is_too_wide or op.reads >> MAX_REGISTERS for op in self.ops.values()
        )
        self.loop_heads: set[int] = set()
        self.reals = 0  # Anywhere.
        self.leaders = {start}  # The ops that something other than the one before leads to.
        if self.is_compilable:
            self._find_liveness()
            self._ordered = self._order()
            self._find_reals()
            self._find_first_calls()

    def _exits(self, op: Op) -> list[int]:
        return [*op.successors, op.handler] if op.handler >= 0 else op.successors

    def _order(self) -> list[Op]:
        """Reverse postorder. It finds the loops and the leaders on the way."""
        is_open = {self.start: True}
        path = [(self.ops[self.start], iter(self._exits(self.ops[self.start])))]
        finished = []
        while path:
            op, exits = path[-1]
            target = next(exits, -1)
            if target < 0:
                is_open[op.index] = False
                finished.append(path.pop()[0])
                continue
            if len(op.successors) > 1 or op.opcode.flow != opcodes.FALLS or target != op.index + 1:
                self.leaders.add(target)
            if target not in is_open:
                is_open[target] = True
                path.append((self.ops[target], iter(self._exits(self.ops[target]))))
            elif is_open[target]:
                self.loop_heads.add(target)
        self.leaders |= self.loop_heads
        return finished[::-1]

    def _find_liveness(self) -> None:
        has_changed = True
        while has_changed:
            has_changed = False
            for op in reversed(self.ops.values()):
                after = 0
                for successor in op.successors:
                    after |= self.ops[successor].live
                op.kept = after & ~op.writes | op.roots
                if op.handler >= 0:
                    op.kept |= self.ops[op.handler].live
                has_changed |= op.kept | op.reads != op.live
                op.live = op.kept | op.reads

    def _find_first_calls(self) -> None:
        pending = [self.ops[self.start]]
        while pending:
            op = pending.pop()
            if op.follows_call:
                op.follows_call = False
                if not op.opcode.slides:
                    pending += [self.ops[target] for target in self._exits(op)]
                elif op.handler >= 0:
                    pending.append(self.ops[op.handler])

    def _find_reals(self) -> None:
        """Only a guide to which kind of processor's register should carry a value round a loop."""
        has_changed = any(op.opcode.name.startswith(_GIVE_REALS) for op in self._ordered)
        while has_changed:
            has_changed = False
            for op in self._ordered:
                given = op.writes if op.opcode.name.startswith(_GIVE_REALS) else 0
                if op.opcode.name.startswith(("move", "jump")):
                    moves = zip(op.results, op.sources, strict=True)
                    given = mask_of([to for to, source in moves if op.reals >> source & 1])
                for target in op.successors:
                    following = self.ops[target]
                    fresh = (op.reals & ~op.writes | given) & following.live & ~following.reals
                    following.reals |= fresh
                    self.reals |= fresh
                    has_changed |= bool(fresh)

    def dirty_after(self, op: Op) -> int:
        return op.writes if saves_all(op) else op.dirty | op.writes

    def find_dirt(self, in_registers: int) -> None:
        """A loop that makes calls starts clean, so it does not save its invariants in each turn."""
        order = self._ordered
        ranks = {op.index: rank for rank, op in enumerate(order)}
        calls = [0]
        for op in order:
            calls.append(calls[-1] + saves_all(op))
        calling_loops = {
            target
            for rank, op in enumerate(order)
            for target in op.successors
            if ranks[target] <= rank and calls[ranks[target]] < calls[rank + 1]
        }
        if self.start not in calling_loops:
            order[0].dirty = in_registers
        has_changed = True
        while has_changed:
            has_changed = False
            for rank, op in enumerate(order):
                for target in op.successors:
                    if target not in calling_loops or ranks[target] <= rank:
                        following = self.ops[target]
                        fresh = self.dirty_after(op) & following.live & ~following.dirty
                        following.dirty |= fresh
                        has_changed |= bool(fresh) and ranks[target] <= rank
