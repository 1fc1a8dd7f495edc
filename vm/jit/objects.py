"""The opcodes that make, read, change and compare objects, in LLVM, as in numbers.py.

A name here stands for each opcode that adds a count to it. An allocation finds its room made.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from gvm.primitives import layout
from gvm.primitives.layout import HANDLE, MUTABLE, RAW, SIZE_MASK, SIZE_SHIFT, TAG_MASK, TAG_SHIFT
from gvm.vm.jit.bytecode import Op
from gvm.vm.jit.numbers import BIAS, untagged
from gvm.vm.jit.writer import Value, Writer

_ONE_FIELD = 1 << SIZE_SHIFT


def stem_of(op: Op) -> str:
    return op.opcode.name.rstrip("0123456789")


def words_allocated(op: Op) -> int:
    """At most, leaving out a real that cannot be tagged."""
    count = len(op.sources)
    sizes = {"block": count, "closure": count + 1, "reserve": op.constant, "wrap": 1}
    return (sizes | {"box_bits": 2, "char_string": 2}).get(stem_of(op), 0)


def _closure(w: Writer, *captured: Value) -> str:
    form = HANDLE | (len(captured) + 1) << SIZE_SHIFT | layout.CLOSURE_TAG << TAG_SHIFT
    return w.handle(w.allocate([w.link(~w.op.index), *captured]), form + w.op.numbers[0])


def _box(size: int, form: int, w: Writer, bits: Value) -> str:
    return w.handle(w.do("add", w.allocate([size << 32 | layout.RAW_HEADER, bits]), 1), form)


def _tag_real(w: Writer, bits: Value) -> str:
    biased = w.do("add", bits, BIAS)
    tagged = w.do("or", w.do("shl", biased, 4), w.do("lshr", biased, 60))
    w.assign("%real", tagged)
    boxed = w.begin_if(w.negated(w.has_bits(tagged, 3, 3)), True)
    w.need_room(w.room + 2)
    w.assign("%real", _box(8, layout.BOXED_REAL, w, bits))
    w.end_if(boxed)
    return w.read("%real")


def _wrap(w: Writer, value: Value) -> str:
    form = w.op.link
    is_record = w.has_bits(value, TAG_MASK | MUTABLE | RAW | 3, HANDLE)
    has_several = w.negated(w.has_bits(value, SIZE_MASK & ~_ONE_FIELD, 0))
    w.assign("%block", w.do("or", w.do("and", value, -1 << 32 | SIZE_MASK), form))
    boxed = w.begin_if(w.negated(w.value(f"and i1 {is_record}, {has_several}")), False)
    w.assign("%block", w.handle(w.allocate([value]), form | _ONE_FIELD))
    w.end_if(boxed)
    return w.read("%block")


def _unwrap(w: Writer, block: Value) -> str:
    record = w.do("and", block, -1 << 32 | SIZE_MASK | HANDLE)
    return w.choose(w.has_bits(block, SIZE_MASK, _ONE_FIELD), w.load(w.fields(block), 0), record)


def constructor_of(w: Writer, block: Value) -> str:
    """As a bare number."""
    return w.do("sub", w.do("lshr", w.do("and", block, TAG_MASK), TAG_SHIFT), 1)


def either_constructor(w: Writer, value: Value) -> str:
    return w.choose(w.has_bits(value, HANDLE, 0), w.do("ashr", value, 1), constructor_of(w, value))


def _load_fields(first: int | None, w: Writer, block: Value) -> list[Value]:
    fields, start = w.fields(block), w.op.numbers[0] if first is None else first
    return [w.load(fields, start + offset) for offset in range(len(w.op.results))]


def _store(w: Writer, block: Value, index: Value, value: Value) -> None:
    slot = w.do("add", w.index_of(block), index)
    hears_all = w.module.offsets["hears_overwrites"]
    tests = [] if hears_all else [w.begin_if(w.is_handle(value), False)]
    offset = w.do("sub", slot, w.state("watched_start"))
    tests.append(w.begin_if(w.holds("uge", offset, w.state("watched_size")), False))
    if not hears_all:
        offset = w.do("sub", w.index_of(value), w.state("heard_start"))
        tests.append(w.begin_if(w.holds("ult", offset, w.state("heard_size")), True))
    w.line(f"call void {w.pointer(w.link('barrier'))}(ptr %m, i64 {slot}, i64 {value}) #0")
    for after in reversed(tests):
        w.end_if(after)
    w.store(w.heap(), slot, value)


def _check_element(w: Writer, sequence: Value, index: Value) -> None:
    w.raise_if(w.holds("uge", index, w.load(w.fields(sequence), -1)), "subscript")


def _element(w: Writer, sequence: Value, index: Value) -> str:
    _check_element(w, sequence, index)
    # The index is twice its number already.
    return w.load(w.value(f"getelementptr i32, ptr {w.fields(sequence)}, i64 {index}"), 0)


def _set_element(w: Writer, value: Value, array: Value, index: Value) -> None:
    _check_element(w, array, index)
    _store(w, array, w.do("lshr", index, 1), value)


def _byte_count(w: Writer, string: Value) -> str:
    return w.index_of(w.load(w.fields(string), -1))


def _byte_at(w: Writer, string: Value, index: Value) -> str:
    offset = w.do("ashr", index, 1)
    w.raise_if(w.holds("uge", offset, _byte_count(w, string)), "subscript")
    return w.byte_at(w.fields(string), offset)


def _byte(w: Writer, string: Value, index: Value) -> str:
    byte = w.value(f"load i8, ptr {_byte_at(w, string, index)}")
    return w.do("shl", w.value(f"zext i8 {byte} to i64"), 1)


def _set_byte(w: Writer, value: Value, string: Value, index: Value) -> None:
    address = _byte_at(w, string, index)
    byte = w.value(f"trunc i64 {w.do('ashr', value, 1)} to i8")
    w.line(f"store i8 {byte}, ptr {address}")


def _fill(w: Writer, *words: Value) -> None:
    w.allocate(list(words))


def are_equal(w: Writer, x: Value, y: Value) -> str:
    """A truth. Every object has a first word, which settles most comparisons that fail."""
    w.assign("%equal", w.choose(w.holds("eq", x, y), layout.TRUE, 0))
    different = w.begin_if(w.holds("ne", x, y), False)
    objects = w.begin_if(w.has_bits(w.do("and", x, y), HANDLE, HANDLE), False)
    first, other = w.load(w.fields(x), 0), w.load(w.fields(y), 0)
    may_lead_on = w.do("and", w.do("and", first, other), w.do("lshr", w.do("xor", x, -1), 8))
    is_open = w.value(f"or i1 {w.holds('eq', first, other)}, {w.has_bits(may_lead_on, 1, 1)}")
    undecided = w.begin_if(is_open, False)
    answer = w.value(f"call i64 {w.pointer(w.link('are_equal'))}(ptr %m, i64 {x}, i64 {y}) #0")
    w.give_up_if(w.holds("eq", answer, layout.FAILED))
    w.assign("%equal", answer)
    for after in (undecided, objects, different):
        w.end_if(after)
    return w.holds("ne", w.read("%equal"), 0)


def _compare_strings(w: Writer, x: Value, y: Value) -> str:
    first, other = (
        w.value(f"call i64 @llvm.bswap.i64(i64 {w.load(w.fields(each), 0)}) #0") for each in (x, y)
    )
    w.assign("%order", w.choose(w.holds("ugt", first, other), 2, -2))
    alike = w.begin_if(w.holds("eq", first, other), False)
    arguments = w.field_of_state("arguments")
    w.store(arguments, 0, x)
    w.store(arguments, 1, y)
    w.assign("%order", w.value(f"call i64 {w.pointer(w.link(~w.op.index))}(ptr %m) #0"))
    w.end_if(alike)
    return w.read("%order")


MEANINGS: dict[str, Callable[..., Value | list[Value] | None]] = {
    "code": lambda w: w.link(~w.op.index),
    "cell": lambda w: w.load(w.pointer(w.link(~w.op.index)), 0),
    "block": lambda w, *fields: w.handle(w.allocate(list(fields)), w.op.link),
    "closure": _closure,
    "reserve": lambda w, words: None,
    "fill": _fill,
    "seal": lambda w, size: w.handle(w.do("sub", w.read("%top"), size), w.op.link),
    "box_bits": partial(_box, 8, layout.STRING),
    "char_string": lambda w, code: _box(1, layout.STRING, w, w.do("ashr", code, 1)),
    "tag_real": _tag_real,
    "wrap": _wrap,
    "unwrap": _unwrap,
    "constructor": lambda w, value: w.do("shl", either_constructor(w, value), 1),
    "field": partial(_load_fields, None),
    "first": partial(_load_fields, 0),
    "second": partial(_load_fields, 1),
    "pair": partial(_load_fields, 0),
    "field_real": lambda w, block: untagged(w, w.load(w.fields(block), w.op.numbers[0])),
    "field_at": lambda w, block, index: w.load(w.fields(block), w.do("ashr", index, 1)),
    "set_ref": lambda w, value, ref: _store(w, ref, 0, value),
    "set_field": lambda w, block, value: _store(w, block, w.op.numbers[0], value),
    "set_field_at": lambda w, block, value, index: _store(w, block, w.do("ashr", index, 1), value),
    "length": lambda w, sequence: w.load(w.fields(sequence), -1),
    "element": _element,
    "element_real": lambda w, sequence, index: untagged(w, _element(w, sequence, index)),
    "set_element": _set_element,
    "byte_length": lambda w, string: w.do("shl", _byte_count(w, string), 1),
    "byte": _byte,
    "set_byte": _set_byte,
    "equal": lambda w, x, y: w.choose(are_equal(w, x, y), layout.TRUE, 0),
    "compare_strings": _compare_strings,
}
