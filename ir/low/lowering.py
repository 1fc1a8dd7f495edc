# translate: cython
"""Turns closed IR into the low IR. A join becomes a block, and so does each arm of a switch.

    t = int_less (n, 2)                 branch int_less (n, 2) -> block 1, block 2
    switch t  case 1: ...  else: ...

It empties each function as it goes, so that the memory can serve again.
"""

from __future__ import annotations

from gvm.frontend.interrupts import checkpoint
from gvm.ir import nodes
from gvm.ir.low import graph, operations
from gvm.ir.low.branches import add_switch, branch_on_tests
from gvm.ir.low.graph import UNIT, Block, Cell, Code, Literal, Local, Module, Operand, Routine, Step
from gvm.ir.nodes import Atom, Body, Const, Function, Join, Let, Program, Var
from gvm.primitives import PRIMITIVES
from gvm.primitives.entry import ANY, INTEGER, REAL, WORD64, Entry
from gvm.primitives.layout import CLOSURE_TAG, bits_of

_PRIMITIVES: dict[str, Entry] = PRIMITIVES | {"is_small": operations.IS_SMALL}
_OPERATIONS: dict[int, Entry] = {
    nodes.FIELD: operations.FIELD,
    nodes.WRAP: operations.WRAP,
    nodes.UNWRAP: operations.UNWRAP,
    nodes.TAG: operations.CONSTRUCTOR,
    nodes.GET_GLOBAL: operations.GET_GLOBAL,
    nodes.TAKE_GLOBAL: operations.TAKE_GLOBAL,
    nodes.SET_GLOBAL: operations.SET_GLOBAL,
    nodes.BUILTIN_EXCEPTION: operations.BUILTIN_EXCEPTION,
}


def lower(units: list[Program], is_open: bool) -> Module:
    lowering = _Lowering(Module(is_open))
    for index, unit in enumerate(units):
        lowering.module.is_reentered |= unit.is_reentered
        for function in unit.functions:
            checkpoint()
            lowering.function(function).unit = index
        lowering.module.units.append(lowering.function(unit.main))
        lowering.routine.unit, lowering.routine.runs_once = index, True
    for routine in lowering.routines.values():
        routine.is_uniform = not routine.blocks
    return lowering.module


