# translate: cython, machine-int
"""The low IR: routines of basic blocks, in static single assignment form with block parameters.

Closures are explicit blocks, a switch is a tree of branches and tables, and each operand has a
representation. ANY and INTEGER are tagged words; REAL and WORD64 are bare, which collectors must
not see. A routine's blocks come in an order that puts each local's definition before its uses.
"""

from __future__ import annotations

from gvm.ir.nodes import Site
from gvm.primitives.entry import ANY, INTEGER, LOWERED, PURE, Entry

# Values of `Step.kind`.
OPERATE = 0  # Does `operation`: a primitive, or one of operations.py.
BLOCK = 1  # Allocates a block of its sources under the tag `number`. `name` is for heap reports.
CALL = 2
APPLY = 3  # The closure is the last source. The others are its argument, or that record's fields.
# A block ends with one of these, or with a call that `is_tail`.
JUMP = 4  # Passes its sources to the parameters of its one target.
BRANCH = 5  # Goes to the first target if the test `operation` holds, and else to the second.
SWITCH = 6  # `operation` reads n; goes to the target n - `number`, or to the last if none is.
RETURN = 7
RAISE = 8  # To the caller. With no `site`, it passes on an exception and keeps its trace.

MAX_LIVE = 400  # A routine with more locals live at once spills some.

NO_OPERATION = Entry("", "", "unit", PURE, LOWERED)


class Operand:
    __slots__ = ("holds", "representation")

    def __init__(self, holds: int, representation: int) -> None:
        self.holds = holds  # What it is known to be, whether it is bare or not.
        self.representation = representation


class Local(Operand):
    """Defined by one step, or as a parameter."""

    __slots__ = ("definition", "hint", "home", "name", "register", "seen_in", "uses", "wanted")

    def __init__(self, name: str, holds: int) -> None:
        self.name = name
        self.holds = holds
        self.representation = INTEGER if holds == INTEGER else ANY
        self.definition: Step | None = None
        self.uses: int = 0
        self.home: int = -1  # From liveness.py: the order of the block that defines it.
        # From the VM's register allocator:
        self.register: int = -1
        self.hint: Local | None = None  # A parameter that it is passed to.
        self.wanted: int = -1  # The register in which a tail call passes it.
        self.seen_in: int = -1  # The order of the block in which a later use has been found.


class Literal(Operand):
    """An integer, a bare real, or the unsigned bits of a bare 64-bit word."""

    __slots__ = ("value",)

    def __init__(self, value: int | float, representation: int) -> None:
        self.value = value
        self.holds = representation
        self.representation = representation


class Cell(Operand):
    """A constant that lies in the heap. In an executable, any global root."""

    __slots__ = ("bare", "content", "fields", "name")

    def __init__(self, name: str, content: bytes | float | int | None) -> None:
        self.name = name
        self.holds = ANY
        self.representation = ANY
        self.content = content  # A constant's bytes, real or tag.
        self.bare: Literal | None = None  # A real or a 64-bit word, out of its box.
        self.fields: list[Operand] = []


class Code(Operand):
    """The address of a routine's `entry`: the first field of its closures."""

    __slots__ = ("routine",)

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.holds = INTEGER
        self.representation = INTEGER


UNIT = Literal(0, INTEGER)


class Step:
    __slots__ = (
        "callee",
        "handler",
        "is_tail",
        "kind",
        "name",
        "number",
        "operation",
        "origin",
        "results",
        "site",
        "sources",
        "targets",
    )

    def __init__(
        self, kind: int, operation: Entry, sources: list[Operand], results: list[Local], number: int
    ) -> None:
        self.kind = kind
        self.operation = operation
        self.sources = sources
        self.results = results
        self.number = number
        self.name: str = ""
        self.callee: Routine | None = None
        self.targets: list[Block] = NO_BLOCKS
        self.handler: Block | None = None  # It has no parameters, and starts with CATCH.
        self.is_tail: bool = False
        self.site: Site | None = None  # As for a `Let`.
        self.origin: Site | None = None
        for result in results:
            result.definition = self


class Block:
    __slots__ = ("live", "loop", "order", "params", "predecessors", "steps")

    def __init__(self, params: list[Local], loop: Block | None) -> None:
        self.params = params
        self.loop = loop  # The head of the innermost loop whose text holds it, perhaps itself.
        self.steps: list[Step] = []
        self.order: int = -1  # Its index in the routine.
        # From liveness.py:
        self.live: list[Local] = NO_LOCALS  # On entry, without the parameters.
        self.predecessors: list[Block] = NO_BLOCKS


