# translate: cython
"""The simplifier: one forward walk that inlines, folds constants and threads jumps.

    fun f x = x + 1;  if f 2 > 0 then a else b      becomes      a

It relies on the use counts of a census taken just before. Each piece of code is simplified once in
a walk, and only simplified code is copied; a function that is called once is moved, not copied. A
join is simplified after its scope, when all jumps to it are known. Functions that always return to
one place become joins (contification).
"""

from __future__ import annotations

from gvm.ir.nodes import (
    APPLY,
    BLOCK,
    CALL,
    FIELD,
    OWN,
    PRIMITIVE,
    Atom,
    Body,
    Const,
    Exit,
    Function,
    Functions,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Switch,
    Var,
    fresh_like,
    new_body,
    new_join,
    resolve,
)
from gvm.ir.optimise.census import SEVERAL, tail_join
from gvm.ir.optimise.copying import inherit_handler, nest_origins, specialise
from gvm.ir.optimise.equality import compare_fields
from gvm.ir.optimise.folding import Definitions, Folder
from gvm.ir.optimise.inlining import OFTEN, RARELY, SOMETIMES, Budget
from gvm.ir.optimise.parameters import improve_params, jump_of, without_copies
from gvm.ir.optimise.reuse import AvailableValues

_clock = [0]


class JoinScope:
    """Joins whose scope is being simplified, and the place of their statement."""

    __slots__ = ("body", "mark", "position", "statement")

    def __init__(self, statement: Joins, body: Body, position: int, mark: int) -> None:
        self.mark = mark  # How many results were known by then.
        self.statement = statement
        self.body = body
        self.position = position