class _Lowering:
    __slots__ = (
        "block",
        "blocks",
        "catchers",
        "constants",
        "module",
        "operands",
        "pending",
        "routine",
        "routines",
        "scopes",
    )

    def __init__(self, module: Module) -> None:
        self.module = module
        self.routines: dict[Function, Routine] = {}
        self.constants: dict[object, Cell] = {}
        # Of the function that is being lowered:
        self.routine: Routine = module.closures
        self.operands: dict[Var, Operand] = {}
        self.blocks: dict[Body, Block] = {}
        self.catchers: dict[Block, Block] = {}  # By handler, the way in for exceptions.
        self.pending: list[Body] = []  # The last is next, so no jump but a loop's goes backward.
        self.scopes: list[int] = []  # How many locals are in scope at the start of each of those.
        self.block: Block = Block([], None)

    def _routine_for(self, function: Function) -> Routine:
        routine = self.routines.get(function)
        if routine is None:
            params = [Local(param.name, param.representation) for param in function.params]
            routine = self.routines[function] = Routine(function.var.name, params)
            routine.symbol = function.symbol
            routine.origin = function.origin
            routine.spread, routine.is_cold = function.spread, function.is_cold
            routine.runs_once = function.is_thunk
        return routine

    def function(self, function: Function) -> Routine:
        routine = self.routine = self._routine_for(function)
        self.module.routines.append(routine)
        is_visible = self.module.is_open and function.var.top is not None and not routine.runs_once
        if is_visible or function.is_exported:
            routine.entry = routine
        self.operands, self.catchers = {}, {}
        for index, param in enumerate(function.params):
            self._bind(param, routine.params[index])
        self.blocks = {function.body: Block([], None)}
        self.pending.append(function.body)
        self.scopes.append(len(routine.params))
        while self.pending:
            self._body(self.pending.pop(), self.scopes.pop())
        routine.size = len(self.operands) + len(routine.blocks)
        branch_on_tests(routine)
        return routine

    def _bind(self, var: Var, local: Local) -> Local:
        self.operands[var] = local
        if local.holds >= REAL:
            self.routine.has_numbers = True
        return local

    def _define(self, var: Var) -> Local:
        return self._bind(var, Local(var.name, var.representation))

    def _body(self, body: Body, in_scope: int) -> None:
        block: Block = self.blocks[body]
        if self.catchers and block in self.catchers:
            graph.add_block(self.routine, self.catchers[block])
        self.block = graph.add_block(self.routine, block)
        for statement in body.statements:
            if isinstance(statement, Let):
                self._let(statement)
                in_scope += 1
            elif isinstance(statement, nodes.Joins):
                for join in reversed(statement.joins):
                    self._declare(join, statement.is_loop)
                    self.scopes.append(in_scope + len(join.params))
        self._exit(body.exit)
        while len(self.scopes) < len(self.pending):  # The arms of a switch.
            self.scopes.append(in_scope)
        self.routine.most_in_scope = max(self.routine.most_in_scope, in_scope)
        body.statements.clear()
        body.exit = nodes.UNFINISHED

    def _declare(self, join: Join, is_loop: bool) -> None:
        block = Block([self._define(param) for param in join.params], self.block.loop)
        if is_loop:
            block.loop = block
        self.blocks[join.body] = block
        self.pending.append(join.body)

    def _catcher(self, handler: Join) -> Block:
        block: Block = self.blocks[handler.body]
        catcher = self.catchers.get(block)
        if catcher is None:
            exception = Local("", ANY)
            exception.uses = 1
            catcher = self.catchers[block] = Block([], block.loop)
            catcher.steps.append(graph.operate(operations.CATCH, [], [exception], 0))
            catcher.steps.append(graph.jump(block, [exception]))
        return catcher

    def _operand(self, atom: Atom) -> Operand:
        if isinstance(atom, Const):
            return self._constant(atom)
        assert isinstance(atom, Var)
        operand: Operand = self.operands[atom]
        if isinstance(operand, Local):
            operand.uses += 1
        return operand

    def _operands(self, atoms: list[Atom]) -> list[Operand]:
        operands: list[Operand] = []
        for atom in atoms:
            operands.append(self._operand(atom))
        return operands

    def _constant(self, constant: Const) -> Operand:
        value = constant.value
        if isinstance(value, int):
            return Literal(value, INTEGER)
        bare: Literal | None = None
        content: bytes | float
        if isinstance(value, nodes.Word64):
            bare, content = Literal(value.bits, WORD64), value.bits.to_bytes(8, "little")
        else:
            bare, content = Literal(value, REAL) if isinstance(value, float) else None, value
        holds = nodes.representation_of(constant)
        key = (holds, bits_of(content) if isinstance(content, float) else content)
        cell = self.constants.get(key)
        if cell is None:
            cell = self.constants[key] = Cell("", content)
            cell.holds, cell.bare = holds, bare
        return cell

    def _let(self, let: Let) -> None:
        op = let.op
        args = self._operands(let.args)
        result = self._define(let.var)
        if op == nodes.BLOCK:
            step = graph.allocate(args, result, let.number)
            step.name = let.name
        elif op == nodes.CLOSURE:
            assert let.callee is not None
            routine = self._routine_for(let.callee)
            routine.entry = routine
            args.insert(0, Code(routine))
            step = graph.allocate(args, result, CLOSURE_TAG + routine.spread)
        elif op == nodes.CALL or op == nodes.APPLY:
            step = self._call(let, args, result)
        else:
            operation: Entry = _PRIMITIVES[let.name] if op == nodes.PRIMITIVE else _OPERATIONS[op]
            step = self._operate(let, operation, args, result)
        step.site = let.site
        step.origin = let.origin
        if let.handler is not None and (step.callee is not None or step.operation.raises):
            step.handler = self._catcher(let.handler)
        self.block.steps.append(step)

    def _operate(self, let: Let, operation: Entry, args: list[Operand], result: Local) -> Step:
        if operation.has_numbers:
            self.routine.has_numbers = True
        if operation.gives != ANY:
            result.holds = operation.gives
            if operation.passes_bare or operation.gives == INTEGER:
                result.representation = operation.gives
        if operation.passes_bare and operation.result == "unit":
            self.operands[let.var] = UNIT
            return graph.operate(operation, args, [], let.number)
        step = graph.operate(operation, args, [result], let.number)
        step.name = let.name
        return step

    def _call(self, let: Let, args: list[Operand], result: Local) -> Step:
        if let.op == nodes.APPLY:
            args.append(args.pop(0))
            step = Step(graph.APPLY, graph.NO_OPERATION, args, [result], 0)
            step.callee = self.module.closures
            return step
        assert let.callee is not None
        step = Step(graph.CALL, graph.NO_OPERATION, args, [result], 0)
        callee = step.callee = self._routine_for(let.callee)
        if not callee.callers or callee.callers[-1] is not self.routine:
            callee.callers.append(self.routine)
        return step

    def _exit(self, exit: nodes.Exit) -> None:
        steps = self.block.steps
        if isinstance(exit, nodes.Jump):
            steps.append(graph.jump(self.blocks[exit.join.body], self._operands(exit.args)))
        elif isinstance(exit, nodes.Switch):
            arms: list[Block] = []
            for arm in exit.arms:
                arms.append(Block(graph.NO_LOCALS, self.block.loop))
                self.blocks[arm] = arms[-1]
            for arm in reversed(exit.arms):
                self.pending.append(arm)
            add_switch(self.routine, exit, self._operand(exit.subject), arms)
        elif isinstance(exit, nodes.Return):
            steps.append(graph.leave([self._operand(exit.value)]))
        elif isinstance(exit, nodes.TailCall):
            self._let(exit.call)
            steps.append(graph.leave([self._operand(exit.call.var)]))
        else:
            assert isinstance(exit, nodes.Raise)
            self._raise(exit, self._operand(exit.exception))

    def _raise(self, exit: nodes.Raise, exception: Operand) -> None:
        steps = self.block.steps
        if exit.handler is None:
            steps.append(Step(graph.RAISE, graph.NO_OPERATION, [exception], [], 0))
            steps[-1].site = exit.site
            return
        if exit.site is not None:
            steps.append(graph.operate(operations.START_TRACE, [], [], 0))
            steps[-1].site = exit.site
        steps.append(graph.jump(self.blocks[exit.handler.body], [exception]))
