"""Expands each primitive, as its row of the table says, into what prelude.h can do in one step.

    x = array_get (a, i)          check lacks_element (a, i), Subscript;  x = array_get (a, i)
    s = string_append (a, b)      s = call stub (a, b)

It also forgets the sites that are not in the user's text, which no report would name.
"""

from __future__ import annotations

from functools import cache

from gvm.backends.c.native import CHECK, NATIVE, SHORTCUT, NativeModule
from gvm.backends.sites import user_span
from gvm.frontend.source import Sources
from gvm.ir.low import graph, operations
from gvm.ir.low.graph import Block, Cell, Literal, Local, Operand, Routine, Step
from gvm.primitives import BUILTIN_EXCEPTIONS
from gvm.primitives.entry import (
    ANY,
    BY_ZERO,
    GUARDED,
    INLINE,
    INTEGER,
    OVERFLOWS,
    PURE,
    RUNTIME,
    WORD64,
    Entry,
)

FOREIGN_CALL = "foreign_call"

_SHORT_STRING_EQUAL = Entry("short_string_equal", "string, word64, int", "bool", PURE, INLINE)
_DIFFERENT_INTEGER = Entry("not_identical", "int, int", "bool", PURE, INLINE)
# What an operation becomes once one operand, the last for a store, is known to be no handle.
_COMPARISONS = {
    "equal": operations.SAME_INTEGER,
    "identical": operations.SAME_INTEGER,
    "not_identical": _DIFFERENT_INTEGER,
}


def expand_primitives(module: NativeModule, sources: Sources) -> None:
    stubs: dict[tuple[Entry, Operand | None], Routine] = {}
    for routine in module.low.routines:
        for block in routine.blocks:
            steps, block.steps = block.steps, []
            for step in steps:
                is_fresh_raise = step.kind == graph.RAISE and step.site is not None
                if step.site is not None and user_span(sources, step.site) is None:
                    step.site = None
                if is_fresh_raise:
                    block.steps.append(graph.operate(operations.START_TRACE, [], [], 0))
                    block.steps[-1].site = step.site
                _specialise(step)
                operation = step.operation
                needs_stub = operation.made == RUNTIME or (
                    operation.made == GUARDED and operation.collects
                )
                if step.kind == graph.OPERATE and needs_stub:
                    _call_stub(step, stubs)
                block.steps += _with_checks(step) if operation.checks else [step]
    module.stubs.update(stubs.values())
    module.low.routines.extend(stubs.values())


@cache
def _variant(operation: Entry, name: str, places: tuple[int, ...]) -> Entry:
    """Another operation on some of its operands."""
    parameters = ", ".join(operation.parameters[place] for place in places)
    return Entry(name, parameters, operation.result, operation.effect, INLINE)


def _suffixed(operation: Entry, suffix: str) -> Entry:
    return _variant(operation, operation.name + suffix, tuple(range(len(operation.parameters))))


def _specialise(step: Step) -> None:
    name = step.operation.name
    if name in _COMPARISONS and any(source.representation == INTEGER for source in step.sources):
        step.operation = _COMPARISONS[name]
    elif name in ("equal", "string_equal"):
        for constant, other in (step.sources, step.sources[::-1]):
            text = constant.content if isinstance(constant, Cell) else None
            if isinstance(text, bytes) and len(text) < 8:
                bits = Literal(int.from_bytes(text, "little"), WORD64)
                step.operation = _SHORT_STRING_EQUAL
                step.sources = [other, bits, Literal(len(text), INTEGER)]


def _with_checks(step: Step) -> list[Step]:
    operation, sources = step.operation, step.sources
    divisor = sources[1] if BY_ZERO in operation.checks else None
    is_safe = isinstance(divisor, Literal) and 0 < divisor.value < 1 << 63
    steps = []
    for check in () if is_safe else operation.checks:
        exception = BUILTIN_EXCEPTIONS.index(check.exception)
        if check is OVERFLOWS:
            test = Step(CHECK, _suffixed(operation, "_overflows"), sources, step.results, exception)
        else:
            operands = [sources[place] for place in check.places]
            test = Step(
                CHECK, _variant(operation, check.test, check.places), operands, [], exception
            )
        test.site, test.handler = step.site, step.handler
        steps.append(test)
    step.handler = None
    return steps if OVERFLOWS in operation.checks else [*steps, step]


def _call_stub(step: Step, stubs: dict[tuple[Entry, Operand | None], Routine]) -> None:
    operation = step.operation
    description = step.sources.pop(0) if operation.name == FOREIGN_CALL else None
    stub = stubs.get((operation, description))
    if stub is None:
        params = [Local("argument", ANY) for _ in step.sources]
        stub = stubs[operation, description] = Routine(operation.name, params)
        sources: list[Operand] = [description, *params] if description else [*params]
        native = Step(NATIVE, operation, sources, [Local("result", ANY)], 0)
        graph.add_block(stub, Block([], None)).steps = graph.returning(native)
    step.callee = stub
    if operation.made == GUARDED:
        step.kind, step.operation = SHORTCUT, _suffixed(operation, "_is_big")
    else:
        step.kind, step.operation = graph.CALL, graph.NO_OPERATION
