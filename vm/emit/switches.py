# translate: cython
"""Turns a switch into tests and jump tables."""

from __future__ import annotations

from gvm.ir.nodes import Body, Jump, Switch, Var
from gvm.vm import words
from gvm.vm.emit.graph import Block, Instruction, Virtual
from gvm.vm.emit.operands import Builder, branch

_MAX_TESTS = 2  # In a row; more keys than this go through a table or a search.
_MAX_TABLE = 0xFFFF


def select_extreme(code: Builder, switch: Switch) -> Jump | None:
    """If the switch only passes on the lesser or greater of two integers, a jump that does so.

    That needs no branch, which would often be mispredicted.
    """
    test = _test_of(code, switch)
    if test is None or test.opcode.name not in ("if_less", "unless_less") or not switch.keys:
        return None
    less, other = _only_jump(switch.arms[0]), _only_jump(switch.arms[1])
    if less is None or other is None or less.join is not other.join:
        return None
    if (switch.keys[0] == 1) != (test.opcode.name == "if_less"):
        less, other = other, less
    places = [index for index, arg in enumerate(less.args) if arg is not other.args[index]]
    if len(places) != 1:
        return None
    place = places[0]
    choices = (less.args[place], other.args[place])
    values = [code.virtual(atom) for atom in choices if isinstance(atom, Var)]
    if values != test.sources and values[::-1] != test.sources:
        return None
    if values[0].is_raw or values[1].is_raw or code.virtual(less.join.params[place]).is_raw:
        return None
    extreme = Var("")
    extreme.number = len(code.values)
    code.values.append(Virtual(False))
    code.add("min" if values == test.sources else "max", code.virtual(extreme), values)
    return Jump(less.join, [*less.args[:place], extreme, *less.args[place + 1 :]])


def _only_jump(body: Body) -> Jump | None:
    return body.exit if not body.statements and isinstance(body.exit, Jump) else None


def _test_of(code: Builder, switch: Switch) -> Instruction | None:
    return code.virtual(switch.subject).test if isinstance(switch.subject, Var) else None


def select_switch(code: Builder, switch: Switch, arms: list[Block]) -> None:
    keys = switch.keys
    test = _test_of(code, switch)
    if not keys:
        code.lead_to(arms[0])
    elif test is not None:
        copy = Instruction(test.opcode, [], test.sources)
        copy.constant = test.constant
        if keys[0]:
            _branch(code, copy, arms[0], arms[1])
        else:
            _branch(code, copy, arms[1], arms[0])
    elif len(keys) <= _MAX_TESTS:
        subject = code.value(switch.subject)
        for index, key in enumerate(keys):
            _test_then(code, _has_key(switch, subject, key), arms[index], arms[-1], key == keys[-1])
    else:
        _select_many(code, switch, code.value(switch.subject), arms)


def _select_many(code: Builder, switch: Switch, subject: Virtual, arms: list[Block]) -> None:
    cases: dict[int, Block] = {}
    for index, key in enumerate(switch.keys):
        cases[key] = arms[index]
    if not _all_constant(switch):
        if switch.count < words.CLOSURE_TAG and _is_dense(switch.count, len(cases)):
            code.end("switch_mixed" if switch.constants else "switch_tag", [subject])
            for key in range(switch.count):
                code.lead_to(cases.get(key, arms[-1]))
            return
        number = Virtual(False)
        code.add("constructor", number, [subject])
        subject = number
    _search(code, subject, sorted(cases), cases, arms[-1])


def _all_constant(switch: Switch) -> bool:
    return switch.constants == -1 or switch.constants == (1 << switch.count) - 1


def _is_dense(entries: int, keys: int) -> bool:
    return entries <= min(8 * keys + 104, _MAX_TABLE)


def _has_key(switch: Switch, subject: Virtual, key: int) -> Instruction:
    if _all_constant(switch):
        if switch.count == 2:
            return branch("same_k", key == 1, [subject], 0)
        return branch("same_k", False, [subject], 2 * key)
    bit = 1 << key
    if switch.constants == bit:
        return branch("small", False, [subject], 0)
    if switch.constants & bit:
        return branch("same_k", False, [subject], 2 * key)
    if switch.constants | bit == (1 << switch.count) - 1:
        return branch("small", True, [subject], 0)
    return branch("tag", False, [subject], (key + 1) << words.TAG_SHIFT | words.HANDLE)


def _branch(code: Builder, test: Instruction, taken: Block, other: Block) -> None:
    for source in test.sources:
        code.use(source)
    code.block.exit = test
    code.lead_to(taken)
    code.lead_to(other)


def _test_then(code: Builder, test: Instruction, arm: Block, default: Block, last: bool) -> None:
    """Unless it is the last test, go on in a block for the next."""
    other = default if last else Block(code.block.loop)
    _branch(code, test, arm, other)
    if not last:
        code.start(other)


def _search(
    code: Builder, subject: Virtual, keys: list[int], cases: dict[int, Block], default: Block
) -> None:
    if len(keys) <= _MAX_TESTS:
        for key in keys:
            test = branch("same_k", False, [subject], 2 * key)
            _test_then(code, test, cases[key], default, key == keys[-1])
    elif _is_dense(keys[-1] - keys[0] + 1, len(keys)):
        table = code.end("switch_int", [subject])
        table.slots.append(keys[-1] - keys[0] + 1)
        table.constant = 2 * keys[0]
        for key in range(keys[0], keys[-1] + 1):
            code.lead_to(cases.get(key, default))
        code.lead_to(default)
    else:
        middle = len(keys) // 2
        below, above = Block(code.block.loop), Block(code.block.loop)
        _branch(code, branch("less_k", False, [subject], 2 * keys[middle]), below, above)
        code.start(below)
        _search(code, subject, keys[:middle], cases, default)
        code.start(above)
        _search(code, subject, keys[middle:], cases, default)
