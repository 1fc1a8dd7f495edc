# translate: cython
"""The table of opcodes, which the emitter, the handler generator and the disassembler share.

An op has ten 16-bit slots. `operands` has a letter for each one in use: `=` is a result register,
`r` a source register and `n` a number. A final `k` is a 64-bit constant in slots 2 to 5. A 64-bit
link may fill slots 6 to 9.

`meaning` calls a function of dispatch.pxd, arithmetic.pxd, memory.pxd, control.pxd or
shortcuts.pxd. In it, `$1` is the value in the register of slot 1, `@1` is the same where only some
bits matter, `%1` is the raw real there, and `$k` and `%k` are the constant. The generator adds the
leading arguments.
"""

from __future__ import annotations

from struct import Struct

# What the link is in an image, which tells the loader what to put in its place.
NO_LINK = 0
NUMBER = 1  # Stays as it is.
CODE = 2  # An op's number, or the complement of an index into the functions.
TABLE = 3  # An index into the jump tables.
CELL = 4  # An index into the cells.
PRIMITIVE = 5  # An index into the table of primitives.
FORM = 6  # Only slots 8 and 9: the low half of a handle, with an index into the shapes.
ENTRY = 7  # As CODE, for a closure to hold.

# Which registers the op's note lists as roots.
NO_NOTE = 0
RAISES = 1  # None: the note gives only a site and a handler.
RETRIES = 2  # Those live before it, since it runs again after a collection.
CALLS = 3  # Those live across it.

# Which op a fused handler may run next.
FALLS = 0
JUMPS = 1  # The one that the link names.
ENDS = 2  # None.

# Added to an opcode's number if the op is the only reader of the result of the op before it.
CONSUMES = 0x100

MAX_MOVES = 3
MAX_FIELDS = 4
MAX_BLOCK = 7
MAX_CAPTURES = 4
MAX_CALL = 4
MAX_APPLY = 6
MAX_RESULTS = 6


class Opcode:
    __slots__ = (
        "examines",
        "flow",
        "forwards",
        "has_constant",
        "layout",
        "link",
        "meaning",
        "name",
        "note",
        "number",
        "numbers_lead",
        "operands",
        "opposite",
        "slides",
    )

    def __init__(
        self, name: str, operands: str, meaning: str, link: int, note: int, flow: int
    ) -> None:
        self.name = name
        self.operands = operands
        self.meaning = meaning
        self.link = link
        self.note = note
        self.flow = flow
        self.number: int = len(OPCODES)
        self.opposite: Opcode | None = None  # The branch that is taken when this one is not.
        self.has_constant: bool = operands.endswith("k")
        self.numbers_lead: bool = operands.lstrip("=").startswith("n")  # They precede the sources.
        self.slides: bool = note == CALLS and operands.startswith("=n")  # Slot 1 says how far.
        self.examines: bool = link == CODE and operands in ("r", "rk")  # A branch on one value.
        # A fused handler can pass the value of slot 0 on to the next op.
        self.forwards: bool = self.examines or operands.startswith("=")
        self.layout: Struct = _layout(operands, link)


def _layout(operands: str, link: int) -> Struct:
    """An op in an image: its opcode's number, its note's number, slots, constant and link."""
    used = len(operands.rstrip("k"))
    fields = f"=qi{used}H"
    if operands.endswith("k"):
        fields += f"{4 - 2 * used}xq"
        used = 6
    if link == NO_LINK:
        return Struct(f"{fields}{20 - 2 * used}x")
    return Struct(f"{fields}{16 - 2 * used}xI" if link == FORM else f"{fields}{12 - 2 * used}xq")


OPCODES: dict[str, Opcode] = {}


def _define(
    name: str,
    operands: str,
    meaning: str,
    link: int = NO_LINK,
    note: int = NO_NOTE,
    flow: int = FALLS,
) -> Opcode:
    opcode = OPCODES[name] = Opcode(name, operands, meaning, link, note, flow)
    return opcode


