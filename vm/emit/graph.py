# translate: cython
"""One function as the emitter's passes see it: blocks of instructions on virtual registers."""

from __future__ import annotations

from gvm.ir.nodes import Site
from gvm.vm.opcodes import Opcode


class Virtual:
    """A value that needs a register. It is set in one place, or by the jumps to one block."""

    __slots__ = (
        "block",
        "constant",
        "hint",
        "is_bits",
        "is_raw",
        "may_be_string",
        "name",
        "real_uses",
        "register",
        "seen_in",
        "test",
        "tests",
        "twin",
        "uses",
        "wanted",
    )

    def __init__(self, is_raw: bool) -> None:
        self.is_raw = is_raw  # A bare double or 64-bit word, which collectors must not see.
        self.is_bits: bool = False  # It is the latter.
        self.may_be_string: bool = False  # Its bits may be those of a constant string of 8 bytes.
        self.name: str = ""
        self.uses: int = 0  # As an ordinary value.
        self.real_uses: int = 0  # As a bare double.
        self.tests: int = 0  # As the subject of a switch.
        self.twin: Virtual | None = None  # The same number in the other form.
        self.test: Instruction | None = None  # A branch that is taken if it is true.
        self.constant: int | None = None  # The word it stands for, as the argument of a jump.
        self.block: Block | None = None  # Where it is set.
        self.hint: Virtual | None = None  # A parameter that it is passed to.
        self.wanted: int = -1  # The register in which a tail call passes it.
        self.register: int = -1
        self.seen_in: Block | None = None  # The block in which a later use has been found.


class Instruction:
    __slots__ = (
        "constant",
        "consumes",
        "dying",
        "handler",
        "link",
        "opcode",
        "origin",
        "results",
        "roots",
        "site",
        "slots",
        "sources",
        "table",
        "target",
    )

    def __init__(self, opcode: Opcode, results: list[Virtual], sources: list[Virtual]) -> None:
        self.opcode = opcode
        self.results = results
        self.sources = sources
        self.slots: list[int] = []  # Only its numbers, until it is given registers.
        self.constant: int = 0
        self.link: int = 0
        self.target: Block | None = None
        self.table: list[Block] | None = None
        self.handler: Block | None = None
        self.site: Site | None = None
        self.origin: Site | None = None
        self.dying: list[Virtual] = []  # What needs no register afterwards.
        self.consumes: bool = False  # It alone reads the result of the one before it, and once.
        self.roots: int = 0  # A bit for each register that a collection must visit.


class Block:
    """Ends with `exit`, which chooses among the successors or leaves the function.

    Without one it jumps, passing `arguments` to its one successor or to the function `callee`.
    A branch goes to the first successor when it is taken. A switch has one for each entry.
    """

    __slots__ = (
        "arguments",
        "callee",
        "code",
        "exit",
        "is_cold",
        "is_loop",
        "live",
        "loop",
        "loops",
        "order",
        "origin",
        "params",
        "position",
        "predecessors",
        "seen_in",
        "successors",
    )

    def __init__(self, loop: Block | None) -> None:
        self.loop = loop  # The head of the innermost loop whose text holds it.
        self.origin: Site | None = None  # For ops at its start that have none of their own.
        self.params: list[Virtual] = []
        self.code: list[Instruction] = []
        self.exit: Instruction | None = None
        self.arguments: list[Virtual] = []
        self.callee: int = 0  # As a link.
        self.successors: list[Block] = []
        self.predecessors: list[Block] = []  # A handler's include the blocks that it covers.
        self.live: set[Virtual] = set()  # On entry, without the parameters.
        self.seen_in: Block | None = None
        self.is_loop: bool = False
        self.is_cold: bool = False  # Every path from it raises.
        self.order: int = -1  # Each block comes after those that set what it uses.
        self.loops: list[int] = []  # The orders of the loops it can go on with, innermost first.
        self.position: int = -1  # The number of its first op.


def release(blocks: list[Block], values: list[Virtual]) -> None:
    """Break a finished function's cycles, since Python's collector is off."""
    for block in blocks:
        block.loop = block.seen_in = block.exit = None
        block.code.clear()
        block.params.clear()
        block.arguments.clear()
        block.live.clear()
        block.successors.clear()
        block.predecessors.clear()
    for value in values:
        value.twin = value.hint = None