class Routine:
    """One that an earlier unit defined has no blocks."""

    __slots__ = (
        "blocks",
        "callers",
        "entry",
        "has_numbers",
        "is_cold",
        "is_uniform",
        "most_in_scope",
        "name",
        "origin",
        "params",
        "results",
        "runs_once",
        "size",
        "spread",
        "symbol",
        "unit",
    )

    def __init__(self, name: str, params: list[Local]) -> None:
        self.name = name
        self.params = params
        self.results: list[Local] = [Local("", ANY)]  # They stand for what it returns.
        self.blocks: list[Block] = []
        self.symbol: int = -1
        self.unit: int = 0  # The index of the unit that defines it.
        self.origin: Site | None = None
        self.spread: int = 0
        self.size: int = 0  # About how many steps it has.
        self.most_in_scope: int = 0  # No more locals than this are live at once.
        self.callers: list[Routine] = []  # Those that call it directly.
        self.entry: Routine | None = None  # What closures and later units run, if any may.
        self.runs_once: bool = False
        self.is_cold: bool = False  # As for a `Function`.
        self.has_numbers: bool = False  # It deals with reals or 64-bit words.
        # It takes and gives one tagged word each, so any tail call to it or from it is a jump.
        self.is_uniform: bool = False


class Module:
    """The units of a whole program, or one unit of a session."""

    __slots__ = ("closures", "is_open", "is_reentered", "routines", "units")

    def __init__(self, is_open: bool) -> None:
        self.is_open = is_open  # Later units may call its top-level routines.
        self.is_reentered: bool = False  # A call may return twice, by a continuation.
        self.routines: list[Routine] = []
        self.units: list[Routine] = []
        self.closures: Routine = Routine("", [])  # Stands for whatever an APPLY runs.
        self.closures.is_uniform = True


# Shared by all the lists that start empty, which are therefore replaced rather than added to.
NO_BLOCKS: list[Block] = []
NO_LOCALS: list[Local] = []


def operate(operation: Entry, sources: list[Operand], results: list[Local], number: int) -> Step:
    return Step(OPERATE, operation, sources, results, number)


def allocate(fields: list[Operand], result: Local, tag: int) -> Step:
    return Step(BLOCK, NO_OPERATION, fields, [result], tag)


def jump(target: Block, args: list[Operand]) -> Step:
    step = Step(JUMP, NO_OPERATION, args, NO_LOCALS, 0)
    step.targets = [target]
    return step


def call(kind: int, callee: Routine, args: list[Operand]) -> Step:
    step = Step(kind, NO_OPERATION, args, [Local("", ANY)], 0)
    step.callee = callee
    return step


def leave(values: list[Operand]) -> Step:
    return Step(RETURN, NO_OPERATION, values, NO_LOCALS, 0)


def returning(step: Step) -> list[Step]:
    return [step, leave(list(step.results))]


def add_block(routine: Routine, block: Block) -> Block:
    block.order = len(routine.blocks)
    routine.blocks.append(block)
    return block


def definition_of(operand: Operand) -> Step | None:
    return operand.definition if isinstance(operand, Local) else None


def steps_of(routine: Routine) -> list[Step]:
    steps: list[Step] = []
    for block in routine.blocks:
        steps.extend(block.steps)
    return steps


def note_calls(routine: Routine) -> None:
    """For a routine that has been given steps of another."""
    for callee in dict.fromkeys([step.callee for step in steps_of(routine)]):
        if callee is not None:
            callee.callers.append(routine)


def successors_of(step: Step) -> list[Block]:
    """Each of them once."""
    if step.handler is not None:
        return [step.handler]
    return list(dict.fromkeys(step.targets)) if len(step.targets) > 1 else step.targets


def order_blocks(routine: Routine) -> None:
    """Keep the blocks that the first one reaches, in reverse postorder."""
    first = routine.blocks[0]
    seen = {first}
    finished: list[Block] = []
    path = [(first, _successors(first))]
    while path:
        block, successors = path[-1]
        if not successors:
            finished.append(block)
            path.pop()
        elif (successor := successors.pop()) not in seen:
            seen.add(successor)
            path.append((successor, _successors(successor)))
    routine.blocks = []
    for block in reversed(finished):
        add_block(routine, block)


def _successors(block: Block) -> list[Block]:
    return [target for step in reversed(block.steps) for target in successors_of(step)]


def release(routine: Routine) -> None:
    """Break a finished routine's cycles, since Python's collector is off."""
    for block in routine.blocks:
        for param in block.params:
            param.hint = None
        for step in block.steps:
            for result in step.results:
                result.definition = None
        block.loop = None
        block.steps.clear()
        block.predecessors = NO_BLOCKS
    routine.blocks.clear()
    routine.callers.clear()
