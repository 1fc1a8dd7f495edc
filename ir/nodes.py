# translate: cython
"""The intermediate representation: every value has a name, and control flow is jumps to joins.

A structure is a block and a functor is a function. A variable or join is in scope from its
statement to the end of that body, nested bodies included; a join never crosses a function.

Closure conversion gives the back ends a `Program` in the same nodes. There, functions are closed
and not nested, and `Return` and `TailCall` appear. What is marked "early" holds only before that.
"""

from __future__ import annotations

from gvm.primitives.entry import ANY, INTEGER, PURE, REAL, WORD64

# Values of `Let.op`. Unless it says otherwise, an operation reads args[0].
PRIMITIVE = 0  # The table's entry `name`, on args.
BLOCK = 1  # Holds args (one or more), under the tag `number`. `name` is for heap reports.
FIELD = 2  # Field `number` of a block or closure. `name` is the constructor that it belongs to.
WRAP = 3  # A small record of two or more fields under the tag `number`; else a BLOCK of one field.
UNWRAP = 4  # Undoes WRAP. Early, `number` is 1 if the block is known to have one field.
TAG = 5  # A constructor's number: the integer itself, or a block's tag less one.
CALL = 6  # Runs `callee` with one of args for each parameter. Early, args[0] names the callee.
APPLY = 7  # Applies the closure args[0] to args[1], or to the record of args[1:] if that is longer.
CLOSURE = 8  # Of `callee`: field 0 is its code, and args are the fields after that.
GET_GLOBAL = 9  # Reads the global whose symbol is `number`.
SET_GLOBAL = 10  # Writes it, once, before any read.
BUILTIN_EXCEPTION = 11  # The exception name BUILTIN_EXCEPTIONS[number].
NEW_EXCEPTION = 12  # Early: an exception name, which is a BLOCK that must not be shared or copied.
COPY = 13  # Early: args[0] itself.
TAKE_GLOBAL = 14  # Reads the global `number` for the last time, and empties it.

MAX_FLAT_FIELDS = 62  # The largest record that WRAP counts as small.
MAX_SPREAD = 12  # The most parameters that stand for one record.

# An exception value is a block of its name and its argument (0 if it has none). A name is a block
# of two strings: what it is called, and a description of the argument's type.
EXCEPTION_TAG = 1

# Values of `Let.name` for blocks.
EXCEPTION_NAME = "exn"
STRUCTURE_NAME = "structure"
CLOSURE_NAME = "(closure)"  # For a FIELD of one, which some hosts number differently.

# Starts the `Var.name` of a variable that holds a top-level value in place of its global.
TOP_LEVEL_PREFIX = "val "
# Then, after naming.py, this starts a name that the user wrote. Labels may follow, as in "s #bus".
OWN = "\\"
ENVIRONMENT_NAME = "(environment)"  # The `Var.name` of a record of captured variables.

MANY = 1000  # A count of uses that is not known.


class Site:
    """A place in the source, for reports of uncaught exceptions."""

    __slots__ = ("file", "function", "function_offset", "offset")

    def __init__(self, file: str, offset: int, function: str, function_offset: int) -> None:
        self.file = file
        self.offset = offset
        self.function = function  # The enclosing one's name; "" at top level.
        self.function_offset = function_offset


class InlinedSite(Site):
    """The place `inner`, in a function that was inlined at `outer`. Either may be inlined too."""

    __slots__ = ("inner", "outer")

    def __init__(self, inner: Site, outer: Site) -> None:
        self.file = inner.file
        self.offset = inner.offset
        self.function = inner.function
        self.function_offset = inner.function_offset
        self.inner = inner
        self.outer = outer


class Atom:
    __slots__ = ()


class Word64:
    """The value of a Word64 or Int64 constant."""

    __slots__ = ("bits",)

    def __init__(self, bits: int) -> None:
        self.bits = bits  # Unsigned.


class Const(Atom):
    """A 63-bit integer, a real, a 64-bit word or a string."""

    __slots__ = ("is_number", "value")

    def __init__(self, value: int | float | Word64 | bytes, is_number: bool = False) -> None:
        self.value = value
        self.is_number = is_number  # The string holds the limbs of a large IntInf.


