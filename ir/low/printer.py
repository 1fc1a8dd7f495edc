"""Shows the low IR as text. A local's representation follows its name, unless it is any value."""

from __future__ import annotations

from gvm.ir.low import graph, operations
from gvm.ir.low.graph import Block, Cell, Code, Literal, Local, Module, Operand, Routine, Step
from gvm.primitives import BUILTIN_EXCEPTIONS

_SUFFIXES = ("", ": int", ": real", ": word64")
_WORDS = ("", "block", "call", "apply", "jump", "branch", "switch", "return", "raise")
_NUMBERED = {
    *(operations.FIELD, operations.SET_FIELD, operations.WRAP, operations.HAS_CONSTRUCTOR),
    *(operations.GET_GLOBAL, operations.SET_GLOBAL, operations.TAKE_GLOBAL),
}


def format_module(module: Module) -> str:
    return "\n".join(map(format_routine, module.routines))


def format_routine(routine: Routine) -> str:
    printer = _Printer()
    results = ", ".join(_SUFFIXES[each.representation][2:] or "any" for each in routine.results)
    lines = [f"routine {_name_of(routine)}({printer.definitions(routine.params)}) -> {results}"]
    for block in routine.blocks:
        if block.order:
            lines.append(f" {_label(block)}({printer.definitions(block.params)}):")
        lines += ["    " + printer.step(step) for step in block.steps]
    return "\n".join([*lines, ""])


def _name_of(routine: Routine) -> str:
    return f"{routine.name or 'top_level'}#{routine.symbol}"


def _label(block: Block) -> str:
    return f"b{block.order}"


class _Printer:
    def __init__(self) -> None:
        self._numbers: dict[Operand, int] = {}

    def _operand(self, operand: Operand) -> str:
        if isinstance(operand, Literal):
            return repr(operand.value)
        if isinstance(operand, Code):
            return _name_of(operand.routine.entry or operand.routine)
        if isinstance(operand, Cell):
            return repr(operand.bare.value if operand.bare else operand.content).removeprefix("b")
        assert isinstance(operand, Local)
        return f"{operand.name or 't'}_{self._numbers.setdefault(operand, len(self._numbers))}"

    def definitions(self, locals_: list[Local]) -> str:
        return ", ".join(self._operand(each) + _SUFFIXES[each.representation] for each in locals_)

    def step(self, step: Step) -> str:
        words = [f"{self.definitions(step.results)} ="] if step.results else []
        words += [_WORDS[step.kind], step.operation.name]
        if step.kind == graph.CALL and step.callee is not None:
            words.append(_name_of(step.callee))
        elif step.operation is operations.BUILTIN_EXCEPTION:
            words.append(BUILTIN_EXCEPTIONS[step.number])
        elif step.kind in (graph.BLOCK, graph.SWITCH) or step.operation in _NUMBERED:
            words.append(str(step.number))
        words.append(f"({', '.join(map(self._operand, step.sources))})")
        if step.targets:
            words += ["->", *map(_label, step.targets)]
        if step.handler is not None:
            words += ["else", _label(step.handler)]
        return " ".join(filter(None, words))
