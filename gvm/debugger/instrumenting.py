"""Rewrites a program so that it keeps a stack of frames, and can stop at the start of each line.

    fun f x = 1 + g x       fun f' caller x =
                              let val depth = #depth caller + 1 in
                                if depth <= levels[7] then reach (depth, 7, caller, x) else ();
                                1 + g' (depth, 8, caller, x) x
                              end
                            and f x = f' (!top) x

A frame is an immutable record, made only for a call or a stop. A known function is handed its
caller's. Any other finds it in `Debug_.top`, which holds that same frame again when the function
returns. Only an *open* function, which may end in a tail call of an unknown one, breaks that rule,
so its callers put `top` back.

A tail call stays one if it could be part of a loop. Any other keeps its caller's frame, so that
`main` is on the stack. Since frames never change, they can be read after an exception has ended
the program.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from gvm.debugger.sites import DEPTH, Chunk, Site, Slot
from gvm.frontend import typed
from gvm.frontend.source import Span
from gvm.frontend.statics.types import ARROW, Type, resolve
from gvm.ir.lowering.reshaping import without_deferral
from gvm.observing import code
from gvm.observing.instances import Function, Group, Instance
from gvm.observing.recording import Phrase, Recorder
from gvm.observing.type_passing import TypePassing, call_of
from gvm.primitives import PRIMITIVES

_MOST_SLOTS = 8
_SHARED = ("levels", "globals", "reach", "returned")  # Refs that the program reads at its start.
# These functions of the Basis make no tail call of their argument, unless they are `Option`'s.
_LOOP = re.compile(
    "all|app|exists|fields|filter|find|fold|map|modify|partition|tabulate|tokens|transl"
)
_CONSTRUCTORS = (typed.ConstructorValue, typed.ExceptionValue)
_COMPOUND = (typed.Let, typed.Sequence, typed.Handle, typed.While, typed.Fn)
_NEVER_RETURNS = typed.Raise(typed.ExceptionValue(typed.BuiltinException(0), False), code.NOWHERE)


@dataclass(frozen=True)
class _Context:
    """Where the walk stands."""

    caller: typed.Expr
    depth: typed.Expr
    group: Group
    function_name: str = ""
    parameters: tuple[typed.Variable, ...] = ()
    slots: tuple[Slot, ...] = ()
    is_global: bool = False  # What is bound here is bound only once.
    line: int = 0  # That of the latest site that is sure to have been passed.
    is_guarded: bool = False  # A handler will note where an exception came from.


class Instrumenter(TypePassing):
    def __init__(self, recorder: Recorder, last_basis: int) -> None:
        """`last_basis` is the highest serial of the Basis's variables."""
        super().__init__(recorder, {})
        self.sites: dict[int, Site] = {}  # From 1.
        self.instances: dict[int, Instance] = {}  # Likewise.
        self.globals: dict[int, int] = {}  # By serial, the index in `Debug_.globals`.
        self.function_serials: set[int] = set()
        self._last_basis = last_basis
        self._basis_names: dict[int, typed.Expr] = {}  # As after `val op << = Word.<<`.
        self._shared = {name: self._variable() for name in _SHARED}
        self._top = self._helper("top")
        self._at = _Context(self._helper("bottom"), typed.Constant(1), Group([]), is_global=True)

    def program(self, declarations: list[typed.Declaration]) -> list[typed.Declaration]:
        shared = self._shared.items()
        opening = [code.val(each, _read(self._member(name))) for name, each in shared]
        return opening + self.declarations(declarations)

    def token(self, instance: Instance, variables: list[Type]) -> typed.Expr:
        """The instance's number; or a record of that and its parents' tokens."""
        number = len(self.instances) + 1
        self.instances[number] = instance
        parents = [typed.Use(parent.token) for parent in instance.parents if parent.token]
        return code.record(typed.Constant(number), *parents) if parents else typed.Constant(number)

    def _variable(self) -> typed.Variable:
        return code.new_variable(self.elaborator)

    def _helper(self, name: str) -> typed.Expr:
        return typed.Use(self._shared[name]) if name in _SHARED else self._member(name)

    def _member(self, name: str) -> typed.Expr:
        return code.member(self.recorder.privileged, "Debug_", name).access

    # Variables.

    def _bind(self, variables: list[typed.Variable], most: int) -> list[typed.Declaration]:
        """Puts them within the debugger's reach. Gives what must run for that."""
        if self._at.is_global:
            stores = []
            for variable in variables:
                index = self.globals[variable.serial] = len(self.globals)
                operands = self._helper("globals"), typed.Constant(index), typed.Use(variable)
                stores.append(code.val(None, code.primitive("array_set", *operands)))
            return stores
        slots = (*self._at.slots, *variables)
        self._at = replace(self._at, slots=slots, is_guarded=False)
        if len(slots) <= most:
            return []
        chunk = Chunk(self._variable(), slots)
        self._at = replace(self._at, slots=(chunk,))
        return [code.val(chunk.variable, code.record(*_contents(slots)))]

    def declarations(self, declarations: list[typed.Declaration]) -> list[typed.Declaration]:
        result: list[typed.Declaration] = []
        for each in [part for whole in declarations for part in _one_by_one(whole)]:
            slots = self._at.slots
            if isinstance(each, typed.Rec):
                variables = each.variables
                if not self._at.is_global:
                    # Each function of a functor would copy all the slots at each of its calls.
                    result += self._bind([], _MOST_SLOTS if self._at.function_name else 1)
                    slots = self._at.slots
                    self._at = replace(self._at, slots=(*slots, *variables))
            else:
                assert isinstance(each, typed.Val)
                is_functor = isinstance(each.value, typed.Functor)
                variables = [] if is_functor else code.variables_of([each.pattern])
            result.append(self.declaration(each))
            self._at = replace(self._at, slots=slots)
            result += self._bind(variables, _MOST_SLOTS)
        return result

    def value(self, val: typed.Val) -> typed.Expr:
        phrase = self.recorder.phrases.get(val.value)
        if phrase is None:
            return self.expression(val.value)
        if (variable := code.plain_variable(val.pattern)) and self._basis_parameters(val.value):
            self._basis_names[variable.serial] = val.value
        is_global = self._at.is_global
        self._at = replace(self._at, is_global=False, line=0 if is_global else self._at.line)
        checks = self._checks(phrase, val.span)
        value = self.expression(val.value)
        if val.subject_types is not None:
            subject = self._variable()
            failing = typed.Val(val.pattern, typed.Use(subject), val.span)
            failing.subject_types = val.subject_types
            failure = self._guarded(typed.Let([failing], code.UNIT), self._frame(phrase, val.span))
            rules = [typed.Rule([val.pattern], code.UNIT), typed.Rule([code.ANYTHING], failure)]
            test = code.val(None, typed.Case(typed.Use(subject), rules, val.span))
            value = typed.Let([code.val(subject, value), test], typed.Use(subject))
        self._at = replace(self._at, is_global=is_global)
        return _after(checks, value)

    def functor_body(self, functor: typed.Functor, token: typed.Variable) -> typed.Expr:
        outer = self._at
        self._at = replace(outer, is_global=False, slots=(*outer.slots, functor.parameter, token))
        body = self.expression(functor.body)
        self._at = outer
        return body

    # Functions and matches.

    def needs_worker(self, group: Group) -> bool:
        return True

    def leading_arguments(self) -> list[typed.Expr]:
        return [_read(self._top)]

    def functions(self, variables: list[typed.Variable], fns: list[typed.Fn]) -> typed.Rec:
        rec = super().functions(variables, fns)
        self.function_serials.update(each.serial for each in variables)
        function = self.meaning(typed.Use(variables[0]))
        assert isinstance(function, Function)
        if function.group.is_open:
            for place, restoring in function.group.if_open:
                place.target = restoring
        return rec

    def define(self, function: Function, fn: typed.Fn) -> list[typed.Variable]:
        caller, token = self._variable(), self.binders[-1].token
        self._enter(fn, caller, [], function, [token] if token else [])
        return [caller]

    def _enter(
        self,
        fn: typed.Fn,
        caller: typed.Variable,
        opening: list[typed.Declaration],
        function: Function | None,
        tokens: list[typed.Variable],
    ) -> None:
        outer, depth = self._at, self._variable()
        group = function.group if function else Group([])
        name = function.path if function else "fn"
        slots = (*outer.slots, *tokens)
        start = _Context(typed.Use(caller), typed.Use(depth), group, name, slots=slots)
        deeper = code.primitive("word_add", code.field(start.caller, DEPTH), typed.Constant(1))
        rules = []
        for rule in fn.rules:
            self._at = replace(start, parameters=tuple(code.variables_of(rule.patterns)))
            first = len(self.sites) + 1
            rules += self.rules([rule], True)
            if function:
                self._note_entry(function, first)
        self._at = start
        rules += self._mismatch(fn, fn.rules)
        for rule in rules:
            if not isinstance(rule.body, typed.Fn):
                rule.body = typed.Let([*opening, code.val(depth, deeper)], rule.body)
        fn.rules, self._at = rules, outer

    def _note_entry(self, function: Function, first: int) -> None:
        """It is the first new site of the function itself; or else, of the `fn` that it gives."""
        new = [self.sites[number] for number in range(first, len(self.sites) + 1)]
        free = [site for site in new if site.can_break and not site.entry_of]
        own = [site for site in free if site.function_name == function.path]
        for site in (own or free)[:1]:
            site.entry_of = function

    def rules(self, rules: list[typed.Rule], is_tail: bool) -> list[typed.Rule]:
        outer, result = self._at, []
        for rule in rules:
            opening = self._bind(code.variables_of(rule.patterns), _MOST_SLOTS)
            body = self.statement(rule.body, is_tail)
            result.append(typed.Rule(rule.patterns, code.let(opening, body)))
            self._at = outer
        return result

    def _mismatch(
        self, match: typed.Case | typed.Fn, written: list[typed.Rule]
    ) -> list[typed.Rule]:
        """A last rule, which raises `Match` where a frame can be made."""
        phrase = self.recorder.phrases.get(match) or self.recorder.phrases.get(written[0].body)
        if match.subject_types is None or phrase is None:
            return []
        patterns, values = code.parameters(self.elaborator, written)
        failing = code.function(written[0].patterns, _NEVER_RETURNS, match.span)
        failing.subject_types = match.subject_types
        failure = code.applied(failing, values, match.span)
        return [typed.Rule(patterns, self._guarded(failure, self._frame(phrase, match.span)))]

    # Sites.

    def _frame(self, phrase: Phrase, span: Span) -> typed.Expr:
        """Of a new site."""
        at, number = self._at, len(self.sites) + 1
        self.sites[number] = Site(
            number, span.original(), phrase, at.function_name, at.parameters, at.slots, self.binders
        )
        return code.record(at.depth, typed.Constant(number), at.caller, *_contents(at.slots))

    def _checks(self, phrase: Phrase, span: Span) -> list[typed.Expr]:
        """The test for a stop, unless this line has had one."""
        start = span.original()
        line = start.source.position(start.start)[0]
        if line == self._at.line:
            return []
        self._at = replace(self._at, line=line, is_guarded=False)
        stop = code.call(self._helper("reach"), self._frame(phrase, span))
        site = self.sites[len(self.sites)]
        site.can_break = True
        level = code.primitive("array_get", self._helper("levels"), typed.Constant(site.number))
        return [typed.If(code.primitive("int_less", level, self._at.depth), code.UNIT, stop)]

    def statement(self, expr: typed.Expr, is_tail: bool) -> typed.Expr:
        phrase, outer = self.recorder.phrases.get(expr), self._at
        if phrase is None or isinstance(expr, _COMPOUND):
            return self.expression(expr, is_tail)
        result = _after(self._checks(phrase, phrase.span), self.expression(expr, is_tail))
        self._at = outer
        return result

    def expression(self, expr: typed.Expr, is_tail: bool = False) -> typed.Expr:
        phrase, outer = self.recorder.phrases.get(expr), self._at
        if phrase is None and not isinstance(expr, (typed.ModuleLet, typed.ApplyFunctor)):
            return expr  # It is none of the user's.
        checks = self._checks(phrase, phrase.span) if phrase and _does_work(expr) else []
        result: typed.Expr = expr
        match expr:
            case typed.Fn():
                caller = self._variable()
                self._enter(expr, caller, [code.val(caller, _read(self._top))], None, [])
            case typed.Case():
                written = expr.rules
                super().expression(expr, is_tail)
                expr.rules += self._mismatch(expr, written)
            case typed.Raise() if phrase:
                frame = self._frame(phrase, phrase.span)
                result = code.call(self._helper("raising"), frame, self.expression(expr.exception))
            case typed.Handle():
                result = self._handle(expr, is_tail)
            case typed.While():
                self._at = replace(outer, line=0)  # Each turn must pass a site.
                super().expression(expr, is_tail)
            case _:
                result = super().expression(expr, is_tail)
        self._at = outer
        return _after(checks, result)

    # Exceptions.

    def _handle(self, expr: typed.Handle, is_tail: bool) -> typed.Expr:
        saved = self._variable()
        self._at = replace(self._at, is_guarded=False)
        super().expression(expr, is_tail)
        steps = [self._set_top(typed.Use(saved)), code.call(self._helper("handled"), code.UNIT)]
        for rule in expr.rules:
            rule.body = _after(steps, rule.body)
        return typed.Let([code.val(saved, _read(self._top))], expr)

    def _guarded(self, body: typed.Expr, frame: typed.Expr) -> typed.Expr:
        """Entering a handler costs nothing."""
        failure = self._variable()
        passing = code.call(self._helper("passing"), frame, typed.Use(failure))
        return typed.Handle(body, [typed.Rule([code.binding(failure)], passing)])

    # Calls.

    def apply(self, apply: typed.Apply, is_tail: bool) -> typed.Expr:
        head, applications = call_of(apply)
        callee, function = without_deferral(head), self.meaning(head)
        if isinstance(callee, typed.Use) and callee.variable.serial in self._basis_names:
            head = applications[0].function = self._basis_names[callee.variable.serial]
        if isinstance(callee, _CONSTRUCTORS):
            return self._arguments(callee, applications)
        if isinstance(function, Function) and len(applications) == len(function.rules[0].patterns):
            return self._known_call(function, apply, is_tail)
        parameters = self._basis_parameters(head)
        if parameters is None or len(applications) > len(parameters):
            return self._unknown_call(apply, is_tail, False)
        if not any(map(_holds_function, parameters[: len(applications)])):
            return self._plain_call(apply)
        name = self.recorder.notes[head].node.span.text().rpartition(".")[2]
        is_loop = _LOOP.match(name) and resolve(parameters[-1]).head.name != "option"
        return self._unknown_call(apply, is_tail and not is_loop, True)

    def _basis_parameters(self, head: typed.Expr) -> list[Type] | None:
        """The types of its curried parameters, if it names a function of the Basis."""
        note, callee = self.recorder.notes.get(head), without_deferral(head)
        root = typed.root_variable(callee)
        is_basis = isinstance(callee, typed.Primitive) or (root and root.serial <= self._last_basis)
        if not (is_basis and note and note.value):
            return None
        parameters, type = [], resolve(note.value.type)
        while type.head is ARROW:
            parameters.append(type.arguments[0])
            type = resolve(type.arguments[1])
        return parameters

    def _arguments(self, function: typed.Expr, applications: list[typed.Apply]) -> typed.Expr:
        for each in applications:
            argument = each.argument
            if isinstance(argument, typed.Record):  # The operands of an infix are no phrase.
                argument.fields = [self.expression(field) for field in argument.fields]
            else:
                argument = self.expression(argument)
            function = typed.Apply(function, argument, each.span)
        return function

    def _plain_call(self, apply: typed.Apply) -> typed.Expr:
        """Of something that cannot call the user's code."""
        head, applications = call_of(apply)
        callee, outer = without_deferral(head), self._at
        may_raise = not isinstance(callee, typed.Primitive) or PRIMITIVES[callee.name].raises
        if outer.is_guarded or not may_raise:
            return self._arguments(callee, applications)
        self._at = replace(outer, is_guarded=True)
        call = self._arguments(callee, applications)
        self._at = outer
        return self._guarded(call, self._frame(self.recorder.phrases[apply], apply.span))

    def _known_call(self, function: Function, apply: typed.Apply, is_tail: bool) -> typed.Expr:
        head, applications = call_of(apply)
        group, at = function.group, self._at
        if is_tail and (group.is_open or not group.is_finished):
            at.group.is_open |= group is not at.group
            return self._arguments(self.worker(function, head, [at.caller]), applications)
        frame, saved = self._variable(), self._variable()
        making = code.val(frame, self._frame(self.recorder.phrases[apply], apply.span))
        call = self._arguments(self.worker(function, head, [typed.Use(frame)]), applications)
        restoring = typed.Deferred(code.UNIT)
        if not group.is_finished:
            group.if_open.append((restoring, self._set_top(typed.Use(saved))))
        elif group.is_open:
            restoring.target = self._set_top(typed.Use(saved))
            call = self._guarded(call, typed.Use(frame))
        return self._returning([making, code.val(saved, _read(self._top))], call, restoring, frame)

    def _unknown_call(self, apply: typed.Apply, is_tail: bool, is_one_call: bool) -> typed.Expr:
        """Unless it `is_one_call`, each application in it may do work."""
        head, applications = call_of(apply)
        if not is_one_call and not all(_is_atom(each.argument) for each in applications[1:]):
            head, applications = apply.function, [apply]
        if is_tail:
            self._at.group.is_open = True
            call = self._arguments(self.expression(head), applications)
            return typed.Sequence([self._set_top(self._at.caller), call])
        frame, saved = self._variable(), self._variable()
        opening = [
            code.val(frame, self._frame(self.recorder.phrases[apply], apply.span)),
            code.val(saved, _read(self._top)),
            code.val(None, self._set_top(typed.Use(frame))),
        ]
        call = self._guarded(self._arguments(self.expression(head), applications), typed.Use(frame))
        return self._returning(opening, call, self._set_top(typed.Use(saved)), frame)

    def _returning(
        self,
        opening: list[typed.Declaration],
        call: typed.Expr,
        restoring: typed.Expr,
        frame: typed.Variable,
    ) -> typed.Expr:
        """A step that leaves the callee stops here."""
        result = self._variable()
        is_deeper = code.primitive("int_less", _read(self._helper("returnLevel")), self._at.depth)
        stop = code.call(self._helper("returned"), typed.Use(frame), typed.Use(result))
        steps = [restoring, typed.If(is_deeper, code.UNIT, stop), typed.Use(result)]
        return typed.Let([*opening, code.val(result, call)], typed.Sequence(steps))

    def _set_top(self, frame: typed.Expr) -> typed.Expr:
        return code.primitive("ref_set", self._top, frame)


