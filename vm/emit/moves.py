# translate: cython
"""Orders moves between registers that must seem to happen all at once."""

from __future__ import annotations

from gvm.vm.emit.graph import Instruction
from gvm.vm.opcodes import MAX_MOVES, OPCODES


def add_constant(code: list[Instruction], target: int, word: int) -> None:
    instruction = Instruction(OPCODES["const"], [], [])
    instruction.slots.append(target)
    instruction.constant = word
    code.append(instruction)


def add_moves(code: list[Instruction], moves: dict[int, int], spare: int) -> None:
    """`moves` gives each target's source. `spare` is a register that may break a cycle."""
    targets: list[int] = []
    sources: list[int] = []
    if len(moves) <= MAX_MOVES:
        _add_group(code, list(moves), list(moves.values()))
        return
    for target, source in _in_sequence(moves, spare):
        if len(targets) == MAX_MOVES or source in targets:
            _add_group(code, targets, sources)
            targets, sources = [], []
        targets.append(target)
        sources.append(source)
    _add_group(code, targets, sources)


def _add_group(code: list[Instruction], targets: list[int], sources: list[int]) -> None:
    if targets:
        instruction = Instruction(OPCODES[f"move{len(targets)}"], [], [])
        instruction.slots = targets + sources
        code.append(instruction)


def _in_sequence(moves: dict[int, int], spare: int) -> list[tuple[int, int]]:
    readers: dict[int, int] = {}
    for source in moves.values():
        readers[source] = readers.get(source, 0) + 1
    sequence: list[tuple[int, int]] = []
    for target in list(moves):
        while target in moves and not readers.get(target):
            source = moves.pop(target)
            sequence.append((target, source))
            readers[source] -= 1
            target = source
    while moves:  # Only cycles are left.
        first, source = moves.popitem()
        sequence.append((spare, first))
        target = first
        while source != first:
            sequence.append((target, source))
            target = source
            source = moves.pop(target)
        sequence.append((target, spare))
    return sequence
