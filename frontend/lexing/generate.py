"""Turns the definition into tables and constants, and spells them in Cython and in WGSL.

A byte's step is found by `STEPS[symbol * MODE_COUNT + mode]`, where, for the byte and the next two,
`symbol = SYMBOLS[CLASSES[a] * OUTLOOK_COUNT + OUTLOOKS[CLASSES[b] * CLASS_COUNT + CLASSES[c]]]`.
"""

from __future__ import annotations

import itertools
import struct
from collections.abc import Hashable, Iterable

from gvm.frontend.lexing import definition
from gvm.frontend.lexing.definition import MODES, Mode
from gvm.frontend.syntax import tokens

_WORD_BYTES = 12  # More than the longest reserved word.
_HASH_BITS = 8
_NUMBERS = {name: number for number, name in enumerate(MODES)}
_NAMED_MODES = ("beginning", "punctuation", "name", "qualifier", "string", "comment")
_NAMED_TOKENS = """
    LONG_ID CHAR STAR EQUALS SPACE ILLEGAL UNEXPECTED UNCLOSED BAD_CHAR RESERVED_PART INVALID_UTF8
"""


def cython_declarations() -> str:
    """The text of `automaton.pxd`."""
    constants, tables = _generate()
    types = {name: "uint8_t" if max(table) < 256 else "uint32_t" for name, table in tables.items()}
    lines = ["from libc.stdint cimport uint8_t, uint32_t", "cdef extern from *:", '    """']
    for name, table in tables.items():
        lines.append(f"    static const {types[name]} lex_{name}[] = {{{str(table)[1:-1]}}};")
    lines += ['    """', *(f'    const {types[name]}* {name} "lex_{name}"' for name in tables)]
    lines += [f'    const uint32_t {name} "{value}u"' for name, value in constants.items()]
    return "\n".join([*lines, ""])


def wgsl_declarations() -> tuple[str, bytes]:
    """What precedes each shader, and the content of a buffer of its type `Automaton`."""
    constants, tables = _generate()
    lines = [f"const {name} = {value}u;" for name, value in constants.items()]
    fields = ", ".join(f"{name}: array<u32, {len(table)}>" for name, table in tables.items())
    values = list(itertools.chain(*tables.values()))
    text = "\n".join([*lines, f"struct Automaton {{ {fields} }}", ""])
    return text, struct.pack(f"<{len(values)}I", *values)


def _generate() -> tuple[dict[str, int], dict[str, list[int]]]:
    rules = [rule for mode in MODES.values() for rule in mode.rules]
    aheads = list(dict.fromkeys(rule.ahead for rule in rules))
    sets = {rule.inputs for rule in rules} | {frozenset(each) for a in aheads for each in a}
    sets |= {frozenset([each]) for each in definition.EVERYWHERE}
    classes, inputs = _number([each in s for s in sets] for each in range(definition.INPUTS))

    def holding(following: tuple[int, int]) -> list[tuple[bytes, ...]]:
        return [a for a in aheads if all(b < 256 and b in s for b, s in zip(following, a))]  # noqa: B905

    pairs = [holding(pair) for pair in itertools.product(inputs, inputs)]
    outlooks, examples = _number(pairs)
    columns = [
        [_step(mode, each, pairs[example]) for mode in MODES.values()]
        for each in inputs
        for example in examples
    ]
    symbols, distinct = _number(columns)
    assert len(distinct) <= 256, "the device packs a symbol into a byte"
    multiplier, words = _word_table()
    constants = {
        **{n: v for n, v in vars(definition).items() if isinstance(v, int) and n[0] != "_"},
        **{name: getattr(tokens, name) for name in _NAMED_TOKENS.split()},
        **{f"IN_{name.upper()}": _NUMBERS[name] for name in _NAMED_MODES},
        "MODE_COUNT": len(MODES),
        "CLASS_COUNT": len(inputs),
        "OUTLOOK_COUNT": len(examples),
        "WORD_BYTES": _WORD_BYTES,
        "HASH_MULTIPLIER": multiplier,
        "HASH_SHIFT": 32 - _HASH_BITS,
    }
    return constants, {
        "CLASSES": classes,
        "OUTLOOKS": outlooks,
        "SYMBOLS": symbols,
        "STEPS": [step for index in distinct for step in columns[index]],
        "KINDS": [mode.kind for mode in MODES.values()],
        "FAULTS": [mode.faults for mode in MODES.values()],
        "WORDS": words,
    }


def _number(rows: Iterable[Iterable[Hashable]]) -> tuple[list[int], list[int]]:
    """A number for each row, the same for equal rows; and each number's first row."""
    seen: dict[tuple[Hashable, ...], int] = {}
    numbers = [seen.setdefault(tuple(row), len(seen)) for row in rows]
    return numbers, [numbers.index(number) for number in range(len(seen))]


def _step(mode: Mode, symbol: int, aheads: list[tuple[bytes, ...]]) -> int:
    rule = next(rule for rule in mode.rules if symbol in rule.inputs and rule.ahead in aheads)
    return _NUMBERS[rule.target] | rule.effects | definition.EVERYWHERE.get(symbol, 0)


def _word_table() -> tuple[int, list[int]]:
    """A perfect hash of a word's length and first four bytes. A slot is the word, then its kind."""
    entries = [
        (len(word), [*struct.unpack("<3I", word.encode().ljust(_WORD_BYTES, b"\0")), kind])
        for word, kind in definition.WORDS.items()
    ]
    for attempt in range(1, 100_000):
        multiplier = attempt * 0x9E3779B1 % 2**32
        slots = {
            (entry[0] + (length << 28)) * multiplier % 2**32 >> (32 - _HASH_BITS): entry
            for length, entry in entries
        }
        if len(slots) == len(entries):
            return multiplier, [n for s in range(1 << _HASH_BITS) for n in slots.get(s, [0] * 4)]
    raise AssertionError("the reserved words have no perfect hash")
