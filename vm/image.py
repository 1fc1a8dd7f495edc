# translate: cython
"""The image of a unit: what the emitter writes, the cache keeps and a machine loads.

It is a marshalled tuple, whose arrays are in the machine's own layouts (state.pxd) with numbers
in place of addresses:

    entry       the op where the unit starts
    frame_size  the most registers that any of its functions uses
    ops         each with its opcode's number for a handler
    tables      each jump table's length, then its entries as ops' numbers
    notes       with a handler as an op's number, and wider bits as an index, or -1 for none
    wider       the further live bits of notes: a count of words, then the words
    functions   the symbols of the functions that ops name
    defined     the first op of each function, by symbol
    cells       each a string, a global's symbol, or the complement of a built-in exception's number
    written     the symbols of the globals that it defines
    shapes      the names of constructors, the first being ""
    sites       32-bit numbers: file, offset, function and its offset, the site it was inlined at
    texts       the names of those files and functions
    names       what each function and global is called, by symbol
    origins     the site where each of the user's functions is written, by symbol
    variables   by op, the names in its root registers; empty unless they were asked for
                and by the complement of a function's symbol, those in its closure's fields
    arities     how many parameters each function that is named or defined has, by symbol
"""

from __future__ import annotations

import marshal
from struct import Struct

from gvm.ir.nodes import InlinedSite, Site
from gvm.primitives.layout import MAX_SHAPE
from gvm.vm.emit.graph import Instruction
from gvm.vm.opcodes import CONSUMES, NO_LINK, NO_NOTE, OPCODES, RAISES, TABLE, Opcode

NOTE = Struct("=Qiiii")
SITE = Struct("=iiiii")
WORD = Struct("=Q")

OP_BYTES = 32

_BY_NUMBER = list(OPCODES.values())
_ALL_BITS = (1 << 64) - 1
_MAX_INLINED_SITES = 16


def decode_op(ops: bytes, index: int) -> tuple[Opcode, bool, int, list[int]]:
    """Its opcode, whether it consumes, its note, and then its slots, constant and link."""
    consumes, number = divmod(WORD.unpack_from(ops, index * OP_BYTES)[0], CONSUMES)
    opcode: Opcode = _BY_NUMBER[number]
    fields = list(opcode.layout.unpack_from(ops, index * OP_BYTES))
    return opcode, bool(consumes), fields[1], fields[2:]


class ImageWriter:
    __slots__ = (
        "arities",
        "cells",
        "defined",
        "frame_size",
        "functions",
        "is_profiled",
        "names",
        "notes",
        "ops",
        "origins",
        "shapes",
        "site_numbers",
        "sites",
        "tables",
        "texts",
        "variables",
        "wider",
        "written",
    )

    def __init__(self, is_profiled: bool) -> None:
        self.is_profiled = is_profiled  # Then every op has a note, with its origin.
        self.frame_size: int = 0
        self.ops: list[bytes] = []
        self.tables: list[bytes] = []
        self.notes: dict[bytes, int] = {}
        self.wider: list[bytes] = []
        self.functions: dict[int, int] = {}
        self.defined: dict[int, int] = {}
        self.arities: dict[int, int] = {}
        self.cells: dict[int | bytes, int] = {}
        self.written: list[int] = []
        self.shapes: dict[str, int] = {"": 0}
        self.sites: list[bytes] = []
        self.site_numbers: dict[tuple[Site, int], int] = {}
        self.texts: dict[str, int] = {}
        self.names: dict[int, str] = {}
        self.origins: dict[int, int] = {}
        self.variables: dict[int, dict[int, str]] = {}

    def label(self, symbol: int, name: str, origin: Site | None) -> None:
        self.names[symbol] = name
        if origin is not None:
            self.origins[symbol] = self._site(origin)

    def function_link(self, symbol: int, arity: int) -> int:
        self.arities[symbol] = arity
        return ~self.functions.setdefault(symbol, len(self.functions))

    def string_cell(self, string: bytes) -> int:
        return self.cells.setdefault(string, len(self.cells))

    def exception_cell(self, number: int) -> int:
        return self.cells.setdefault(~number, len(self.cells))

    def global_cell(self, symbol: int, writes: bool) -> int:
        if writes:
            self.written.append(symbol)
        return self.cells.setdefault(symbol, len(self.cells))

    def shape(self, name: str) -> int:
        if len(self.shapes) > MAX_SHAPE:
            return self.shapes.get(name, 0)
        return self.shapes.setdefault(name, len(self.shapes))

    def add(self, instruction: Instruction) -> None:
        opcode = instruction.opcode
        fields = instruction.slots
        if opcode.has_constant:
            fields.append(instruction.constant)
        if opcode.link != NO_LINK:
            fields.append(self._link(instruction))
        note = self._note(instruction) if opcode.note != NO_NOTE or self.is_profiled else 0
        number = opcode.number + CONSUMES if instruction.consumes else opcode.number
        self.ops.append(opcode.layout.pack(number, note, *fields))

    def _link(self, instruction: Instruction) -> int:
        if instruction.target is not None:
            return instruction.target.position
        if instruction.opcode.link != TABLE:
            return instruction.link
        assert instruction.table is not None
        self.tables.append(WORD.pack(len(instruction.table)))
        first = len(self.tables)
        for block in instruction.table:
            self.tables.append(WORD.pack(block.position))
        return first

    def _note(self, instruction: Instruction) -> int:
        roots = instruction.roots
        wider = -1
        if roots > _ALL_BITS:
            wider = len(self.wider)
            count = (roots.bit_length() - 1) // 64
            self.wider.append(WORD.pack(count))
            for word in range(1, count + 1):
                self.wider.append(WORD.pack(roots >> 64 * word & _ALL_BITS))
            roots &= _ALL_BITS
        handler = -1 if instruction.handler is None else instruction.handler.position
        site = -1 if instruction.site is None else self._site(instruction.site)
        origin = -1
        if instruction.origin is not None and (
            instruction.opcode.note != RAISES or self.is_profiled
        ):
            origin = self._site(instruction.origin)
        return self.notes.setdefault(
            NOTE.pack(roots, wider, handler, site, origin), len(self.notes)
        )

    def _site(self, site: Site) -> int:
        """A chain of inlined calls that is nested too deeply loses some of its middle."""
        number = self.site_numbers.get((site, -1))
        if number is None:
            number = self.site_numbers[site, -1] = self._chain(site, -1, _MAX_INLINED_SITES)
        return number

    def _chain(self, site: Site, outer: int, depth: int) -> int:
        if isinstance(site, InlinedSite) and depth:
            return self._chain(site.inner, self._chain(site.outer, outer, depth - 1), depth - 1)
        key = (site, outer)
        number = self.site_numbers.get(key)
        if number is None:
            number = self.site_numbers[key] = len(self.sites)
            file = self.texts.setdefault(site.file, len(self.texts))
            function = self.texts.setdefault(site.function, len(self.texts))
            self.sites.append(SITE.pack(file, site.offset, function, site.function_offset, outer))
        return number

    def finish(self, entry: int) -> bytes:
        arrays = (b"".join(self.ops), b"".join(self.tables), b"".join(self.notes))
        links = (list(self.functions), self.defined, list(self.cells), self.written)
        names = (list(self.shapes), b"".join(self.sites), list(self.texts), self.names)
        labels = (self.origins, self.variables, self.arities)
        return marshal.dumps(
            (entry, self.frame_size, *arrays, b"".join(self.wider), *links, *names, *labels)
        )
