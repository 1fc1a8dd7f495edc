"""Makes an x86-64 or arm64 ELF object into one piece of code that runs at the start of any page.

Its only undefined symbol is the table of links, which whoever loads it puts just after it.
"""

from __future__ import annotations

from struct import Struct
from typing import NamedTuple

_SECTION = Struct("<IIQQQQIIQQ")
_SYMBOL = Struct("<IBBHQQ")
_RELOCATION = Struct("<QIIq")
_DISTANCE = Struct("<i")
_INSTRUCTION = Struct("<I")
_SECTION_TABLE = Struct("<40xQ12xH")

_SYMBOLS, _RELOCATIONS = 2, 4  # Types of section.
_IS_LOADED = 2  # A flag of a section.
# Types of relocation. The two processors' numbers do not overlap.
_RELATIVE = (2, 4, 261)  # R_X86_64_PC32, R_X86_64_PLT32 and R_AARCH64_PREL32.
_ARM_BRANCHES = (282, 283)  # JUMP26 and CALL26.
_ARM_PAGE = 275  # ADR_PREL_PG_HI21.
# ADD_ABS_LO12_NC and each LDST*_ABS_LO12_NC, with the low bits that its instruction leaves out.
_ARM_OFFSETS_IN_PAGE = {277: 0, 278: 0, 284: 1, 285: 2, 286: 3, 299: 4}
LINKS = "links"


class _Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


def link(elf: bytes, page: int) -> tuple[bytes, dict[str, int]]:
    """Gives the code, and the offset in it of each symbol."""
    table, count = _SECTION_TABLE.unpack_from(elf)
    sections = [
        _Section(*_SECTION.unpack_from(elf, table + _SECTION.size * n)) for n in range(count)
    ]

    def content(section: _Section) -> bytes:
        return elf[section.offset : section.offset + section.size]

    code = bytearray()
    starts = {}
    for number, section in enumerate(sections):
        if section.flags & _IS_LOADED:
            code += bytes(-len(code) % max(section.alignment, 1))
            starts[number] = len(code)
            code += content(section)
    code += bytes(-len(code) % page)

    (symbols,) = (section for section in sections if section.type == _SYMBOLS)
    texts = content(sections[symbols.link])
    names, places = [], []
    for name, _, _, home, value, _ in _SYMBOL.iter_unpack(content(symbols)):
        names.append(texts[name : texts.index(0, name)].decode())
        is_table = names[-1] == LINKS
        places.append(starts[home] + value if home in starts else len(code) if is_table else None)

    for section in sections:
        if section.type == _RELOCATIONS and section.info in starts:
            for offset, kind, symbol, addend in _RELOCATION.iter_unpack(content(section)):
                target, place = places[symbol], starts[section.info] + offset
                if target is None:
                    raise ValueError(f"cannot link {names[symbol]!r}")
                _relocate(code, kind, place, target + addend)
    return bytes(code), {n: at for n, at in zip(names, places, strict=True) if at is not None}


def _relocate(code: bytearray, kind: int, place: int, target: int) -> None:
    if kind in _RELATIVE:
        _DISTANCE.pack_into(code, place, target - place)
        return
    if kind in _ARM_BRANCHES:
        operand = _signed_field((target - place) >> 2, 26)
    elif kind == _ARM_PAGE:
        pages = _signed_field((target >> 12) - (place >> 12), 21)
        operand = (pages & 3) << 29 | (pages >> 2) << 5
    elif kind in _ARM_OFFSETS_IN_PAGE:
        operand = (target & 0xFFF) >> _ARM_OFFSETS_IN_PAGE[kind] << 10
    else:
        raise ValueError(f"cannot link by relocation {kind}")
    (instruction,) = _INSTRUCTION.unpack_from(code, place)
    _INSTRUCTION.pack_into(code, place, instruction | operand)


def _signed_field(value: int, bits: int) -> int:
    if not -(1 << bits - 1) <= value < 1 << bits - 1:
        raise ValueError("the code is too large to link")
    return value & ((1 << bits) - 1)
