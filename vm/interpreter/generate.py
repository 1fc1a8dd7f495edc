"""Writes the Cython for every handler, plain or fused, and the tables that the loader reads."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from gvm.primitives import PRIMITIVES, RUNTIME_FUNCTIONS
from gvm.primitives.entry import ON_DOUBLES
from gvm.vm.opcodes import ENDS, OPCODES


class Step(NamedTuple):
    name: str  # The opcode's.
    slot: int = -1  # The one that the latest result is forwarded to, if any.
    consumes: bool = False  # Nothing else reads that result, so it is not stored.

    def __str__(self) -> str:
        return self.name + (f"{'!' if self.consumes else ':'}{self.slot}" if self.slot >= 0 else "")


Fusion = tuple[Step, ...]

FUSIONS_FILE = Path(__file__).with_name("fusions.txt")

_SHARDS = 4  # They compile in parallel.
_DISPATCH_STUBS = 128
_ENTRY_STUBS = 512
_SIGNATURE = "(Op* op, Value* r, State* m, Value* heap) noexcept nogil"
_GETTERS = {"$": "get", "@": "get_whole", "%": "get_real"}
_HEADER = """\
from libc.math cimport sqrt
from libc.stdint cimport uint64_t

from gvm.gc.value cimport *
from gvm.vm.interpreter.arithmetic cimport *
from gvm.vm.interpreter.control cimport *
from gvm.vm.interpreter.dispatch cimport *
from gvm.vm.interpreter.memory cimport *
from gvm.vm.interpreter.shortcuts cimport *
from gvm.vm.interpreter.state cimport *
"""


def cython_sources() -> dict[str, str]:
    fusions = _all_fusions()
    numbers = {fusion: number for number, fusion in enumerate(fusions)}
    # Fusions that end alike share inline functions, so they go in one file.
    by_ending = sorted(fusions, key=lambda fusion: fusion[::-1])
    size = -(-len(fusions) // _SHARDS)
    sources = {
        "tables.pyx": _tables(fusions),
        "dispatch_stubs.pyx": _numbered("dispatch_stubs", _DISPATCH_STUBS, "take_entry"),
        "entry_stubs.pyx": _numbered("entry_stubs", _ENTRY_STUBS, "enter_by_stub"),
    }
    for shard in range(_SHARDS):
        part = by_ending[shard * size : (shard + 1) * size]
        sources[f"handlers{shard}.pyx"] = _handlers(shard, part, numbers)
    return sources


def listed_fusions() -> set[Fusion]:
    """With their prefixes."""
    found: set[Fusion] = set()
    for line in FUSIONS_FILE.read_text("utf-8").splitlines():
        words = re.findall(r"(\w+)([:!]?)(\d*)", line.partition("#")[0])
        steps = tuple(Step(name, int(slot or -1), sign == "!") for name, sign, slot in words)
        found.update(steps[:length] for length in range(2, len(steps) + 1))
    return found


def _all_fusions() -> list[Fusion]:
    """Each opcode alone, then each listed run of them, children side by side."""
    found = listed_fusions() | {(Step(name),) for name in OPCODES}
    return sorted(found, key=lambda steps: (len(steps), [*map(_rank, steps)]))


def _rank(step: Step) -> tuple[int, bool, int]:
    return OPCODES[step.name].number, not step.consumes, -step.slot


def _name(fusion: Fusion) -> str:
    return "__".join(map(str, fusion)).replace(":", "_").replace("!", "_only")


def _meaning(name: str, then: str) -> str:
    opcode = OPCODES[name]
    function, _, arguments = opcode.meaning.partition("(")
    leading = "c" if opcode.flow == ENDS else f"c, {then}"
    arguments = arguments.replace("$k", "constant(c)").replace("%k", "double_of(constant(c))")
    arguments = re.sub(r"([$@%])(\d)", lambda at: f"{_GETTERS[at[1]]}(c, {at[2]})", arguments)
    return f"{function}({leading}{'' if arguments == ')' else ', '}{arguments}"


def _body(steps: Fusion, is_first: bool) -> list[str]:
    """Each line costs build time thousands of times over, so it sets only what may differ."""
    step, rest = steps[0], steps[1:]
    skips_store = bool(rest) and rest[0].consumes
    lines = []
    if step.slot >= 0 or not is_first:
        lines.append(f"    c.forwarded = {step.slot}")
    if step.consumes or not is_first:
        lines.append(f"    c.is_unstored = {step.consumes}")
    if skips_store or step.consumes:
        lines.append(f"    c.skips_store = {skips_store}")
    if OPCODES[step.name].examines:
        lines.append("    c = examining(c)")
    then = "run_" + _name(rest) if rest else "dispatch"
    return [*lines, f"    return {_meaning(step.name, then)}"]


def _handlers(shard: int, fusions: list[Fusion], numbers: dict[Fusion, int]) -> str:
    lines = [_HEADER]
    endings = {fusion[start:] for fusion in fusions for start in range(1, len(fusion))}
    for ending in sorted(endings, key=lambda names: (len(names), names)):
        lines.append(f"cdef inline Value run_{_name(ending)}(Cpu c) noexcept nogil:")
        lines += _body(ending, is_first=False)
    listing = [f"cdef public void gvm_list_handlers{shard}(void** handlers) noexcept nogil:"]
    for fusion in fusions:
        name = _name(fusion)
        lines.append(f"cdef Value op_{name}{_SIGNATURE}:")
        lines.append("    cdef Cpu c = cpu(op, r, m, heap)")
        lines += _body(fusion, is_first=True)
        listing.append(f"    handlers[{numbers[fusion]}] = <void*>op_{name}")
    return "\n".join([*lines, *listing, ""])


def _numbered(name: str, count: int, meaning: str) -> str:
    """Handlers that differ only in a number."""
    lines = [_HEADER]
    listing = [f"cdef public void gvm_list_{name}(void** handlers) noexcept nogil:"]
    for number in range(count):
        lines.append(f"cdef Value {meaning}{number}{_SIGNATURE}:")
        lines.append(f"    return {meaning}(cpu(op, r, m, heap), {number})")
        listing.append(f"    handlers[{number}] = <void*>{meaning}{number}")
    return "\n".join([*lines, *listing, ""])


def _bytes(values: list[int]) -> str:
    return '<const uint8_t*>b"' + "".join(f"\\x{value:02x}" for value in bytes(values)) + '"'


def _tables(fusions: list[Fusion]) -> str:
    children = dict.fromkeys(fusions, 0)
    for fusion in fusions[len(OPCODES) :]:
        children[fusion[:-1]] += 1
    first_children = [len(OPCODES)]
    for count in children.values():
        first_children.append(first_children[-1] + count)
    lines = [
        "from libc.stdint cimport uint8_t",
        "from gvm.gc.value cimport Value",
        "from gvm.runtime.runtime cimport Runtime",
        *(
            f"cdef extern void gvm_list_handlers{shard}(void** handlers) noexcept nogil"
            for shard in range(_SHARDS)
        ),
        *map(_declaration, RUNTIME_FUNCTIONS),
        "cdef extern void gvm_list_handlers(void** handlers) noexcept nogil:",
        *(f"    gvm_list_handlers{shard}(handlers)" for shard in range(_SHARDS)),
        "cdef extern Tables gvm_tables() noexcept nogil:",
        f"    return Tables({len(fusions)},",
        f"        {_bytes([opcode.link for opcode in OPCODES.values()])},",
        f"        {_bytes([opcode.flow for opcode in OPCODES.values()])},",
        f"        {_bytes([opcode.forwards for opcode in OPCODES.values()])},",
        f"        {_bytes([OPCODES[fusion[-1].name].number for fusion in fusions])},",
        f"        {_bytes([fusion[-1].slot + 1 for fusion in fusions])},",
        f"        {_bytes([fusion[-1].consumes for fusion in fusions])},",
        f"        {_bytes([byte for n in first_children for byte in (n & 255, n >> 8)])})",
        "cdef extern void* gvm_primitive(size_t index) noexcept nogil:",
    ]
    for index, name in enumerate(RUNTIME_FUNCTIONS):
        lines.append(f"    {'elif' if index else 'if'} index == {index}: return <void*>gvm_{name}")
    return "\n".join([*lines, "    return NULL", ""])


def _declaration(name: str) -> str:
    entry = PRIMITIVES[name]
    if entry.made == ON_DOUBLES:
        parameters = ", ".join("double" for _ in entry.parameters)
        return f"cdef extern double gvm_{name}({parameters}) noexcept nogil"
    return f"cdef extern Value gvm_{name}(Runtime* rt) noexcept nogil"
