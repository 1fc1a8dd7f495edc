# translate: cython
"""Chooses the instructions for each primitive, and for each other operation of the low IR."""

from __future__ import annotations

from gvm.ir.low.graph import UNIT, Cell, Literal, Local, Operand, Step
from gvm.primitives import RUNTIME_FUNCTIONS, layout
from gvm.primitives.entry import INTEGER, ON_DOUBLES, WORD64
from gvm.vm.emit.graph import Instruction
from gvm.vm.emit.operands import Builder, word_of
from gvm.vm.opcodes import OPCODES, PRIMITIVE

# The ways to select an operation.
_PLAIN = 0  # One op.
_STORE = 1  # One op, whose first operand is the value.
_FIELD = 2
_COMMUTES = 3  # The op has a twin, NAME_k, for a constant operand.
_SUBTRACTS = 4  # To subtract a constant, it uses the twin of the op that adds.
_MULTIPLIES = 5
_BY_CONSTANT = 6  # The twin takes only the second operand.
_DIVIDES = 7
_SHIFTS = 8
_FIXED = 9  # An op with the constant of `_CONSTANTS`.
_TEST = 10
_SPECIAL = 11


def _named(way: int, names: str) -> dict[str, tuple[int, str]]:
    """A word is `operation:opcode`, or one name for both."""
    return {word.partition(":")[0]: (way, word.rpartition(":")[2]) for word in names.split()}


RULES: dict[str, tuple[int, str]] = {
    **_named(_PLAIN, "array_length:length vector_length:length array_get:element"),
    **_named(_PLAIN, "bytes_length:byte_length string_length:byte_length vector_get:element"),
    **_named(_PLAIN, "bytes_get:byte string_get:byte string_of_char:char_string"),
    **_named(_PLAIN, "packed_bytes_get:packed packed_string_get:packed"),
    **_named(_PLAIN, "unsafe_record_field:field_at uncaught_exception:uncaught unwrap constructor"),
    **_named(_PLAIN, "real_from_int real_sqrt real_floor_int:real_floor real_trunc_int:real_trunc"),
    **_named(_PLAIN, "real_to_bits:move1 real_from_bits:move1 int_min:min int_max:max"),
    **_named(_PLAIN, "word64_div:bits_div word64_mod:word_mod int64_div int64_mod"),
    **_named(_PLAIN, "box_real:tag_real box_word64:box_bits unbox_word64:unbox_bits"),
    **_named(_PLAIN, "string_compare:compare_strings intinf_compare:primitive2"),
    **_named(_PLAIN, "intinf_add:big_add intinf_sub:big_sub intinf_mul:big_mul"),
    **_named(_PLAIN, "catch start_trace:trace set_field_at"),
    **_named(_STORE, "ref_set:set_ref array_set:set_element bytes_set:set_byte"),
    **_named(_STORE, "packed_bytes_set:set_packed"),
    **_named(_FIELD, "field ref_get"),
    **_named(_COMMUTES, "int_add:add int64_add:add word_add word64_add:word_add real_add real_mul"),
    **_named(_COMMUTES, "word_and:and word_or:or word_xor:xor"),
    **_named(_COMMUTES, "word64_and:and word64_or:or word64_xor:xor"),
    **_named(_SUBTRACTS, "int_sub:sub int64_sub:sub word_sub word64_sub:word_sub"),
    **_named(_MULTIPLIES, "int_mul:mul word_mul int64_mul:bits_mul_checked word64_mul:bits_mul"),
    **_named(_BY_CONSTANT, "real_sub real_div"),
    **_named(_DIVIDES, "int_div:div int_mod:mod int_quot:quot int_rem:rem word_div word_mod"),
    **_named(_SHIFTS, "word_shift_left:shift_left word64_shift_left:bits_shift_left"),
    **_named(_SHIFTS, "word_shift_right:shift_right word64_shift_right:bits_shift_right"),
    **_named(_SHIFTS, "word_shift_signed:shift_signed word64_shift_signed:bits_shift_signed"),
    **_named(_FIXED, "real_negate:xor_k real_abs:and_k array_freeze:and_k bytes_freeze:and_k"),
    **_named(_FIXED, "word64_from_word:bits_shift_right_k word64_from_int:bits_shift_signed_k"),
    **_named(_FIXED, "word64_to_word:word_mul_k int64_to_int:mul_k not:xor_k"),
    **_named(_TEST, "int_less:less int_less_equal:less int_greater:less int_greater_equal:less"),
    **_named(_TEST, "int64_less:less word_less:below word64_less:below is_small:small"),
    **_named(_TEST, "identical:same not_identical:same word64_equal:same has_constructor:tag"),
    **_named(_TEST, "real_less real_less_equal real_equal equal string_equal:equal"),
    **_named(_SPECIAL, "ref_new wrap set_field unbox_real"),
    **_named(_SPECIAL, "get_global set_global take_global builtin_exception"),
}

