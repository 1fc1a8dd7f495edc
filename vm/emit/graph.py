# translate: cython
"""One routine as the later passes see it: blocks of instructions on the low IR's locals."""

from __future__ import annotations

from gvm.ir.low.graph import NO_LOCALS, Block, Local, Operand
from gvm.ir.nodes import Site
from gvm.vm.opcodes import Opcode

# Most of these lists stay empty, so they start out shared, and are replaced rather than changed.
_NO_OPERANDS: list[Operand] = []
_NO_LOOPS: list[int] = []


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

    def __init__(self, opcode: Opcode, results: list[Local], sources: list[Local]) -> None:
        self.opcode = opcode
        self.results = results
        self.sources = sources
        self.slots: list[int] = []  # Only its numbers, until it is given registers.
        self.constant: int = 0
        self.link: int = 0
        self.target: OpBlock | None = None
        self.table: list[OpBlock] | None = None
        self.handler: OpBlock | None = None
        self.site: Site | None = None
        self.origin: Site | None = None
        self.dying: list[Local] = NO_LOCALS  # What needs no register afterwards.
        self.consumes: bool = False  # It alone reads the result of the one before it, and once.
        self.roots: int = 0  # A bit for each register that a collection must visit.


class OpBlock:
    """The instructions for a block. `exit` chooses among the successors or leaves the routine.

    Without one it jumps, passing `arguments` to its one successor or to the function `callee`.
    A branch goes to the first successor when it is taken. A switch has one for each entry.
    """

    __slots__ = (
        "arguments",
        "callee",
        "code",
        "exit",
        "is_cold",
        "loops",
        "low",
        "origin",
        "position",
        "seen_in",
        "successors",
    )

    def __init__(self, low: Block) -> None:
        self.low = low
        self.origin: Site | None = None  # For ops at its start that have none of their own.
        self.code: list[Instruction] = []
        self.exit: Instruction | None = None
        self.arguments: list[Operand] = _NO_OPERANDS  # A literal is a word, as in a register.
        self.callee: int = 0  # As a link.
        self.successors: list[OpBlock] = []
        self.seen_in: int = -1  # The order of the latest block to have noted what is live here.
        self.is_cold: bool = False  # Every path from it raises.
        self.loops: list[int] = _NO_LOOPS  # Orders of the loops it can go on with, innermost first.
        self.position: int = -1  # The number of its first op.
