"""The dynamic semantics: turns each node of the typed tree into the host closure that runs it.

An environment is a dict from a variable's serial to its value. Each call and each turn of a
`while` makes a new one, linked to the one around it, so no binding is ever overwritten.

A call in tail position returns a `TailCall` for the nearest other call to make. Other calls are
Python's own, which take no C stack as long as this module stays uncompiled and no built-in
function, generator or `*` call stands between two closures.
"""

from __future__ import annotations

from gvm.backends.reference.values import (
    BUILTIN_NAMES,
    UNIT,
    ExceptionName,
    Raised,
    Stop,
    Unwinding,
    Value,
    builtin,
    make_list,
)
from gvm.frontend import typed
from gvm.primitives import BUILTIN_EXCEPTIONS
from gvm.vm.outcome import Frame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gvm.frontend.source import Span

    Environment = dict[int | None, Value]
    Code = Callable[[Environment], Value]
    Matcher = Callable[[Value, Environment], bool]  # Binds the pattern's variables as it goes.
    Chooser = Callable[[Value, Environment], Code]  # Gives the body of the first rule that fits.

OUTER = None  # An environment's key for the one around it.
INTERRUPTIONS = (Unwinding, RecursionError, MemoryError, KeyboardInterrupt)


def as_unwinding(error: BaseException) -> Unwinding:
    """What one of `INTERRUPTIONS` means to the program."""
    if isinstance(error, Unwinding):
        return error
    if isinstance(error, RecursionError):
        return Stop("stack")
    return Stop("heap" if isinstance(error, MemoryError) else "interrupted")


class TailCall:
    __slots__ = ("argument", "function", "site")

    def __init__(self, function: Value, argument: Value, site: Frame) -> None:
        self.function = function
        self.argument = argument
        self.site = site


class Program:
    """What all the units of a session share."""

    def __init__(self, find_primitive: Callable[[str], Value]) -> None:
        self.find_primitive = find_primitive
        self.globals: Environment = {}
        self.depths: dict[int, int] = {}  # For each variable, the depth of the scope that binds it.