class Var(Atom):
    """A variable, which is bound once. The slots under a pass's name are written only by it."""

    __slots__ = (
        "bound_at",
        "calls",
        "definition",
        "depth",
        "epoch",
        "function",
        "key",
        "name",
        "owner",
        "place",
        "projections",
        "replacement",
        "representation",
        "top",
        "uses",
    )

    def __init__(self, name: str) -> None:
        self.name = name  # For dumps and reports. It is not unique, and may be empty.
        self.representation: int = ANY  # Holds for every value that it is ever bound to.
        self.definition: Let | None = None
        self.function: Function | None = None
        self.top: TopLevel | None = None
        self.replacement: Atom | None = None  # What is being substituted for it.
        # The census:
        self.epoch: int = 0  # Which census the counts belong to.
        self.uses: int = MANY
        self.calls: int = 0
        self.projections: int = 0  # Uses that only read or write a field of it.
        self.place: Body | None = None  # The body that holds every use, if one does.
        self.owner: int = 0  # Numbers the function that holds every use, or is -1.
        # The simplifier:
        self.bound_at: int = 0  # By its clock.
        self.key: Const | None = None  # What an enclosing switch has found it to be.
        # The linker:
        self.depth: int = 0  # How many functions enclose its binding.


class Statement:
    __slots__ = ()


class Exit:
    __slots__ = ()


class Body:
    __slots__ = ("exit", "region", "statements")

    def __init__(self, statements: list[Statement], exit: Exit) -> None:
        self.statements = statements
        self.exit = exit
        self.region: Join | None = None  # Its innermost loop, or else its function's result.


class Join:
    """A labelled body. A handler is a join of one parameter that only exceptions reach."""

    __slots__ = (
        "arms",
        "body",
        "copy",
        "declared_at",
        "entered_in",
        "has_handler",
        "is_handler",
        "is_loop",
        "jumps",
        "params",
    )

    def __init__(self, params: list[Var], body: Body) -> None:
        self.params = params
        self.body = body
        self.is_handler: bool = False
        self.is_loop: bool = False
        self.copy: Join | None = None  # What is being substituted for it.
        # The census:
        self.entered_in: int = 0  # The latest census that found a way into it.
        self.has_handler: bool = False  # It is one, or declares one.
        # The simplifier:
        self.declared_at: int = 0  # By its clock.
        self.jumps: list[Body] = []  # The simplified bodies that end by jumping here.
        self.arms: dict[int, Join] | None = None  # Cases of its switch that jumps enter directly.


class Function:
    """If `spread`, its parameters are the fields of its one argument; else a function that is used
    as a value has one parameter. A closure is passed after them, and may go without a parameter.
    """

    __slots__ = (
        "body",
        "continuation",
        "group",
        "is_cold",
        "is_copied",
        "is_exported",
        "is_functor",
        "is_pending",
        "is_recursive",
        "is_simplified",
        "is_thunk",
        "is_unrolled",
        "join",
        "makes_calls",
        "origin",
        "params",
        "result",
        "returns",
        "returns_block",
        "size",
        "spread",
        "static",
        "symbol",
        "var",
    )

    def __init__(self, var: Var, params: list[Var], spread: int, result: Join, body: Body) -> None:
        self.var = var
        self.params = params
        self.spread = spread  # The number of fields, or 0.
        self.result = result  # Early, a jump here returns.
        self.body = body
        self.symbol: int = -1  # Names its code across the units of a session.
        self.is_cold: bool = False  # Its callers seldom call it, and should pay only when they do.
        self.is_copied: bool = False  # Then a separately compiled caller depends on its body.
        self.is_exported: bool = False  # Separately compiled units call it.
        self.is_functor: bool = False
        self.is_thunk: bool = False  # It only holds the right-hand side of a structure-level `val`.
        self.origin: Site | None = None  # As for a Let.
        self.size: int = MANY
        self.is_recursive: bool = True
        self.is_unrolled: bool = False
        self.makes_calls: bool = True
        self.returns: bool = True
        self.returns_block: bool = False  # A new one, on some path.
        self.static: int = 0  # A bit for each parameter that recursive calls pass on unchanged.
        self.continuation: Join | None = None  # Where every call of it goes on, if they agree.
        self.join: Join | None = None  # What calls of it turn into jumps to.
        self.group: Functions | None = None  # Set while the census is inside that group.
        self.is_pending: bool = False  # Waits to be moved to its only call.
        self.is_simplified: bool = False  # Simplified, and so safe to copy.


class Let(Statement):
    """An exception goes to `handler`, or to the caller if there is none."""

    __slots__ = (
        "args",
        "callee",
        "effect",
        "handler",
        "name",
        "number",
        "op",
        "origin",
        "site",
        "var",
    )

    def __init__(self, var: Var, op: int, args: list[Atom], number: int, name: str) -> None:
        self.var = var
        self.op = op
        self.args = args
        self.number = number
        self.name = name
        self.effect: int = PURE
        self.callee: Function | None = None
        self.handler: Join | None = None
        self.site: Site | None = None  # Of a call or primitive, unless traces omit it.
        # The place in the user's text that profiles blame. Code of the Basis has none, until a
        # copy of it takes that of the call.
        self.origin: Site | None = None


class Functions(Statement):
    """Early: functions that may call each other."""

    __slots__ = ("functions", "inlined_at")

    def __init__(self, functions: list[Function]) -> None:
        self.functions = functions
        self.inlined_at: Let | None = None  # The call that the body around them is replacing.


