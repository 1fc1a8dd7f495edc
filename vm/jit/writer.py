"""Writes the LLVM text of one function, in terms of the machine's frames, state and heap.

Each register of the frame has a variable, which LLVM keeps in a processor's register. Whatever is
rare is left to the interpreter: the code saves the dirty registers, and jumps to the op's handler.
"""

from __future__ import annotations

from gvm.primitives.layout import HANDLE
from gvm.vm.image import OP_BYTES
from gvm.vm.jit.bytecode import Function, registers_in
from gvm.vm.jit.linking import LINKS

Value = str | int  # Of type i64, unless it is said to be a truth, an address or a double.

# All functions have one type, which an op's handler fits too, so every tail call is a jump.
PARAMETERS = "i64 %a0, ptr %r, ptr %m, i64 %a1, i64 %a2, i64 %a3"

_DECLARATIONS = f"""\
@{LINKS} = external hidden constant [0 x i64], align 8
attributes #0 = {{ nounwind strictfp }}
!0 = !{{!"branch_weights", i32 1, i32 2000}}
!1 = !{{}}
"""


class Module:
    def __init__(self, offsets: dict[str, int], bodies: set[int]) -> None:
        self.offsets = offsets
        self.bodies = bodies  # The first ops of the functions that can be called directly.
        self.links: dict[int | str | tuple[int], int] = {}  # See `Link` in interface.pyi.
        self.entries: dict[int, str] = {}  # By op, the function that can be its handler.
        self.stubs: dict[int, int] = {}  # By the symbol of a callee elsewhere, an op that calls it.
        self.gaps: set[int] = set()
        self.definitions: list[str] = []

    def text(self) -> str:
        return "\n".join([_DECLARATIONS, *self.definitions])