def _define_control() -> None:
    _define("const", "=k", "give($k)")
    _define("code", "=", "give(<Value>link_of(c.op)[0])", ENTRY)
    _define("cell", "=", "give((<Value*>link_of(c.op)[0])[0])", CELL)
    _define("set_cell", "r", "set_cell()", CELL)
    _define("jump0", "", "go_to()", CODE, flow=JUMPS)
    for n in range(1, MAX_MOVES + 1):
        _define(f"move{n}", "=" * n + "r" * n, f"move_on({n})")
        _define(f"jump{n}", "=" * n + "r" * n, f"move_and_jump({n})", CODE, flow=JUMPS)
    _define("switch_int", "rnk", "pick(entry_for_int(c, $0))", TABLE, flow=ENDS)
    _define("switch_tag", "r", "pick(tag_of(@0) - <Index>1)", TABLE, flow=ENDS)
    _define("switch_mixed", "r", "pick(entry_for_constructor($0))", TABLE, flow=ENDS)
    for n in range(MAX_CALL + 1):
        _define(f"call{n}", "=n" + "r" * n, f"call({n})", CODE, CALLS)
    for n in range(1, MAX_APPLY + 1):
        _define(f"apply{n}", "=nr" + "r" * n, f"apply({n}, False)", note=CALLS)
        _define(f"tail_apply{n}", "nnr" + "r" * n, f"tail_apply({n})", note=CALLS, flow=ENDS)
    _define("return", "r", "leave($0)", flow=ENDS)
    _define("return_k", "k", "leave($k)", flow=ENDS)
    for n in range(1, MAX_RESULTS + 1):  # Results that a return does not carry.
        _define(f"pass{n}", "r" * n, f"pass_results({n})")
        _define(f"receive{n}", "=" * n, f"receive_results({n})")
    _define("raise", "r", "throw(True)", note=RAISES, flow=ENDS)
    _define("reraise", "r", "throw(False)", note=RAISES, flow=ENDS)
    _define("trace", "", "start_trace()", note=RAISES)  # A raise that is a jump.
    _define("mark", "", "go_on()")  # Only for profiles; see places.py.
    _define("catch", "=", "give(c.m.exception)")
    _define("uncaught", "=", "give(c.m.uncaught)")
    for n in range(6):
        _define(f"primitive{n}", "=" + "r" * n, f"call_primitive({n})", PRIMITIVE, CALLS)
    _define("equal", "=rr", "equal($1, $2, GIVE_TRUTH)", PRIMITIVE, CALLS)
    for name in ("compare_strings", "big_add", "big_sub", "big_mul"):
        _define(name, "=rr", name + "($1, $2)", PRIMITIVE, CALLS)


def _define_conditions() -> None:
    """Each gives a branch if it holds, a branch unless it holds, and an op for its truth."""
    for name, operands, test in (
        ("less", "rr", "${x} < ${y}"),
        ("less_k", "rk", "${x} < $k"),
        ("same", "rr", "${x} == ${y}"),
        ("same_k", "rk", "${x} == $k"),
        ("below", "rr", "<uint64_t>${x} < <uint64_t>${y}"),
        ("below_k", "rk", "<uint64_t>${x} < <uint64_t>$k"),
        ("small", "r", "(@{x} & HANDLE) == 0"),
        ("tag", "rk", "(@{x} & (TAG_MASK | HANDLE)) == $k"),
        ("text", "rk", "is_text(c, @{x}, $k)"),
        ("real_less", "rr", "%{x} < %{y}"),
        ("real_less_equal", "rr", "%{x} <= %{y}"),
        ("real_equal", "rr", "%{x} == %{y}"),
    ):
        holds = test.format(x=0, y=1)
        when = _define(f"if_{name}", operands, f"branch({holds})", CODE)
        unless = _define(f"unless_{name}", operands, f"branch(not ({holds}))", CODE)
        when.opposite, unless.opposite = unless, when
        _define(f"is_{name}", "=" + operands, f"give(make_bool({test.format(x=1, y=2)}))")
    when = _define("if_equal", "rr", "equal($0, $1, BRANCH_IF_TRUE)", CODE, RAISES)
    unless = _define("unless_equal", "rr", "equal($0, $1, BRANCH_IF_FALSE)", CODE, RAISES)
    when.opposite, unless.opposite = unless, when


def _define_integers() -> None:
    _define("add", "=rr", "int_add($1, $2)", note=RAISES)
    _define("add_k", "=rk", "int_add($1, $k)", note=RAISES)
    _define("sub", "=rr", "int_sub($1, $2)", note=RAISES)
    _define("mul", "=rr", "int_mul($1, int_of($2))", note=RAISES)
    _define("mul_k", "=rk", "int_mul($1, $k)", note=RAISES)
    _define("min", "=rr", "give(min($1, $2))")
    _define("max", "=rr", "give(max($1, $2))")
    for quotient, remainder, floored in (("div", "mod", True), ("quot", "rem", False)):
        _define(quotient, "=rr", f"int_quotient($1, $2, {floored})", note=RAISES)
        _define(remainder, "=rr", f"int_remainder($1, $2, {floored})", note=RAISES)
        by_constant = f"_by_constant(c, $1, {floored})"
        _define(f"{quotient}_k", "=rk", f"give(make_int(quotient{by_constant}))", NUMBER)
        _define(f"{remainder}_k", "=rk", f"give(remainder{by_constant})", NUMBER)
    for name, operator in (("word_add", "+"), ("and", "&"), ("or", "|"), ("xor", "^")):
        _define(name, "=rr", f"give($1 {operator} $2)")
        _define(f"{name}_k", "=rk", f"give($1 {operator} $k)")
    _define("word_sub", "=rr", "give($1 - $2)")
    _define("word_mul", "=rr", "give($1 * int_of($2))")
    _define("word_mul_k", "=rk", "give($1 * $k)")
    _define("word_div", "=rr", "word_divide($1, $2, False)", note=RAISES)
    _define("word_mod", "=rr", "word_divide($1, $2, True)", note=RAISES)
    for name in ("shift_left", "shift_right", "shift_signed"):
        _define(name, "=rr", f"give({name}($1, $2))")
    _define("shift_right_k", "=rk", "give(<Value>(<uint64_t>$1 >> $k) & -2)")
    _define("shift_signed_k", "=rk", "give(($1 >> $k) & -2)")