class Scope:
    """Translates the code that runs in one environment, `depth` links from the global one."""

    def __init__(self, program: Program, depth: int, function_name: str, start: int = 0) -> None:
        self.program = program
        self.depth = depth
        self.function_name = function_name
        self.start = start  # Of that function, in its source.

    def expression(self, expr: typed.Expr, tail: bool = False) -> Code:
        match expr:
            case typed.Use():
                return self.use(expr.variable)
            case typed.Select():
                record, index = self.expression(expr.record), expr.index
                return lambda env: record(env)[index]
            case typed.Apply():
                return self.call(expr.function, expr.argument, expr.span, tail)
            case typed.ApplyFunctor():
                return self.call(expr.functor, expr.argument, expr.span, tail)
            case typed.Constant():
                return constant(expr.value)
            case typed.Primitive():
                return constant(self.program.find_primitive(expr.name))
            case typed.Deferred():
                return self.expression(expr.target, tail)
            case typed.ConstructorValue():
                tag = expr.constructor.tag
                if expr.constructor.fields == typed.NO_ARGUMENT:
                    return constant(tag)
                return constant(lambda argument: (tag, argument))
            case typed.NewException():
                return lambda env: ExceptionName(expr.name, expr.argument_type)
            case typed.BuiltinException():
                return constant(BUILTIN_NAMES[BUILTIN_EXCEPTIONS[expr.index]])
            case typed.ExceptionValue():
                name = self.expression(expr.identity)
                if expr.has_argument:
                    return lambda env: exception_constructor(name(env))
                return lambda env: (name(env), UNIT)
            case typed.Record():
                return self.record(expr.fields, expr.positions)
            case typed.Structure():
                return self.record(expr.members, None)
            case typed.VectorLiteral():
                return self.record(expr.items, None)
            case typed.ListLiteral():
                items = self.record(expr.items, None)
                return lambda env: make_list(items(env))
            case typed.Fn():
                return self.function(expr.name, expr.rules, expr)
            case typed.Functor():
                rule = typed.Rule([typed.Bind(expr.parameter, typed.Wildcard())], expr.body)
                return self.function(expr.name, [rule], None)
            case typed.Case():
                subject = self.expression(expr.subject)
                choose = self.rules(expr.rules, tail, self.failure("Match", expr))
                return lambda env: choose(subject(env), env)(env)
            case typed.If():
                test = self.expression(expr.test)
                then = self.expression(expr.then, tail)
                otherwise = self.expression(expr.otherwise, tail)
                return lambda env: then(env) if test(env) else otherwise(env)
            case typed.While():
                return self.loop(expr)
            case typed.Sequence():
                steps = [self.expression(step) for step in expr.steps[:-1]]
                return sequence(steps, self.expression(expr.steps[-1], tail))
            case typed.Let() | typed.ModuleLet():
                steps = [self.declaration(declaration) for declaration in expr.declarations]
                return sequence(steps, self.expression(expr.body, tail))
            case typed.Raise():
                return raising(self.expression(expr.exception), self.site(expr.span))
            case typed.Handle():
                return self.handle(expr, tail)
        raise TypeError(expr)

    def site(self, span: Span) -> Frame:
        span = span.original()
        return Frame(span.source.name, span.start, self.function_name, self.start)

    def failure(self, name: str, match: typed.Case | typed.Fn | typed.Val) -> Chooser:
        """For a value that does not match. The exception carries it, as on the VM."""
        types, site = match.subject_types, self.site(match.span)

        def choose(value: Value, env: Environment) -> Code:
            details = UNIT
            if types is not None:
                values = value if len(types) > 1 else [value]
                details = make_list(tuple(zip(types, values, strict=True)))
            return raising(constant(builtin(name, details).value), site)

        return choose

    def inner(self, function_name: str, start: int) -> Scope:
        return Scope(self.program, self.depth + 1, function_name, start)

    def bind(self, variable: typed.Variable) -> int:
        self.program.depths[variable.serial] = self.depth
        return variable.serial

    def use(self, variable: typed.Variable) -> Code:
        serial = variable.serial
        depth = self.program.depths[serial]
        if depth == self.depth:
            return lambda env: env[serial]
        if depth == 0:
            outermost = self.program.globals
            return lambda env: outermost[serial]
        links = range(self.depth - depth)

        def look_outward(env: Environment) -> Value:
            for _ in links:
                env = env[OUTER]
            return env[serial]

        return look_outward

    def record(self, exprs: list[typed.Expr], positions: list[int] | None) -> Code:
        fields = [self.expression(expr) for expr in exprs]
        if positions is None and len(fields) == 2:  # Most records; this halves their cost.
            first, second = fields
            return lambda env: (first(env), second(env))
        placed = list(zip(positions or range(len(fields)), fields, strict=True))

        def build(env: Environment) -> Value:
            values = [None] * len(placed)
            for position, field in placed:
                values[position] = field(env)
            return tuple(values)

        return build

    def call(self, operator: typed.Expr, operand: typed.Expr, span: Span, tail: bool) -> Code:
        get_function, get_argument = self.expression(operator), self.expression(operand)
        site = self.site(span)
        if tail:
            return lambda env: TailCall(get_function(env), get_argument(env), site)

        def call(env: Environment) -> Value:
            function, argument, latest_site = get_function(env), get_argument(env), site
            try:
                while type(result := function(argument)) is TailCall:
                    function, argument, latest_site = result.function, result.argument, result.site
                return result
            except INTERRUPTIONS as error:
                unwinding = as_unwinding(error)
            if latest_site is not site and not unwinding.trace:  # A primitive in tail position.
                unwinding.leaving(latest_site)
            raise unwinding.leaving(site)

        return call

    def function(self, name: str, rules: list[typed.Rule], fn: typed.Fn | None) -> Code:
        scope = self.inner(name, fn.span.original().start if fn else 0)
        arity = len(rules[0].patterns)
        choose: Chooser | None = None  # Made at the first call: most of the Basis is never called.

        def closure(outer: Environment, earlier: tuple[Value, ...] = ()) -> Value:
            def enter(argument: Value) -> Value:
                nonlocal choose
                if len(earlier) + 1 < arity:
                    return closure(outer, (*earlier, argument))
                if choose is None:
                    choose = scope.rules(
                        rules, True, scope.failure("Match", fn) if fn else _no_rule
                    )
                env: Environment = {OUTER: outer}
                return choose((*earlier, argument) if earlier else argument, env)(env)

            return enter

        return closure

    def loop(self, expr: typed.While) -> Code:
        scope = self.inner(self.function_name, self.start)
        test, body = scope.expression(expr.test), scope.expression(expr.body)

        def loop(env: Environment) -> Value:
            while test({OUTER: env}):
                body({OUTER: env})
            return UNIT

        return loop

    def handle(self, expr: typed.Handle, tail: bool) -> Code:
        body, choose = self.expression(expr.body), self.rules(expr.rules, tail, _no_rule)

        def handle(env: Environment) -> Value:
            try:
                return body(env)
            except Raised as raised:
                handler = choose(raised.value, env)
                if handler is _NOTHING:
                    raise
            return handler(env)

        return handle

    def rules(self, rules: list[typed.Rule], tail: bool, unmatched: Chooser) -> Chooser:
        """Curried arguments are matched as one tuple."""
        arms = []
        for rule in rules:
            curried = len(rule.patterns) > 1
            fits = self.pattern(typed.RecordPattern(rule.patterns) if curried else rule.patterns[0])
            arms.append((fits, self.expression(rule.body, tail)))

        def choose(value: Value, env: Environment) -> Code:
            for fits, body in arms:
                if fits(value, env):
                    return body
            return unmatched(value, env)

        return choose

    def declaration(self, declaration: typed.Declaration) -> Code:
        match declaration:
            case typed.Val():
                value, fits = self.expression(declaration.value), self.pattern(declaration.pattern)
                unmatched = self.failure("Bind", declaration)
                return lambda env: fits(found := value(env), env) or unmatched(found, env)(env)
            case typed.Rec():
                serials = [self.bind(variable) for variable in declaration.variables]
                closures = [self.expression(function) for function in declaration.functions]
                group = list(zip(serials, closures, strict=True))
                return lambda env: env.update({serial: make(env) for serial, make in group})
        raise TypeError(declaration)

    def pattern(self, pattern: typed.Pattern) -> Matcher:
        match pattern:
            case typed.Wildcard():
                return anything
            case typed.Bind():
                return binding(self.bind(pattern.variable), self.pattern(pattern.pattern))
            case typed.ConstantPattern():
                wanted = pattern.constant.value
                return lambda value, env: value == wanted
            case typed.RecordPattern():
                return every_field([self.pattern(field) for field in pattern.fields])
            case typed.VectorPattern():
                items = every_field([self.pattern(item) for item in pattern.items])
                return lambda value, env: len(value) == len(pattern.items) and items(value, env)
            case typed.ConstructorPattern():
                tag = pattern.constructor.tag
                if pattern.argument is None:
                    return lambda value, env: value == tag
                inside = self.pattern(pattern.argument)
                return lambda value, env: (
                    type(value) is tuple and value[0] == tag and inside(value[1], env)
                )
            case typed.ExceptionPattern():
                name = self.expression(pattern.identity)
                inside = self.pattern(pattern.argument) if pattern.argument else anything
                return lambda value, env: value[0] is name(env) and inside(value[1], env)
            case typed.RefPattern():
                inside = self.pattern(pattern.contents)
                return lambda value, env: inside(value[0], env)
            case typed.OrPattern():
                options = [self.pattern(alternative) for alternative in pattern.alternatives]
                return lambda value, env: any(fits(value, env) for fits in options)
        raise TypeError(pattern)


def constant(value: Value) -> Code:
    return lambda env: value


def exception_constructor(name: ExceptionName) -> Value:
    return lambda argument: (name, argument)


def sequence(steps: list[Code], last: Code) -> Code:
    def run(env: Environment) -> Value:
        for step in steps:
            step(env)
        return last(env)

    return run


def raising(exception: Code, site: Frame) -> Code:
    def run(env: Environment) -> Value:
        raise Raised(exception(env)).leaving(site)

    return run


def anything(value: Value, env: Environment) -> bool:
    return True


def binding(serial: int, inside: Matcher) -> Matcher:
    def fits(value: Value, env: Environment) -> bool:
        env[serial] = value
        return inside is anything or inside(value, env)

    return fits


def every_field(fields: list[Matcher]) -> Matcher:
    tested = [(index, field) for index, field in enumerate(fields) if field is not anything]

    def fits(value: Value, env: Environment) -> bool:
        for index, field in tested:  # noqa: SIM110 (a generator would be much slower)
            if not field(value[index], env):
                return False
        return True

    return fits


_NOTHING = constant(UNIT)


def _no_rule(value: Value, env: Environment) -> Code:
    return _NOTHING
