# translate: cython
"""Closure conversion: gives the back ends closed functions, direct calls and explicit globals.

    fun add n = fn x => x + n       add (n):  return closure fn (n)
                                    fn (x, closure):  return x + field 1 (closure)

It builds new statements, since a later unit may still inline the old ones; those of a whole program
are dropped as it goes. A block of constants is built once, at top level.
"""

from __future__ import annotations

from gvm.ir.closing.environments import Code, Environment, closed_function
from gvm.ir.closing.lifetimes import Lifetimes
from gvm.ir.closing.linking import Linker
from gvm.ir.nodes import (
    APPLY,
    BLOCK,
    BUILTIN_EXCEPTION,
    CALL,
    CLOSURE,
    CLOSURE_NAME,
    COPY,
    ENVIRONMENT_NAME,
    FIELD,
    GET_GLOBAL,
    NEW_EXCEPTION,
    SET_GLOBAL,
    TAKE_GLOBAL,
    TOP_LEVEL_PREFIX,
    UNFINISHED,
    UNWRAP,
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
    Program,
    Raise,
    Return,
    Switch,
    TailCall,
    TopLevel,
    Var,
    append_let,
    fresh_like,
    new_body,
    new_function,
    new_join,
)
from gvm.ir.optimise.census import tail_join
from gvm.primitives.entry import WRITES

# Up to this many captured variables are read on entry, after which the closure can die.
_MAX_READ_ON_ENTRY = 8
_MAX_HOISTED = 24  # Reads moved in front of one loop.


class Symbols:
    """What the units of a session have defined."""

    __slots__ = ("chosen", "closures", "codes", "count", "globals", "owned", "witness")

    def __init__(self) -> None:
        self.count: int = 0
        self.chosen: dict[Var, int] = {}  # In advance, for what other images link to.
        self.codes: dict[Var, Code] = {}
        self.globals: dict[Var, int] = {}
        self.closures: set[int] = set()  # The globals that hold closures of top-level functions.
        self.owned: dict[TopLevel, range] = {}  # Those that each statement of the last unit took.
        # A global that holds an object once the last unit has run the older statements it linked.
        self.witness: int = -1

    def fresh(self) -> int:
        self.count += 1
        return self.count - 1

    def symbol_for(self, atom: Atom) -> int:
        return self.chosen[atom] if isinstance(atom, Var) and atom in self.chosen else self.fresh()

    def forget_since(self, count: int) -> None:
        self.globals = {var: symbol for var, symbol in self.globals.items() if symbol < count}
        self.codes = {v: code for v, code in self.codes.items() if code.function.symbol < count}
        for code in self.codes.values():
            if code.closure >= count:
                code.closure = -1


def _standing_for(source: Var, var: Var) -> Var:
    is_top_level = source.top is not None and source.function is None and source.name != ""
    var.name = TOP_LEVEL_PREFIX + source.name if is_top_level else source.name
    var.representation = source.representation
    return var