def _one_by_one(declaration: typed.Declaration) -> list[typed.Declaration]:
    """`val (f, g) = (a, b)` as two declarations, so that each name is known for what it is."""
    match declaration:
        case typed.Val(pattern=typed.RecordPattern() as whole, value=typed.Record() as record):
            patterns, fields = whole.fields, record.fields
            are_names = all(map(code.plain_variable, patterns)) and all(map(_is_atom, fields))
            if are_names and record.positions is None:
                pairs = zip(patterns, fields, strict=True)
                return [typed.Val(*pair, declaration.span) for pair in pairs] or [declaration]
    return [declaration]


def _read(reference: typed.Expr) -> typed.Expr:
    return code.primitive("ref_get", reference)


def _after(steps: list[typed.Expr], last: typed.Expr) -> typed.Expr:
    return typed.Sequence([*steps, last]) if steps else last


def _contents(slots: tuple[Slot, ...]) -> list[typed.Expr]:
    return [typed.Use(slot.variable if isinstance(slot, Chunk) else slot) for slot in slots]


def _is_atom(expr: typed.Expr) -> bool:
    return isinstance(expr, (typed.Deferred, typed.Constant))


def _does_work(expr: typed.Expr) -> bool:
    """Is it worth a stop, if it begins a line in the middle of a larger expression?"""
    if isinstance(expr, typed.Apply):
        return not isinstance(without_deferral(expr.function), _CONSTRUCTORS)
    return isinstance(expr, (typed.Case, typed.Raise))


def _holds_function(type: Type) -> bool:
    type = resolve(type)
    return type.head is ARROW or any(map(_holds_function, type.arguments))