def _define_wide_words() -> None:
    _define("bits_mul", "=rr", "give($1 * $2)")
    _define("bits_mul_checked", "=rr", "int_mul($1, $2)", note=RAISES)
    _define("bits_div", "=rr", "bits_divide($1, $2)", note=RAISES)
    _define("int64_div", "=rr", "int64_divide($1, $2, False)", note=RAISES)
    _define("int64_mod", "=rr", "int64_divide($1, $2, True)", note=RAISES)
    _define("bits_shift_left", "=rr", "give(bits_shift_left($1, $2))")
    _define("bits_shift_right", "=rr", "give(bits_shift_right($1, $2))")
    _define("bits_shift_signed", "=rr", "give($1 >> shift_count($2))")
    _define("bits_shift_right_k", "=rk", "give(<uint64_t>$1 >> $k)")
    _define("bits_shift_signed_k", "=rk", "give($1 >> $k)")
    _define("box_bits", "=r", "box($1, 8, STRING)", note=RETRIES)
    _define("unbox_bits", "=r", "give(unboxed_bits(c, @1))")


def _define_reals() -> None:
    for name, operator in (("add", "+"), ("sub", "-"), ("mul", "*"), ("div", "/")):
        _define(f"real_{name}", "=rr", f"give_real(%1 {operator} %2)")
        _define(f"real_{name}_k", "=rk", f"give_real(%1 {operator} %k)")
    _define("real_sqrt", "=r", "give_real(sqrt(%1))")
    _define("real_from_int", "=r", "give_real(<double>int_of($1))")
    _define("real_floor", "=r", "real_to_int(%1, True)", note=RAISES)
    _define("real_trunc", "=r", "real_to_int(%1, False)", note=RAISES)
    _define("real_call1", "=r", "give_real((<RealFunction1>link_of(c.op)[0])(%1))", PRIMITIVE)
    _define("real_call2", "=rr", "give_real((<RealFunction2>link_of(c.op)[0])(%1, %2))", PRIMITIVE)
    _define("tag_real", "=r", "tag_or_box(%1)", note=RETRIES)
    _define("untag_real", "=r", "give_real(untagged(c, $1))")


def _define_objects() -> None:
    for n in range(1, MAX_BLOCK + 1):
        _define(f"block{n}", "=" + "r" * n, f"new_block({n})", FORM, RETRIES)
    for n in range(MAX_CAPTURES + 1):
        _define(f"closure{n}", "=n" + "r" * n, f"new_closure({n})", ENTRY, RETRIES)
    # A larger object is made in steps, with no collection between them.
    _define("reserve", "k", "reserve_words()", note=RETRIES)
    for n in range(1, MAX_BLOCK + 1):
        _define(f"fill{n}", "r" * n, f"fill_words({n})")
    _define("seal", "=k", "give(make_handle(c.m.rt.heap.top - $k, form_in(c.op)[0]))", FORM)
    _define("wrap", "=r", "wrap($1)", FORM, RETRIES)
    _define("unwrap", "=r", "give(unwrapped(c, @1))")
    _define("constructor", "=r", "give(constructor_number($1))")
    for n in range(1, MAX_FIELDS + 1):
        _define(f"field{n}", "=" * n + "rn", f"load_fields({n}, c.op.slots[{n + 1}])")
    _define("first", "=r", "load_fields(1, 0)")
    _define("second", "=r", "load_fields(1, 1)")
    _define("pair", "==r", "load_fields(2, 0)")
    _define("field_real", "=rn", "give_real(untagged(c, fields_of(c.heap, @1)[c.op.slots[2]]))")
    _define("field_at", "=rr", "give(fields_of(c.heap, @1)[int_of($2)])")
    _define("set_ref", "rr", "store(0, index_of(@1))")
    _define("set_field", "rrn", "store(1, index_of(@0) + c.op.slots[2])")
    _define("set_field_at", "rrr", "store(1, index_of(@0) + int_of($2))")
    _define("length", "=r", "give(fields_of(c.heap, @1)[-1])")
    _define("element", "=rr", "get_element(@1, $2, False)", note=RAISES)
    _define("element_real", "=rr", "get_element(@1, $2, True)", note=RAISES)
    _define("set_element", "rrr", "set_element(@1, $2)", note=RAISES)
    _define("char_string", "=r", "box(int_of($1), 1, STRING)", note=RETRIES)
    _define("byte_length", "=r", "give(make_int(byte_count(c.heap, @1)))")
    _define("byte", "=rr", "get_byte(@1, $2)", note=RAISES)
    _define("set_byte", "rrr", "set_byte(@1, $2)", note=RAISES)
    _define("packed", "=rrrr", "get_packed()", note=RAISES)
    _define("set_packed", "rrrrr", "set_packed()", note=RAISES)


_define_control()
_define_conditions()
_define_integers()
_define_wide_words()
_define_reals()
_define_objects()