_SIGN_BIT = -(1 << 63)
_CONSTANTS = {
    "real_negate": _SIGN_BIT,
    "real_abs": ~_SIGN_BIT,
    "not": layout.TRUE,
    "array_freeze": ~layout.MUTABLE,
    "bytes_freeze": ~layout.MUTABLE,
    "word64_from_word": 1,
    "word64_from_int": 1,
    "word64_to_word": 2,
    "int64_to_int": 2,
}
_LINKS = {name: index for index, name in enumerate(RUNTIME_FUNCTIONS)}
_NEGATED = ("int_less_equal", "int_greater_equal", "not_identical")
_SWAPPED = ("int_less_equal", "int_greater")
_UNTAGGING = {"field1": "field_real", "element": "element_real"}
_MAX_CONSTANT_DIVISOR = 1 << 53  # It shares a word with the scale.
_MAX_SLOT = 0xFFFF


def form_of(code: Builder, size: int, tag: int, name: str) -> int:
    shape = code.image.shape(name) << layout.SHAPE_SHIFT
    return layout.HANDLE | size << layout.SIZE_SHIFT | tag << layout.TAG_SHIFT | shape


def select_operation(code: Builder, step: Step) -> Instruction:
    """Gives the instruction that may raise, if one may."""
    operation, sources, results = step.operation, step.sources, step.results
    rule = RULES.get(operation.name)
    if rule is None:
        stem = "real_call" if operation.made == ON_DOUBLES else "primitive"
        return _plain(code, f"{stem}{len(sources)}", step)
    way, name = rule
    if way == _FIELD:
        if step.number > _MAX_SLOT:
            return code.add("field_at", results, [code.register(sources[0]), _number(code, step)])
        load = code.add("field1", results, [code.register(sources[0])])
        load.slots.append(step.number)
        return load
    if way == _PLAIN:
        return _plain(code, name, step)
    if way == _STORE:
        return code.add(name, results, code.registers([sources[-1], *sources[:-1]]))
    if way == _FIXED:
        return code.add_k(name, results, sources[0], _CONSTANTS[operation.name])
    if way == _TEST:
        return select_test(code, step, results)
    if way == _SPECIAL:
        return _special(code, name, step)
    left, right = sources[0], sources[1]
    if isinstance(left, Literal) and way in (_COMMUTES, _MULTIPLIES):
        left, right = right, left
    if isinstance(right, Literal):
        instruction = _with_constant(code, way, name, results, left, right)
        if instruction is not None:
            return instruction
    return _plain(code, name, step)


def _plain(code: Builder, name: str, step: Step) -> Instruction:
    instruction = code.add(name, step.results, code.registers(step.sources))
    if instruction.opcode.link == PRIMITIVE:
        instruction.link = _LINKS["equal" if name == "equal" else step.operation.name]
    return instruction


def _number(code: Builder, step: Step) -> Local:
    return code.load(2 * step.number)


def _special(code: Builder, name: str, step: Step) -> Instruction:
    image, results = code.image, step.results
    sources = code.registers(step.sources)
    if name == "unbox_real":
        return _unbox_real(code, results, sources[0])
    if name == "set_field":
        if step.number > _MAX_SLOT:
            return code.add("set_field_at", [], [*sources, _number(code, step)])
        instruction = code.add(name, [], sources)
        instruction.slots.append(step.number)
    elif name == "ref_new":
        instruction = code.add("block1", results, sources)
        instruction.link = layout.REF
    elif name == "wrap":
        instruction = code.add(name, results, sources)
        instruction.link = form_of(code, 0, step.number, step.name)
    elif name == "builtin_exception":
        instruction = code.add("cell", results, [])
        instruction.link = image.exception_cell(step.number)
    elif name == "set_global":
        image.label(step.number, sources[0].name, None)
        instruction = code.add("set_cell", [], sources)
        instruction.link = image.global_cell(step.number, True)
    else:
        instruction = code.add("cell", results, [])
        instruction.link = image.global_cell(step.number, False)
        if name == "take_global":
            code.add("set_cell", [], [code.register(UNIT)]).link = instruction.link
    return instruction


