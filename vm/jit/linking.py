"""Makes an x86-64 ELF object into one piece of code that runs at any address.

Its only undefined symbol is the table of links, which whoever loads it puts just after it.
"""

from __future__ import annotations

from struct import Struct
from typing import NamedTuple

_SECTION = Struct("<IIQQQQIIQQ")
_SYMBOL = Struct("<IBBHQQ")
_RELOCATION = Struct("<QIIq")
_DISTANCE = Struct("<i")
_SECTION_TABLE = Struct("<40xQ12xH")

_SYMBOLS, _RELOCATIONS = 2, 4  # Types of section.
_IS_LOADED = 2  # A flag of a section.
_RELATIVE = (2, 4)  # R_X86_64_PC32 and R_X86_64_PLT32.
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


def link(elf: bytes) -> tuple[bytes, dict[str, int]]:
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
    code += bytes(-len(code) % 64)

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
                if kind not in _RELATIVE or target is None:
                    raise ValueError(f"cannot link {names[symbol]!r} by relocation {kind}")
                _DISTANCE.pack_into(code, place, target + addend - place)
    return bytes(code), {n: at for n, at in zip(names, places, strict=True) if at is not None}