class Converter:
    __slots__ = (
        "captured",
        "constants",
        "drops_source",
        "functions",
        "hoisted",
        "holder",
        "holder_name",
        "is_incremental",
        "joins",
        "known",
        "lifetimes",
        "linker",
        "main",
        "now",
        "outermost",
        "preheader",
        "prologue",
        "source",
        "symbols",
        "trail",
        "waiting",
    )

    def __init__(
        self, symbols: Symbols, linker: Linker, lifetimes: Lifetimes, is_incremental: bool
    ) -> None:
        self.symbols = symbols
        self.linker = linker
        self.lifetimes = lifetimes
        self.is_incremental = is_incremental  # Then a later unit may want any top-level value.
        self.drops_source: bool = False
        self.main: Function = new_function("", [], 0)
        self.prologue: Body = new_body()  # Makes global closures, before anything can fail.
        self.functions: list[Function] = []
        self.waiting: list[Code] = []
        self.constants: dict[Var, Let] = {}  # Each is built when first wanted.
        self.now: int = -1  # When the statement that is being converted runs, if that is once.
        # Of the function that is being converted:
        self.outermost: Body = self.main.body
        self.joins: dict[Join, Join] = {}
        self.source: Function = self.main
        self.holder: Atom = self.main.var
        self.holder_name: str = ""  # For its fields.
        self.captured: dict[Var, int] = {}  # Their fields in `holder`.
        self.known: dict[Var, Atom] = {}  # What is in a variable already, on this path.
        self.trail: list[Var] = []
        self.preheader: Body | None = None  # In front of the outermost loop.
        self.hoisted: list[Var] = []

    def convert(self, tops: list[TopLevel], result: Atom) -> Program:
        body, first_own = self.main.body, self.linker.first_own
        self.symbols.owned = {}
        awaits_own = self.is_incremental and len(tops) > 0 and tops[0].order < first_own
        for top in tops:
            if awaits_own and top.order >= first_own:
                self.symbols.witness = self._set_global(Const(b"linked"), body)
                awaits_own = False
            self.drops_source = not self.is_incremental and top.order >= first_own
            statement = top.statement
            first = self.symbols.count
            self.now = self.lifetimes.starts.get(top, -1)
            if isinstance(statement, Let):
                self._top_level_let(statement, body)
                for var in self.lifetimes.emptied_after.get(top.order, []):
                    self._take_global(var, body)
            elif isinstance(statement, Functions):
                self._group(statement, body)
                while self.waiting:
                    self._function(self.waiting.pop())
            if self.is_incremental:
                self.symbols.owned[top] = range(first, self.symbols.count)
        body.exit = Return(self._top_level_atom(result))
        body.statements[:0] = self.prologue.statements
        self.main.symbol = self.symbols.fresh()
        return Program(self.functions, self.main)

    def _top_level_let(self, let: Let, body: Body) -> None:
        self.outermost, self.known, operands = body, {}, let.args
        if let.op == CALL:
            assert isinstance(operands[0], Var)
            operands = [*operands[1:], *self.symbols.codes[operands[0]].environment.passed]
        body.statements.append(self._rebuilt(let, [self._top_level_atom(a) for a in operands]))
        if self.is_incremental or let.var in self.linker.globals:
            self.symbols.globals[let.var] = self._set_global(let.var, body)

    def _set_global(self, atom: Atom, body: Body) -> int:
        let = append_let(body, SET_GLOBAL, [atom], self.symbols.symbol_for(atom), "")
        let.effect = WRITES
        return let.number

    def _top_level_atom(self, atom: Atom) -> Atom:
        if not isinstance(atom, Var):
            return atom
        if not self._is_static(atom):
            self.captured = {}
            return self._variable(atom, self.main.body)
        if atom in self.constants and atom not in self.symbols.globals and atom.uses == 1:
            return self._build_constant(atom)
        if (
            atom.function is None
            and atom not in self.constants
            and atom not in self.symbols.globals
        ):
            return atom
        return self._get_global(atom, self.main.body)

    def _build_constant(self, var: Var) -> Var:
        let = self.constants[var]
        # A list's tail comes first, so that its items are not all held at once.
        args = [self._top_level_atom(arg) for arg in reversed(let.args)]
        built = append_let(self.main.body, let.op, args[::-1], let.number, let.name)
        built.origin = let.origin
        built.var.name = var.name
        return built.var

    def _get_global(self, var: Var, out: Body) -> Var:
        symbols = self.symbols
        if var.function is not None:
            code = symbols.codes[var]
            if code.closure < 0:
                closure = self._closure(code.function, [], self.prologue)
                code.closure = self._set_global(closure, self.prologue)
                if var.top is not None:
                    symbols.closures.add(code.closure)
            symbol = code.closure
        else:
            if var not in symbols.globals:
                symbols.globals[var] = self._set_global(self._build_constant(var), self.main.body)
            symbol = symbols.globals[var]
        return _standing_for(var, append_let(out, GET_GLOBAL, [], symbol, "").var)

    def _take_global(self, var: Var, out: Body) -> Var:
        let = append_let(out, TAKE_GLOBAL, [], self.symbols.globals[var], "")
        let.effect = WRITES
        return _standing_for(var, let.var)

    def _closure(self, function: Function, captured: list[Atom], out: Body) -> Var:
        let = append_let(out, CLOSURE, captured, 0, function.var.name)
        let.callee = function
        let.origin = function.origin
        return let.var

    def _is_static(self, var: Var) -> bool:
        """Can code anywhere read it from a global, for as long as the program runs?"""
        if var.function is not None:
            return not self.symbols.codes[var].environment.passed
        return var in self.constants or (var.top is not None and var not in self.lifetimes.mortal)

    def _group(self, group: Functions, out: Body) -> None:
        first: Function = group.functions[0]
        is_top_level = first.var.top is not None
        captured: dict[Var, None] = {}
        for var in [] if first.is_thunk and is_top_level else self.linker.free_variables[group]:
            if var.function is not None:
                captured.update(dict.fromkeys(self.symbols.codes[var].environment.passed))
            elif not self._is_static(var) and (var.top is None or self.now >= 0):
                captured[var] = None
        escapes_alone = len(group.functions) == 1 and first.var in self.linker.escaping
        environment = Environment(
            list(captured), first.var if escapes_alone else None, is_top_level
        )
        for function in group.functions:
            code = self.symbols.codes[function.var] = Code(
                function, environment, self.symbols.symbol_for(function.var)
            )
            self.waiting.append(code)
        if environment.holder is not None:
            fields = [self._variable(var, out) for var in environment.captured]
            if environment.is_closure:
                holder = self._closure(self.symbols.codes[first.var].function, fields, out)
            else:
                holder = append_let(out, BLOCK, fields, 0, "").var
                holder.name = ENVIRONMENT_NAME
            self.known[environment.holder] = holder

    def _function(self, code: Code) -> None:
        function, environment = code.function, code.environment
        self.source, self.outermost = code.source, function.body
        self.known, self.captured, self.trail, self.joins = {}, {}, [], {}
        for var in environment.passed:
            param = self.known[var] = self.holder = _standing_for(var, Var(""))
            function.params.append(param)
        if environment.holder is not None:
            self.holder_name = CLOSURE_NAME if environment.is_closure else ""
            for index, var in enumerate(environment.captured):
                self.captured[var] = index + environment.is_closure
            if len(self.captured) <= _MAX_READ_ON_ENTRY:
                for var in environment.captured:
                    self._variable(var, function.body)
        self._body(code.source.body, function.body)
        self.functions.append(function)
        if self.drops_source:
            code.source.is_simplified = False

    def _stub(self, code: Code) -> Function:
        if code.stub is None:
            params = [fresh_like(param) for param in code.source.params]
            stub = code.stub = closed_function(code.source, params, self.symbols.fresh())
            stub.params.append(Var("closure"))
            args: list[Atom] = list(params)
            for index in range(len(code.environment.passed)):
                args.append(
                    append_let(stub.body, FIELD, [stub.params[-1]], index + 1, CLOSURE_NAME).var
                )
            call = Let(Var(""), CALL, args, 0, "")
            call.callee, call.effect = code.function, WRITES
            stub.body.exit = TailCall(call)
            self.functions.append(stub)
        return code.stub

    def _atom(self, atom: Atom, out: Body) -> Atom:
        return self._variable(atom, out) if isinstance(atom, Var) else atom

    def _variable(self, var: Var, out: Body) -> Atom:
        known = self.known.get(var)
        if known is not None:
            return known
        is_captured = var in self.captured
        if not is_captured and not self._is_static(var):
            if var.function is not None:
                code = self.symbols.codes[var]
                return self._closure(self._stub(code), self._passed(code, out), out)
            if var.top is None:
                return var
            if self.lifetimes.taken_at.get(var) == self.now:
                taken = self.known[var] = self._take_global(var, self.outermost)  # On every path.
                return taken
        if self.preheader is not None and len(self.hoisted) < _MAX_HOISTED:
            out = self.preheader
            self.hoisted.append(var)
        else:
            self.trail.append(var)
        if is_captured:
            loaded = append_let(out, FIELD, [self.holder], self.captured[var], self.holder_name).var
            _standing_for(var, loaded)
        else:
            loaded = self._get_global(var, out)
        self.known[var] = loaded
        return loaded

    def _passed(self, code: Code, out: Body) -> list[Atom]:
        return [self._variable(var, out) for var in code.environment.passed]

    def _body(self, source: Body, out: Body) -> Body:
        mark = len(self.trail)
        preheader = self.preheader
        exit = source.exit
        if isinstance(exit, Raise) or (isinstance(exit, Jump) and exit.join is self.source.result):
            self.preheader = None  # This runs once at most.
        call: Let | None = None
        for statement in source.statements:
            if isinstance(statement, Let):
                self._let(statement, out)
                if statement.op == CALL or statement.op == APPLY:
                    call = statement
            elif isinstance(statement, Joins):
                self._joins(statement, out)
            elif isinstance(statement, Functions):
                self._group(statement, out)
        if call is not None and self._is_tail_call(call, source):
            converted = out.statements.pop()
            assert isinstance(converted, Let)
            out.exit = TailCall(converted)
        else:
            out.exit = self._exit(exit, out)
        self.preheader = preheader
        while len(self.trail) > mark:
            del self.known[self.trail.pop()]
        if self.drops_source:
            source.statements.clear()
            source.exit, source.region = UNFINISHED, None
        return out

    def _is_tail_call(self, call: Let, source: Body) -> bool:
        if call.handler is not None or self.source.is_thunk:
            return False  # A thunk's frame is kept for traces, which would lack the top level.
        return tail_join(source, call) is self.source.result

    def _is_constant(self, let: Let) -> bool:
        if self.source.is_thunk and self.preheader is None:
            return False
        return not [arg for arg in let.args if isinstance(arg, Var) and not self._is_static(arg)]

    def _let(self, let: Let, out: Body) -> None:
        let.var.definition = let.var.place = None
        op = let.op
        if op == COPY:
            self.known[let.var] = self._atom(let.args[0], out)
        elif op in (BLOCK, BUILTIN_EXCEPTION) and self._is_constant(let):
            self.constants[let.var] = let
        elif op == CALL:
            callee = let.args[0]
            assert isinstance(callee, Var)
            args = [self._atom(arg, out) for arg in let.args[1:]]
            args += self._passed(self.symbols.codes[callee], out)
            out.statements.append(self._rebuilt(let, args))
        else:
            rebuilt = self._rebuilt(let, [self._atom(arg, out) for arg in let.args])
            out.statements.append(rebuilt)

    def _rebuilt(self, let: Let, args: list[Atom]) -> Let:
        rebuilt = Let(let.var, let.op, args, let.number, let.name)
        rebuilt.effect = let.effect
        rebuilt.site = let.site
        rebuilt.origin = let.origin
        if let.handler is not None:
            rebuilt.handler = self.joins[let.handler]
        if let.op == CALL:
            callee = let.args[0]
            assert isinstance(callee, Var)
            rebuilt.callee = self.symbols.codes[callee].function
        elif let.op == NEW_EXCEPTION:
            rebuilt.op = BLOCK
        elif let.op == UNWRAP and let.number:
            rebuilt.op, rebuilt.number = FIELD, 0
        return rebuilt

    def _joins(self, statement: Joins, out: Body) -> None:
        copies: list[Join] = []
        for join in statement.joins:
            copy = self.joins[join] = new_join(join.params)
            copy.is_handler, copy.is_loop = join.is_handler, statement.is_loop
            copies.append(copy)
        is_outermost = statement.is_loop and self.preheader is None
        hoisted = self.hoisted
        if is_outermost:
            self.preheader, self.hoisted = out, []
        for index, copy in enumerate(copies):
            join = statement.joins[index]
            self._body(join.body, copy.body)
        if is_outermost:
            self.trail += self.hoisted
            self.preheader, self.hoisted = None, hoisted
        out.statements.append(Joins(copies, statement.is_loop))

    def _exit(self, exit: Exit, out: Body) -> Exit:
        if isinstance(exit, Jump):
            args = [self._atom(arg, out) for arg in exit.args]
            if exit.join is self.source.result:
                return Return(args[0])
            return Jump(self.joins[exit.join], args)
        if isinstance(exit, Switch):
            subject = self._atom(exit.subject, out)
            arms = [self._body(arm, new_body()) for arm in exit.arms]
            return Switch(subject, exit.keys, arms, exit.count, exit.constants)
        assert isinstance(exit, Raise)
        handler = None if exit.handler is None else self.joins[exit.handler]
        return Raise(self._atom(exit.exception, out), handler, exit.site)
