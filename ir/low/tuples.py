# translate: cython, machine-int
"""Lets a routine that returns a new tuple return its fields, so that the tuple is never made.

    t = block (q, r); return t          return (q, r)
    t = call f; a = field 0 t           a, b = call f

A caller that needs the tuple whole builds it.
"""

from __future__ import annotations

from gvm.ir.low import graph
from gvm.ir.low.graph import Local, Module, Operand, Routine, Step, definition_of, steps_of
from gvm.ir.low.operations import FIELD
from gvm.ir.low.pruning import prune, substitute
from gvm.primitives.entry import ANY

MAX_RESULTS = 6


def return_fields(module: Module) -> None:
    tuples = _candidates(module)
    _keep_profitable(tuples)
    for routine, made in tuples.items():
        routine.results = [Local("", ANY) for _ in made.sources]
    for routine in _with_callers(tuples):
        _rewrite(routine, tuples)


def _with_callers(tuples: dict[Routine, Step]) -> list[Routine]:
    return list(dict.fromkeys([each for routine in tuples for each in [routine, *routine.callers]]))


def _returned(routine: Routine) -> list[Operand]:
    return [b.steps[-1].sources[0] for b in routine.blocks if b.steps[-1].kind == graph.RETURN]


def _callee_of(operand: Operand) -> Routine | None:
    definition = definition_of(operand)
    return None if definition is None else definition.callee


def _new_tuple(operand: Operand) -> Step | None:
    step = definition_of(operand)
    if step is None or step.kind != graph.BLOCK or step.number != 0:
        return None
    return step if 2 <= len(step.sources) <= MAX_RESULTS else None


def _candidates(module: Module) -> dict[Routine, Step]:
    """Each with a step that makes such a tuple. One that can return it returns no other type."""
    tuples: dict[Routine, Step] = {}
    forwarders: dict[Routine | None, list[Routine]] = {}
    for routine in module.routines:
        if not routine.is_uniform and not routine.runs_once:
            for operand in _returned(routine):
                made = _new_tuple(operand)
                if made is not None:
                    tuples[routine] = made
                elif _callee_of(operand) is not None:
                    forwarders.setdefault(_callee_of(operand), []).append(routine)
    pending = list(tuples)
    while pending:
        callee = pending.pop()
        for routine in forwarders.get(callee, []):
            if routine not in tuples:
                tuples[routine] = tuples[callee]
                pending.append(routine)
    return tuples


def _keep_profitable(tuples: dict[Routine, Step]) -> None:
    """No caller should have to copy a tuple that exists."""
    needed_whole: set[Routine] = set()
    taken_apart: set[Routine] = set()
    for routine in _with_callers(tuples):
        for step in steps_of(routine):
            for source in step.sources:
                callee = _callee_of(source)
                if callee is None:
                    continue
                if step.operation is FIELD:
                    taken_apart.add(callee)
                elif step.kind != graph.RETURN or routine not in tuples:
                    needed_whole.add(callee)
                elif callee is not routine:
                    taken_apart.add(callee)
    for routine in list(tuples):
        if routine in needed_whole:
            existing = [
                each
                for each in _returned(routine)
                if _new_tuple(each) is None and _callee_of(each) not in tuples
            ]
            if existing or routine not in taken_apart:
                del tuples[routine]


def _rewrite(routine: Routine, tuples: dict[Routine, Step]) -> None:
    for block in routine.blocks:
        steps: list[Step] = []
        for step in block.steps:
            if step.kind == graph.RETURN and routine in tuples:
                whole, step.sources = step.sources[0], []
                for index in range(len(routine.results)):
                    steps.append(graph.operate(FIELD, [whole], [Local("", ANY)], index))
                    step.sources.append(steps[-1].results[0])
            steps.append(step)
            if step.callee is not None and step.callee in tuples:
                steps.append(_receive_fields(step, tuples[step.callee]))
                routine.has_numbers = routine.has_numbers or step.callee.has_numbers
        block.steps = steps
    fields: dict[Operand, Operand] = {}
    for step in steps_of(routine):
        substitute(step, fields)
        made = _new_tuple(step.sources[0]) if step.operation is FIELD else None
        if made is not None and step.number < len(made.sources):
            fields[step.results[0]] = made.sources[step.number]
    prune(routine)


def _receive_fields(call: Step, made: Step) -> Step:
    """Gives the step that builds the call's old result from its new ones."""
    whole = call.results[0]
    call.results = [Local("", ANY) for _ in made.sources]
    for result in call.results:
        result.definition = call
    rebuilt = graph.allocate(list(call.results), whole, 0)
    rebuilt.name, rebuilt.origin = made.name, made.origin or call.origin
    return rebuilt