class Writer:
    def __init__(self, module: Module, function: Function) -> None:
        self.module = module
        self._reals = function.reals
        self.op = function.ops[function.start]  # The one that is being translated.
        self.room = 0  # Words of the heap that are known to be free.
        self._lines: list[str] = []
        self._exits: dict[str, list[str]] = {}  # The blocks that leave for the interpreter.
        self._variables = {"%heap": "ptr", "%top": "i64"}
        self._variables |= {f"%d{register}": "double" for register in registers_in(self._reals)}
        self._count = 0

    def define(self, name: str) -> None:
        variables = [f"{name} = alloca {kind}" for name, kind in self._variables.items()]
        exits = [line for label, lines in self._exits.items() for line in [f"{label}:", *lines]]
        head = f"define hidden i64 @{name}({PARAMETERS}) #0 {{"
        lines = [head, *variables, *self._lines, *exits, "}\n"]
        self.module.definitions.append("\n".join(x if x[-1] in ":{\n" else f"  {x}" for x in lines))

    # Instructions.

    def line(self, text: str) -> None:
        self._lines.append(text)

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def value(self, text: str) -> str:
        name = self.fresh("%t")
        self._lines.append(f"{name} = {text}")
        return name

    def do(self, operator: str, left: Value, right: Value) -> str:
        return self.value(f"{operator} i64 {left}, {right}")

    def holds(self, relation: str, left: Value, right: Value) -> str:
        return self.value(f"icmp {relation} i64 {left}, {right}")

    def choose(self, truth: str, then: Value, otherwise: Value) -> str:
        return self.value(f"select i1 {truth}, i64 {then}, i64 {otherwise}")

    def has_bits(self, value: Value, mask: int, bits: int) -> str:
        return self.holds("eq", self.do("and", value, mask), bits)

    def is_handle(self, value: Value) -> str:
        return self.has_bits(value, 3, HANDLE)

    def negated(self, truth: str) -> str:
        return self.value(f"xor i1 {truth}, true")

    # Control.

    def label(self, name: str) -> None:
        self._lines.append(f"{name}:")

    def go_if(self, truth: str, target: str, is_rare: bool) -> None:
        following = self.fresh("on")
        self.line(f"br i1 {truth}, label %{target}, label %{following}{', !prof !0' * is_rare}")
        self.label(following)

    def begin_if(self, truth: str, is_rare: bool) -> str:
        """Gives what `end_if` needs."""
        inside, after = self.fresh("if"), self.fresh("on")
        self.line(f"br i1 {truth}, label %{inside}, label %{after}{', !prof !0' * is_rare}")
        self.label(inside)
        return after

    def end_if(self, after: str) -> None:
        self.line(f"br label %{after}")
        self.label(after)

    def call(self, code: str, args: list[Value], frame: str, is_tail: bool) -> str:
        first, *others = [*args, "poison", "poison", "poison", "poison"][:4]
        operands = f"i64 {first}, ptr {frame}, ptr %m, " + ", ".join(f"i64 {x}" for x in others)
        result = self.value(f"{'musttail ' * is_tail}call i64 {code}({operands}) #0")
        if is_tail:
            self.line(f"ret i64 {result}")
        return result

    def call_handler(self, op: Value, frame: str, is_tail: bool) -> str:
        """Runs the op at an address by whatever handler it has now."""
        handler = self.value(f"load volatile ptr, ptr {self.pointer(op)}")
        return self.call(handler, [op, self.state("words")], frame, is_tail)

    def exit_to(self, function: str) -> str:
        """A block that hands the present op to one of the machine's handlers."""
        op = self.op
        label = f"{function}{op.index}"
        if label not in self._exits:
            lines, self._lines = self._lines, []
            extra = op.index * OP_BYTES << 8
            if function in ("interpret", "resume"):
                self.save(op.dirty & op.live)
                extra |= op.opcode.number
            elif function == "subscript":  # It reads the sequence and the index.
                self.save(op.dirty & (1 << op.sources[-2] | 1 << op.sources[-1]))
            self.assign(f"%{function}_at", extra)
            self.line(f"br label %{function}")
            self._exits[label], self._lines = self._lines, []
            if function not in self._exits:
                self._write_exit(function)
            self._lines = lines
        return label

    def _write_exit(self, function: str) -> None:
        """All ops share it, which keeps the code small."""
        extra = self.read(f"%{function}_at")
        op = self.do("add", self.link(0), self.do("lshr", extra, 8))
        last = self.do("and", extra, 255) if function == "interpret" else self.state("words")
        self.call(self.pointer(self.link(function)), [op, last], "%r", True)
        self._exits[function] = self._lines

    def give_up_if(self, truth: str) -> None:
        """Only before the op has changed anything."""
        self.go_if(truth, self.exit_to("interpret"), True)

    def give_up(self) -> None:
        self.line(f"br label %{self.exit_to('interpret')}")
        self.label(self.fresh("on"))

    def raise_if(self, truth: str, exception: str) -> None:
        """Unless this function catches it, no register need be saved."""
        self.go_if(truth, self.exit_to("interpret" if self.op.handler >= 0 else exception), True)

    # Variables, the frame and the machine.

    def read(self, variable: str) -> str:
        self._variables.setdefault(variable, "i64")
        return self.value(f"load i64, ptr {variable}")

    def assign(self, variable: str, value: Value) -> None:
        self._variables.setdefault(variable, "i64")
        self.line(f"store i64 {value}, ptr {variable}")

    def get(self, register: int) -> str:
        """One that may hold a real has a second variable. LLVM drops whichever is not read."""
        if self.op.reals >> register & 1:
            return self.bits(self.value(f"load double, ptr %d{register}"))
        return self.read(f"%r{register}")

    def put(self, register: int, value: Value) -> None:
        self.assign(f"%r{register}", value)
        if self._reals >> register & 1:
            self.line(f"store double {self.real(value)}, ptr %d{register}")

    def real(self, bits: Value) -> str:
        return self.value(f"bitcast i64 {bits} to double")

    def bits(self, real: str) -> str:
        return self.value(f"bitcast double {real} to i64")

    def word_at(self, address: str, index: Value) -> str:
        return self.value(f"getelementptr i64, ptr {address}, i64 {index}")

    def byte_at(self, address: str, index: Value) -> str:
        return self.value(f"getelementptr i8, ptr {address}, i64 {index}")

    def load(self, address: str, index: Value) -> str:
        return self.value(f"load i64, ptr {self.word_at(address, index)}")

    def store(self, address: str, index: Value, value: Value) -> None:
        self.line(f"store i64 {value}, ptr {self.word_at(address, index)}")

    def pointer(self, value: Value) -> str:
        return self.value(f"inttoptr i64 {value} to ptr")

    def field_of_state(self, name: str) -> str:
        return self.byte_at("%m", self.module.offsets[name])

    def state(self, name: str) -> str:
        return self.value(f"load i64, ptr {self.field_of_state(name)}")

    def set_state(self, name: str, value: Value) -> None:
        self.line(f"store i64 {value}, ptr {self.field_of_state(name)}")

    def link(self, key: int | str | tuple[int]) -> str:
        place = self.word_at(f"@{LINKS}", self.module.links.setdefault(key, len(self.module.links)))
        return self.value(f"load i64, ptr {place}, !invariant.load !1")

    def save(self, registers: int) -> None:
        for register in registers_in(registers):
            self.store("%r", register, self.get(register))

    def restore(self, registers: int) -> None:
        """And what a collection may have changed. LLVM drops the loads that nothing needs."""
        for register in registers_in(registers):
            self.put(register, self.load("%r", register))
        words = self.value(f"load ptr, ptr {self.field_of_state('words')}")
        self.line(f"store ptr {words}, ptr %heap")
        self.assign("%top", self.state("top"))

    # The heap.

    def heap(self) -> str:
        return self.value("load ptr, ptr %heap")

    def index_of(self, handle: Value) -> str:
        return self.do("lshr", handle, 32)

    def fields(self, handle: Value) -> str:
        return self.word_at(self.heap(), self.index_of(handle))

    def need_room(self, words: int) -> None:
        end = self.do("add", self.read("%top"), words)
        self.give_up_if(self.holds("ugt", end, self.state("limit")))

    def allocate(self, words: list[Value]) -> str:
        """Where there is room. Gives the index of the first word."""
        start = self.read("%top")
        address = self.word_at(self.heap(), start)
        for index, word in enumerate(words):
            self.store(address, index, word)
        end = self.do("add", start, len(words))
        self.assign("%top", end)
        self.set_state("top", end)
        return start

    def handle(self, index: Value, form: Value) -> str:
        return self.do("or disjoint", self.do("shl", index, 32), form)
