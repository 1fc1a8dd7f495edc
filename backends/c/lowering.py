"""Turns closed IR into routines. Only what the units reach is lowered."""

from __future__ import annotations

from gvm.backends.c import graph, operations
from gvm.backends.c.constants import Constants, is_constant
from gvm.backends.c.graph import (
    CAUGHT,
    CLOSURE_TAG,
    UNIT,
    WORD,
    Block,
    Cell,
    Code,
    Edge,
    Literal,
    Local,
    Module,
    Operand,
    Routine,
    Step,
    order_blocks,
    returning,
)
from gvm.backends.sites import user_location
from gvm.frontend.source import Sources
from gvm.ir import nodes
from gvm.ir.nodes import Atom, Body, Const, Function, Join, Let, Program, Switch, Var

_MAX_TESTS = 2  # In a row; more keys than this make a switch.


class Lowering:
    def __init__(self, module: Module, sources: Sources) -> None:
        self._module = module
        self._sources = sources
        self._constants = Constants(module)
        self._stubs: dict[tuple[str, Operand | None], Routine] = {}
        self._routines: dict[Function, Routine] = {}
        self._waiting: list[Function] = []
        self._globals: dict[int, Operand] = {}
        # Of the function that is being lowered:
        self._operands: dict[Var, Operand] = {}
        self._joins: dict[Join, Block] = {}
        self._bodies: list[tuple[Body, Block]] = []
        self._block = Block([])
        self._is_unit = False

    def lower(self, units: list[Program]) -> None:
        # The units come first, since they say what each global is.
        self._is_unit = True
        for unit in units:
            self._module.units.append(self._routine(unit.main))
            self._waiting.pop()
            self._function(unit.main)
        self._is_unit = False
        while self._waiting:
            self._function(self._waiting.pop())

    def _routine(self, function: Function) -> Routine:
        if function not in self._routines:
            params = [Local(param.name) for param in function.params]
            routine = self._routines[function] = Routine(function.var.name, params)
            routine.spread = function.spread
            routine.runs_once = function.is_thunk
            self._waiting.append(function)
        return self._routines[function]

    def _function(self, function: Function) -> None:
        routine = self._routines[function]
        self._module.routines.append(routine)
        self._operands = dict(zip(function.params, routine.params, strict=True))
        self._joins = {}
        self._bodies = [(function.body, routine.blocks[0])]
        while self._bodies:
            body, self._block = self._bodies.pop()
            for statement in body.statements:
                if isinstance(statement, Let):
                    self._operands[statement.var] = self._let(statement)
                elif isinstance(statement, nodes.Joins):
                    self._declare(statement.joins)
            self._exit(body.exit)
        order_blocks(routine)

    def _declare(self, joins: list[Join]) -> None:
        for join in joins:
            block = self._joins[join] = Block([Local(param.name) for param in join.params])
            self._operands.update(zip(join.params, block.params, strict=True))
            self._bodies.append((join.body, block))

    def _operand(self, atom: Atom) -> Operand:
        if isinstance(atom, Const):
            if isinstance(atom.value, nodes.Word64):
                return self._constants.literal(atom.value.bits.to_bytes(8, "little"), True)
            return self._constants.literal(atom.value)
        assert isinstance(atom, Var)
        return self._operands[atom]

    def _add(self, step: Step, handler: Join | None = None) -> Step:
        if handler is not None:
            step.edges.append(Edge(self._joins[handler], [CAUGHT]))
        self._block.steps.append(step)
        return step

    def _let(self, let: Let) -> Operand:
        op, number = let.op, let.number
        args = [self._operand(arg) for arg in let.args]
        result = Local(let.var.name)
        if op == nodes.FIELD:
            if isinstance(args[0], Cell) and number < len(args[0].fields):
                return args[0].fields[number]
            self._add(Step(graph.PURE, "field", args, [result], number))
        elif op == nodes.PRIMITIVE:
            return self._primitive(let, args, result)
        elif op == nodes.CALL or op == nodes.APPLY:
            self._call(let, args, result)
        elif op == nodes.BLOCK:
            if let.name != "exception":
                return self._new_block(let.name, number, args, result)
            if self._is_unit and all(map(is_constant, args)):
                return self._constants.distinct_block(let.var.name, number, args)
            self._add(Step(graph.BLOCK, "", args, [result], number))
        elif op == nodes.CLOSURE:
            assert let.callee is not None
            routine = self._routine(let.callee)
            routine.entry = routine
            tag = CLOSURE_TAG + routine.spread
            return self._new_block(let.name, tag, [Code(routine), *args], result)
        elif op == nodes.GET_GLOBAL:
            return self._globals[number]
        elif op == nodes.TAKE_GLOBAL:
            if is_constant(self._globals[number]):
                return self._globals[number]
            self._add(Step(graph.PURE, "copy", [self._globals[number]], [result]))
            self._add(Step(graph.EFFECT, "set_cell", [self._globals[number], UNIT], []))
        elif op == nodes.SET_GLOBAL:
            self._set_global(number, args[0])
            return UNIT
        elif op == nodes.BUILTIN_EXCEPTION:
            return self._constants.exception_names[number]
        elif op == nodes.WRAP:
            self._add(Step(graph.BOX, "wrap", [*args, Literal(number)], [result]))
        elif op == nodes.UNWRAP:
            self._add(Step(graph.PURE, "unwrap", args, [result]))
        else:
            assert op == nodes.TAG
            result.form = WORD
            self._add(Step(graph.PURE, "constructor_of", args, [result])).takes = (WORD,)
        return result

    def _primitive(self, let: Let, args: list[Operand], result: Local) -> Operand:
        if let.name in ("string_equal", "word64_equal"):
            let.name = "equal"
        if not operations.is_inline(let.name):
            self._call_stub(let, args, result)
            return result
        steps = operations.steps_for(let.name, args, result)
        for step in steps:
            if step.kind == graph.CHECK:
                self._add(step, let.handler).place = user_location(self._sources, let.site)
            else:
                self._add(step)
        return result if steps[-1].results else UNIT

    def _call_stub(self, let: Let, args: list[Operand], result: Local) -> None:
        description = args.pop(0) if let.name == operations.FOREIGN_CALL else None
        stub = self._stubs.get((let.name, description))
        if stub is None:
            params = [Local("argument") for _ in args]
            stub = self._stubs[let.name, description] = Routine(let.name, params)
            stub.is_stub = True
            sources: list[Operand] = [description, *params] if description else [*params]
            stub.blocks[0].steps = returning(operations.native_step(let.name, sources))
            self._module.routines.append(stub)
        step = self._add(graph.call(graph.CALL, stub, args, result), let.handler)
        step.place = user_location(self._sources, let.site)
        if let.name in operations.SHORTCUTS:
            step.kind, step.name = graph.SHORTCUT, let.name + "_is_big"

    def _new_block(self, name: str, tag: int, fields: list[Operand], result: Local) -> Operand:
        if all(map(is_constant, fields)):
            return self._constants.block(name, tag, fields)
        self._add(Step(graph.BLOCK, "", fields, [result], tag))
        return result

    def _set_global(self, symbol: int, value: Operand) -> None:
        if isinstance(value, Local):
            cell = self._globals[symbol] = Cell(value.name)
            self._add(Step(graph.EFFECT, "set_cell", [cell, value], []))
        else:
            self._globals[symbol] = value

    def _call(self, let: Let, args: list[Operand], result: Local) -> None:
        if let.op == nodes.CALL:
            assert let.callee is not None
            step = graph.call(graph.CALL, self._routine(let.callee), args, result)
        else:
            step = graph.call(graph.APPLY, self._module.closures, [*args[1:], args[0]], result)
        self._add(step, let.handler).place = user_location(self._sources, let.site)

    def _exit(self, exit: nodes.Exit) -> None:
        if isinstance(exit, nodes.Jump):
            self._add(graph.jump(self._joins[exit.join], [*map(self._operand, exit.args)]))
        elif isinstance(exit, Switch):
            self._switch(exit)
        elif isinstance(exit, nodes.Return):
            self._add(Step(graph.RETURN, "", [self._operand(exit.value)], []))
        elif isinstance(exit, nodes.TailCall):
            self._add(Step(graph.RETURN, "", [self._let(exit.call)], []))
        else:
            assert isinstance(exit, nodes.Raise)
            if exit.site is not None:
                note = self._add(Step(graph.EFFECT, "raised_at", [], []))
                note.place = user_location(self._sources, exit.site)
            if exit.handler is None:
                self._add(Step(graph.RAISE, "", [self._operand(exit.exception)], []))
            else:
                self._exit(nodes.Jump(exit.handler, [exit.exception]))

    def _switch(self, switch: Switch) -> None:
        subject = self._operand(switch.subject)
        edges = [Edge(Block([]), []) for _ in switch.arms]
        self._bodies += [(arm, edge.target) for arm, edge in zip(switch.arms, edges, strict=True)]
        keys = switch.keys
        if not keys:
            self._add(Step(graph.JUMP, "", [], [])).edges = edges
        elif len(keys) > _MAX_TESTS:
            step = self._add(Step(graph.SWITCH, _key_operation(switch), [subject], []))
            step.takes, step.keys, step.edges = (WORD,), keys, edges
        else:
            for key, edge in zip(keys, edges, strict=False):
                name, sources = _has_key(switch, subject, key)
                other = edges[-1] if key == keys[-1] else Edge(Block([]), [])
                step = self._add(Step(graph.BRANCH, name, sources, []))
                step.takes, step.edges = (WORD,) * len(sources), [edge, other]
                self._block = other.target


def _all_constant(switch: Switch) -> bool:
    return switch.constants == -1 or switch.constants == (1 << switch.count) - 1


def _key_operation(switch: Switch) -> str:
    if _all_constant(switch):
        return "int_of"
    return "number_of" if switch.constants else "case_of"


def _has_key(switch: Switch, subject: Operand, key: int) -> tuple[str, list[Operand]]:
    if _all_constant(switch):
        if switch.count == 2 and key == 1:
            return "is_true", [subject]
        return "identical", [subject, Literal(key)]
    bit = 1 << key
    if switch.constants == bit:
        return "is_small", [subject]
    if switch.constants & bit:
        return "identical", [subject, Literal(key)]
    if switch.constants | bit == (1 << switch.count) - 1:
        return "is_block", [subject]
    return "has_constructor", [subject, Literal(key)]
