"""Shows an image as text."""

from __future__ import annotations

import marshal
from collections.abc import Iterator

from gvm.primitives import BUILTIN_EXCEPTIONS, RUNTIME_FUNCTIONS, layout
from gvm.vm import opcodes
from gvm.vm.image import NOTE, OP_BYTES, WORD, decode_op
from gvm.vm.opcodes import Opcode


def disassemble(image: bytes) -> str:
    """A constant is shown as the word that the op holds, so an integer is twice its number."""
    return "".join(line + "\n" for line in _Listing(image).lines())


def decode(ops: bytes) -> Iterator[tuple[Opcode, bool, int, list[int]]]:
    return (decode_op(ops, index) for index in range(len(ops) // OP_BYTES))


class _Listing:
    def __init__(self, image: bytes) -> None:
        parts = marshal.loads(image)
        self.entry, _, self.ops, self.tables, self.notes, _, self.functions = parts[:7]
        self.defined, self.cells, _, self.shapes, _, _, self.names, *_ = parts[7:]

    def lines(self) -> list[str]:
        starts = {start: self._function(symbol) for symbol, start in self.defined.items()}
        starts[self.entry] = "main"
        lines: list[str] = []
        for index, (opcode, _, note, fields) in enumerate(decode(self.ops)):
            if index in starts:
                lines += [""] * bool(lines) + [starts[index] + ":"]
            text = f"{index:6}  {opcode.name:<16} {self._operands(opcode, fields)}"
            lines.append(f"{text:<56}{self._note(opcode, note)}".rstrip())
        return lines

    def _function(self, symbol: int) -> str:
        name = self.names.get(symbol, "function")
        return f"{name}#{symbol}"

    def _operands(self, opcode: Opcode, fields: list[int]) -> str:
        results, others = [], []
        for letter, field in zip(opcode.operands, fields, strict=False):
            if letter == "=":
                results.append(f"r{field}")
            else:
                others.append({"r": "r", "n": "", "k": "#"}[letter] + str(field))
        if opcode.link != opcodes.NO_LINK:
            others.append(self._link(opcode, fields))
        return (" ".join(results) + " = " if results else "") + " ".join(others)

    def _link(self, opcode: Opcode, fields: list[int]) -> str:
        link = fields[-1]
        if opcode.link in (opcodes.CODE, opcodes.ENTRY):
            return f"-> {link}" if link >= 0 else self._function(self.functions[~link])
        if opcode.link == opcodes.TABLE:
            count = self._table_length(link)
            targets = (WORD.unpack_from(self.tables, 8 * (link + n))[0] for n in range(count))
            return "-> " + " ".join(map(str, targets))
        if opcode.link == opcodes.CELL:
            cell = self.cells[link]
            if isinstance(cell, bytes):
                return repr(cell)[1:]
            return f"global#{cell}" if cell >= 0 else BUILTIN_EXCEPTIONS[~cell]
        if opcode.link == opcodes.PRIMITIVE:
            return RUNTIME_FUNCTIONS[link]
        if opcode.link == opcodes.FORM:
            tag = link % (1 << layout.SHAPE_SHIFT) >> layout.TAG_SHIFT
            return f"tag {tag} {self.shapes[link >> layout.SHAPE_SHIFT]}".rstrip()
        return f"by {link >> 9}"

    def _table_length(self, first: int) -> int:
        return int(WORD.unpack_from(self.tables, 8 * (first - 1))[0])

    def _note(self, opcode: Opcode, number: int) -> str:
        if opcode.note == opcodes.NO_NOTE:
            return ""
        live, wider, handler, *_ = NOTE.unpack_from(self.notes, number * NOTE.size)
        roots = [f"r{n}" for n in range(64) if live >> n & 1] + ["..."] * (wider >= 0)
        remarks = ["roots " + " ".join(roots)] * bool(roots)
        remarks += [f"handler {handler}"] * (handler >= 0)
        return "  ; " + ", ".join(remarks) if remarks else ""