def _unbox_real(code: Builder, results: list[Local], real: Local) -> Instruction:
    """A load that serves only this does the unboxing itself."""
    before = code.block.code
    if real.uses == 1 and before and before[-1].results == [real]:
        load: Instruction = before[-1]
        if load.opcode.name in _UNTAGGING:
            load.opcode, load.results = OPCODES[_UNTAGGING[load.opcode.name]], results
            return load
    return code.add("untag_real", results, [real])


def _with_constant(
    code: Builder, way: int, name: str, results: list[Local], left: Operand, right: Literal
) -> Instruction | None:
    word, number = word_of(right), right.value
    assert word is not None
    if way in (_COMMUTES, _BY_CONSTANT):
        return code.add_k(name + "_k", results, left, word)
    if way == _SUBTRACTS:
        adds = "add_k" if name == "sub" else "word_add_k"
        return None if word == _SIGN_BIT else code.add_k(adds, results, left, -word)
    assert isinstance(number, int)
    if way == _MULTIPLIES:
        multiplies = "mul_k" if name == "mul" or name == "bits_mul_checked" else "word_mul_k"
        factor = word if right.representation == WORD64 else number
        return code.add_k(multiplies, results, left, factor)
    if way == _DIVIDES:
        return _divide(code, name, results, left, number)
    if not 0 <= number < 63:
        return None
    if name.endswith("shift_left"):
        return code.add_k("word_mul_k", results, left, 1 << number)
    return code.add_k(name + "_k", results, left, number)


def _divide(
    code: Builder, name: str, results: list[Local], dividend: Operand, divisor: int
) -> Instruction | None:
    if not 1 < divisor < _MAX_CONSTANT_DIVISOR:
        return None
    bits = (divisor - 1).bit_length()
    if divisor == 1 << bits and name != "quot" and name != "rem":
        if name == "mod" or name == "word_mod":
            return code.add_k("and_k", results, dividend, 2 * (divisor - 1))
        shift = "shift_signed_k" if name == "div" else "shift_right_k"
        return code.add_k(shift, results, dividend, bits)
    if name.startswith("word_"):
        return None
    # Granlund and Montgomery's multiplier, for magnitudes up to 2^62.
    reciprocal = ((1 << (62 + bits)) + divisor - 1) // divisor
    instruction = code.add_k(name + "_k", results, dividend, reciprocal)
    instruction.link = 2 * divisor << 8 | bits - 1
    return instruction


def select_test(code: Builder, step: Step, results: list[Local]) -> Instruction:
    """With no results, a branch that is taken if the test holds; else ops that give its truth."""
    operation, sources = step.operation.name, step.sources
    name = "same" if operation == "not" else RULES[operation][1]
    is_negated = operation in _NEGATED
    constant: int | None = None
    if operation in _SWAPPED:
        sources = sources[::-1]
    if operation == "not":
        name, constant = "same_k", 0
    elif name == "tag":
        constant = (step.number + 1) << layout.TAG_SHIFT | layout.HANDLE
    elif name == "equal":
        for index, source in enumerate(step.sources):
            text = source.content if isinstance(source, Cell) else None
            if isinstance(text, bytes) and len(text) < 8:  # Then it fits in the op.
                name, sources = "text", [step.sources[1 - index]]
                constant = int.from_bytes(text, "little") | len(text) << 56
        if name == "equal" and results:
            return _plain(code, name, step)
    elif name == "less" or name == "below" or name == "same":
        left, right = sources[0], sources[1]
        if isinstance(right, Literal):
            name, sources, constant = name + "_k", [left], word_of(right)
        elif isinstance(left, Literal) and (name == "same" or left.representation == INTEGER):
            constant = word_of(left)
            if name != "same" and constant is not None:  # k < x is not x < k + 1.
                is_negated, constant = not is_negated, constant + 1
            name, sources = name + "_k", [right]
    truth = [Local("", INTEGER)] if results and is_negated else results
    sense = "is_" if results else "unless_" if is_negated else "if_"
    test = code.add(sense + name, truth, code.registers(sources))
    test.constant = constant or 0
    if truth is not results:
        code.add_k("xor_k", results, truth[0], layout.TRUE)
    return test