class Joins(Statement):
    """One join, or, for a loop, joins that are in scope in each other's bodies too."""

    __slots__ = ("is_loop", "joins")

    def __init__(self, joins: list[Join], is_loop: bool) -> None:
        self.joins = joins
        self.is_loop = is_loop


class Jump(Exit):
    __slots__ = ("args", "join")

    def __init__(self, join: Join, args: list[Atom]) -> None:
        self.join = join
        self.args = args


class Switch(Exit):
    """Runs the arm whose key is the TAG of `subject`. The last arm has no key: it takes the rest.

    `count` is how many constructors the type has, or 0 for integers. `constants` has a bit set for
    each constructor that is an integer, and is -1 if all are. `if` has the keys [1] and count 2.
    """

    __slots__ = ("arms", "constants", "count", "keys", "subject")

    def __init__(
        self, subject: Atom, keys: list[int], arms: list[Body], count: int, constants: int
    ) -> None:
        self.subject = subject
        self.keys = keys
        self.arms = arms
        self.count = count
        self.constants = constants


class Raise(Exit):
    """With no `site`, it passes on an exception that no rule matched, and keeps its trace."""

    __slots__ = ("exception", "handler", "site")

    def __init__(self, exception: Atom, handler: Join | None, site: Site | None) -> None:
        self.exception = exception
        self.handler = handler
        self.site = site


class Return(Exit):
    __slots__ = ("value",)

    def __init__(self, value: Atom) -> None:
        self.value = value


class TailCall(Exit):
    """Returns what a CALL or APPLY with no handler gives, in constant space."""

    __slots__ = ("call",)

    def __init__(self, call: Let) -> None:
        self.call = call


# Values of `TopLevel.state`.
STORED = 0  # In the library, and not read yet.
LOWERED = 1
READY = 2  # Optimised, or on its way there.


class TopLevel:
    """A statement that runs at most once, so that what it binds can be global."""

    __slots__ = ("is_linked", "order", "state", "statement")

    def __init__(self, statement: Statement | None, order: int, state: int) -> None:
        self.statement = statement
        self.order = order
        self.state = state
        self.is_linked: bool = False


class Program:
    """One unit. Symbols that it uses but does not define belong to earlier units of its session."""

    __slots__ = ("functions", "is_reentered", "main")

    def __init__(self, functions: list[Function], main: Function) -> None:
        self.functions = functions
        self.main = main  # Takes no arguments, and returns the unit's result.
        self.is_reentered: bool = False  # Then a call may return twice, by a continuation.


UNIT = Const(0)
UNFINISHED = Exit()  # Ends a body that is still being built.


def new_body() -> Body:
    return Body([], UNFINISHED)


def new_join(params: list[Var]) -> Join:
    return Join(params, new_body())


def new_function(name: str, params: list[Var], spread: int) -> Function:
    function = Function(Var(name), params, spread, new_join([]), new_body())
    function.var.function = function
    return function


def fresh_like(var: Var) -> Var:
    fresh = Var(var.name)
    fresh.representation = var.representation
    return fresh


def own_name(name: str) -> str:
    """A `Var.name` as the user would write it; "" if it is the compiler's or the library's."""
    name = name.removeprefix(TOP_LEVEL_PREFIX)
    return name[1:].lstrip() if name.startswith(OWN) else ""


def labels_in(block_name: str) -> list[str]:
    return block_name[block_name.index("{") + 1 : -1].split(", ")


def representation_of(atom: Atom) -> int:
    if isinstance(atom, Var):
        return atom.representation
    assert isinstance(atom, Const)
    if isinstance(atom.value, int):
        return INTEGER
    if isinstance(atom.value, float):
        return REAL
    return WORD64 if isinstance(atom.value, Word64) else ANY


def append_let(body: Body, op: int, args: list[Atom], number: int, name: str) -> Let:
    let = Let(Var(""), op, args, number, name)
    let.var.definition = let
    body.statements.append(let)
    return let


def bound_by(statement: Statement) -> list[Var]:
    if isinstance(statement, Let):
        return [statement.var]
    assert isinstance(statement, Functions)
    return [function.var for function in statement.functions]


def resolve(atom: Atom) -> Atom:
    if isinstance(atom, Var) and atom.replacement is not None:
        return atom.replacement
    return atom


def new_block(atom: Atom) -> Let | None:
    """The statement that allocates it, if that is known."""
    let = atom.definition if isinstance(atom, Var) else None
    return let if let is not None and (let.op == BLOCK or let.op == WRAP) else None


def is_flat_record(let: Let) -> bool:
    return let.op == BLOCK and let.number == 0 and 2 <= len(let.args) <= MAX_FLAT_FIELDS