class Simplifier(Folder):
    __slots__ = (
        "budget",
        "changed",
        "clock",
        "frequency",
        "is_profiled",
        "results",
        "size",
        "start",
        "unentered",
    )

    def __init__(self, definitions: Definitions, budget: Budget, is_profiled: bool) -> None:
        Folder.__init__(self, definitions)
        self.budget = budget
        self.is_profiled = is_profiled
        # For profiles: functions that have become joins, until their group is first called.
        self.unentered: dict[Function, Functions] = {}
        self.changed: bool = False  # Another census and walk may find more.
        self.frequency: int = RARELY
        self.results: AvailableValues = AvailableValues()
        self.size: int = 0
        # Joins and variables get rising times, later than those of any earlier walk.
        _clock[0] += 1 << 32
        self.start: int = _clock[0]
        self.clock: int = self.start

    def _tick(self) -> int:
        self.clock += 1
        return self.clock

    def _bind(self, params: list[Var]) -> None:
        for param in params:
            param.bound_at = self._tick()
            param.definition = None

    def group(self, group: Functions) -> None:
        for function in group.functions:
            function.var.bound_at = self._tick()
            function.is_simplified = False
        for function in group.functions:
            self._function(function)
        for function in group.functions:
            function.is_simplified = True

    def _function(self, function: Function) -> None:
        results = self.results
        frequency, outer, memory = self.frequency, results.function, results.memory
        results.enter_function()
        if not function.is_thunk:
            self.frequency = OFTEN if function.is_recursive else max(frequency, SOMETIMES)
        function.result.declared_at = self._tick()
        self._bind(function.params)
        source, function.body = function.body, new_body()
        function.body.region = function.result
        size = self.size
        self._body(source, function.body)
        function.size = self.size - size + 1
        function.result.jumps = []
        self.frequency, results.function, results.memory = frequency, outer, memory

    def _nested(self, source: Body, region: Join | None) -> Body:
        out = new_body()
        out.region = region
        self._body(source, out)
        return out

    def _body(self, source: Body, start: Body) -> None:
        """Append the simplified `source` to `start`, and end that."""
        mark = len(self.results.trail)
        declared: list[JoinScope] = []
        out: Body | None = start
        for statement in source.statements:
            if out is None:
                break
            if isinstance(statement, Let):
                out = self._let(statement, source, out)
            elif isinstance(statement, Joins):
                declared.append(self._declare(statement, out))
            elif isinstance(statement, Functions):
                self._functions(statement, out, declared)
        if out is not None:
            self._exit(source.exit, out)
        for joins in reversed(declared):
            self._finish(joins)
        self.results.forget_since(mark)

    def _let(self, let: Let, source: Body, out: Body) -> Body | None:
        """Gives the body to go on in, or None if the rest of `source` is done or unreachable."""
        args = let.args
        for index in range(len(args)):
            args[index] = resolve(args[index])
        if let.op == CALL or let.op == APPLY:
            callee = self.function(args[0])
            if callee is not None:
                return self._call(let, callee, source, out)
        elif let.op == PRIMITIVE and let.name == "equal":
            callee = compare_fields(let)
            if callee is not None:
                return self._inline(let, callee, [], source, out)
        known = self.fold(let)
        if known is None:
            known = self.results.earlier(let)
        if known is None:
            self._emit(let, out)
        else:
            let.var.replacement, let.var.definition = known, None
            self.changed = self.changed or let.op != PRIMITIVE
        return out

    def _emit(self, let: Let, out: Body) -> None:
        let.var.definition = let
        let.var.bound_at = self._tick()
        self.results.note_effect(let)
        self.size += 2 if let.op == CALL or let.op == APPLY else 1
        out.statements.append(let)

    def _functions(self, group: Functions, out: Body, declared: list[JoinScope]) -> None:
        call, group.inlined_at = group.inlined_at, None
        first: Function = group.functions[0]
        if first.var.uses == 1 and first.var.calls == 1 and not first.is_recursive:
            first.is_pending = True
            return
        continuation = self._shared_continuation(group)
        if continuation is None:
            self.group(group)
            out.statements.append(group)
            return
        joins: list[Join] = []
        for function in group.functions:
            if call is not None:
                inherit_handler(function.body, call)
            function.join = Join(function.params, function.body)
            function.result.copy = continuation
            joins.append(function.join)
            if self.is_profiled:
                self.unentered[function] = group
        declared.append(self._declare(Joins(joins, first.is_recursive), out))
        self.changed = True

    def _shared_continuation(self, group: Functions) -> Join | None:
        """The join in scope that every call ends up at, which makes the functions joins too."""
        shared: Join | None = None
        for function in group.functions:
            continuation = function.continuation
            if function.var.uses != function.var.calls or continuation is SEVERAL:
                return None
            if continuation is not None:
                if shared is not None and shared is not continuation:
                    return None
                shared = continuation
        is_in_scope = shared is not None and (
            shared.copy is not None or shared.declared_at > self.start
        )
        return shared if is_in_scope else None

    def _arguments(self, call: Let, callee: Function, out: Body) -> list[Atom]:
        """One for each of the callee's parameters."""
        args = call.args[1:]
        if call.op == CALL or len(args) == len(callee.params):
            return args
        if callee.spread == 0:
            self.changed = True
            return [self._simplified_let(BLOCK, args, 0, out)]
        return [
            self._simplified_let(FIELD, [args[0]], index, out) for index in range(callee.spread)
        ]

    def _simplified_let(self, op: int, args: list[Atom], number: int, out: Body) -> Atom:
        let = Let(Var(""), op, args, number, "")
        self._let(let, out, out)
        return resolve(let.var)

    def _call(self, call: Let, callee: Function, source: Body, out: Body) -> Body | None:
        args = self._arguments(call, callee, out)
        if callee.join is not None:
            if callee in self.unentered:
                for function in self.unentered[callee].functions:
                    del self.unentered[function]
                    nest_origins(function.body, call)
            self._jump(callee.join, args, out)
            return None
        if callee.is_pending:
            return self._inline(call, callee, args, source, out)
        if callee.is_simplified:
            for arg in args:
                self.definition(arg)  # Reads it from the library, to see if it is a function.
            fails = isinstance(source.exit, Raise) or (not callee.returns and call.handler is None)
            frequency = RARELY if fails else self.frequency
            if self.budget.allows_inlining(callee, args, call.var, frequency):
                self.budget.depth += 1
                copy = specialise(callee, 0, [], call.origin)
                rest = self._inline(call, copy, args, source, out)
                self.budget.depth -= 1
                return rest
            fixed = self.budget.fixed_arguments(callee, args)
            if fixed:
                callee = self._add_copy(specialise(callee, fixed, args, call.origin), out)
                args = [arg for index, arg in enumerate(args) if not fixed >> index & 1]
        call.op, call.args = CALL, [callee.var, *args]
        self._emit(call, out)
        if callee.returns or not callee.is_simplified:
            return out
        out.exit = Raise(call.var, None, None)  # Never reached.
        return None

    def _add_copy(self, copy: Function, out: Body) -> Function:
        group = Functions([copy])
        self.budget.depth += 1
        self.group(group)
        self.budget.depth -= 1
        out.statements.append(group)
        self.changed = True
        return copy

    def _inline(
        self, call: Let, callee: Function, args: list[Atom], source: Body, out: Body
    ) -> Body | None:
        self.changed = True
        callee.var.function = call.var.definition = None  # Cycles would keep their memory.
        if call.handler is not None or call.site is not None:
            inherit_handler(callee.body, call)
        if self.is_profiled:
            nest_origins(callee.body, call)
        for index, param in enumerate(callee.params):
            param.replacement = args[index]
        callee.result.copy = tail_join(source, call)
        if callee.result.copy is not None:
            self._body(callee.body, out)
            return None
        join = callee.result.copy = new_join([call.var])
        is_last = source.statements[-1] is call
        if is_last:
            join.body.exit = source.exit
        declared = self._declare(Joins([join], False), out)
        self._body(callee.body, out)
        if is_last:
            self._finish(declared)
            return None
        return self._start_join_body(join, join.params, declared)

    def _declare(self, statement: Joins, out: Body) -> JoinScope:
        for join in statement.joins:
            join.declared_at = self._tick()
            join.is_loop = statement.is_loop
            join.jumps = []
        out.statements.append(statement)
        return JoinScope(statement, out, len(out.statements) - 1, len(self.results.trail))

    def _start_join_body(self, join: Join, names: list[Var], declared: JoinScope) -> Body | None:
        """The body in which a join's code belongs, with `names` standing for its parameters."""
        self.results.forget_memory()
        values: list[Atom]
        out: Body | None = None
        if len(join.jumps) == 1 and join.jumps[0].region is declared.body.region:
            out = join.jumps[0]
            values = jump_of(out).args
            declared.statement.joins = []
            self.changed = self.changed or len(values) > 0
        elif join.jumps or join.is_handler:
            self._bind(join.params)
            values = list(join.params)
            out = join.body = new_body()
            out.region = declared.body.region
            if values and not join.is_handler:
                out.statements = improve_params(join)
                self.changed = self.changed or len(out.statements) > 0
        else:
            declared.statement.joins = []
            return None
        join.jumps = []
        for index, name in enumerate(names):
            value = without_copies(values[index])
            name.replacement = None if value is name else value
            if (
                name.name
                and isinstance(value, Var)
                and value.top is None
                and value.function is None
                and (name.name.startswith(OWN) or not value.name.startswith(OWN))
            ):
                value.name = name.name  # Heap reports want the user's name, not an inlined one.
        return out

    def _finish(self, declared: JoinScope) -> None:
        self.results.forget_since(declared.mark)
        if declared.statement.is_loop:
            self._finish_loop(declared.statement)
        else:
            join: Join = declared.statement.joins[0]
            self._finish_join(join, join.params, declared)

    def _finish_join(self, join: Join, names: list[Var], declared: JoinScope) -> None:
        source = join.body
        out = self._start_join_body(join, names, declared)
        if out is not None:
            self._body(source, out)
        arms, join.arms = join.arms, None
        if arms is None:
            return
        for arm in arms.values():
            arm.params = [fresh_like(name) for name in names]
            declared.statement = Joins([arm], False)
            declared.body.statements.insert(declared.position, declared.statement)
            self._finish_join(arm, names, declared)
        for name in names:
            name.replacement = None

    def _finish_loop(self, statement: Joins) -> None:
        if not [join for join in statement.joins if join.jumps]:
            statement.joins = []
            return
        frequency, self.frequency = self.frequency, OFTEN
        for join in statement.joins:
            self._bind(join.params)
            self.results.forget_memory()
            join.body = self._nested(join.body, statement.joins[0])
        self.frequency = frequency
        for join in statement.joins:
            prologue = improve_params(join) if join.jumps else []
            join.body.statements[:0] = prologue
            join.jumps = []
            self.changed = self.changed or len(prologue) > 0

    def _exit(self, exit: Exit, out: Body) -> None:
        if isinstance(exit, Jump):
            self._jump(exit.join, [resolve(arg) for arg in exit.args], out)
        elif isinstance(exit, Switch):
            self._switch(exit, out)
        elif isinstance(exit, Raise):
            exit.exception = resolve(exit.exception)
            out.exit = exit

    def _switch(self, switch: Switch, out: Body) -> None:
        switch.subject = resolve(switch.subject)
        self.simplify_subject(switch)
        subject = switch.subject
        chosen = self.chosen_arm(switch, subject)
        if chosen >= 0:
            self.changed = True
            self._body(switch.arms[chosen], out)
            return
        assert isinstance(subject, Var)
        out.exit = switch
        self.size += len(switch.keys)
        keys = switch.keys
        if switch.count == 2:
            keys = [keys[0], 1 - keys[0]]
        memory = self.results.memory
        for index in range(len(switch.arms)):
            self.results.memory = memory
            if subject.top is None and index < len(keys):
                subject.key = Const(keys[index])
            switch.arms[index] = self._nested(switch.arms[index], out.region)
            subject.key = None

    def _jump(self, join: Join, args: list[Atom], out: Body) -> None:
        while join.copy is not None:
            join = join.copy
        exit = join.body.exit
        if not join.is_loop and not join.body.statements:
            if isinstance(exit, Jump):
                self._jump(exit.join, [_passed(arg, join, args) for arg in exit.args], out)
                return
            if isinstance(exit, Switch) and self._thread_jump(join, exit, args, out):
                return
        out.exit = Jump(join, args)
        join.jumps.append(out)

    def _thread_jump(self, join: Join, switch: Switch, args: list[Atom], out: Body) -> bool:
        """Go straight to the right arm of the switch that is all of `join`, if that pays."""
        subject = _passed(switch.subject, join, args)
        chosen = self.chosen_arm(switch, subject)
        if chosen >= 0:
            self._jump(self._arm(join, switch, chosen), args, out)
            return True
        test = self.definition(subject)
        is_fresh_test = test is not None and out.statements and out.statements[-1] is test
        if test is None or test.op != PRIMITIVE or not is_fresh_test or switch.count != 2:
            return False
        arms = [new_body(), new_body()]
        out.exit = Switch(subject, switch.keys, arms, switch.count, switch.constants)
        for index, arm in enumerate(arms):
            arm.region = out.region
            self._jump(self._arm(join, switch, index), args.copy(), arm)
        return True

    def _arm(self, join: Join, switch: Switch, index: int) -> Join:
        """A join for one arm. It shares `join`'s parameters until it is finished."""
        if join.arms is None:
            join.arms = {}
        arm = join.arms.get(index)
        if arm is None:
            arm = join.arms[index] = Join(join.params, switch.arms[index])
            arm.declared_at = join.declared_at
            switch.arms[index] = Body([], Jump(arm, list(join.params)))
            self.changed = True
        return arm


def _passed(atom: Atom, join: Join, args: list[Atom]) -> Atom:
    """What `atom`, in the body of `join`, comes to when that is given `args`."""
    if isinstance(atom, Var) and atom in join.params:
        return args[join.params.index(atom)]
    return resolve(atom)
