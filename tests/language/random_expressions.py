"""Random expressions, patterns and local declarations that are well typed and always end.

Loops count down from small numbers, and no function is stored in anything mutable, so nothing
recurses without bound.
"""

import itertools
import random

import random_types as types
from random_types import BOOL, EXN, INT, PRODUCTS, REAL, STRING, UNIT, Type


class Expressions:
    """A scope is a list of names with their types. Every expression made is atomic."""

    def __init__(self, seed, changes_rounding):
        self.changes_rounding = changes_rounding
        self.random = random.Random(seed)
        self.serials = itertools.count()
        self.pool = [INT] * 6 + [BOOL, REAL, STRING, self.pick(list(types.CONSTANTS))]
        # Each datatype's constructors with their arguments' types; the first does not recurse.
        self.constructors = {EXN: [("Div", None), ("Overflow", None), ("Fail", STRING)]}
        self.without_equality = {"real", "fn", "exn"}

    def pick(self, choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def between(self, low, high):
        return range(self.random.randint(low, high))

    def fresh(self, stem="x"):
        return f"{stem}{next(self.serials)}"

    # Types.

    def new_type(self):
        kind = self.pick(
            ["tuple", "tuple", "record", "fn", "list", "option", "ref", "vector", "array"]
        )
        if kind in PRODUCTS:
            return Type(kind, tuple(self.pick(self.pool) for _ in self.between(2, 4)))
        if kind == "fn":
            return Type(kind, (self.pick(self.pool), self.pick(self.pool)))
        return Type(kind, (self.first_order_type(),))

    def first_order_type(self):
        return self.pick([ty for ty in self.pool if not ty.contains("fn")])

    def admits_equality(self, ty, assumed=()):
        if ty in assumed or ty.kind in ("ref", "array"):
            return True
        parts = [part for _, part in self.constructors.get(ty, []) if part] or ty.parts
        is_excluded = ty.kind in self.without_equality
        return not is_excluded and all(self.admits_equality(p, (ty, *assumed)) for p in parts)

    # Declarations: each gives its text, and the names that it binds.

    def value(self, scope, depth):
        ty, bound = self.pick(self.pool), []
        pattern = self.pattern(ty, bound, 2, refutable=self.chance(0.03))
        return f"val {pattern} : {ty} = {self.expression(ty, scope, depth)}", bound

    def cell(self, scope, depth):
        name, ty = self.fresh("r"), self.first_order_type()
        value = self.expression(ty, scope, depth)
        return f"val {name} : {ty} ref = ref {value}", [(name, Type("ref", (ty,)))]

    def function(self, scope, depth):
        name, result = self.fresh("f"), self.pick(self.pool)
        parameters = [self.parameter_type() for _ in range(self.pick([1, 1, 2, 3]))]
        clauses = []
        for refutable in [True] * self.pick([0, 0, 1, 2]) + [False]:
            bound = []
            heads = [f"({self.pattern(ty, bound, 2, refutable)} : {ty})" for ty in parameters]
            body = self.expression(result, scope + bound, depth - refutable)
            clauses.append(f"{name} {' '.join(heads)} : {result} = {body}")
        for parameter in reversed(parameters):
            result = Type("fn", (parameter, result))
        return "fun " + "\n  | ".join(clauses), [(name, result)]

    def parameter_type(self):
        return self.new_type() if self.chance(0.3) else self.pick(self.pool)

    # Patterns.

    def pattern(self, ty, bound, depth, refutable):
        def inner(part):
            return self.pattern(part, bound, depth - 1, refutable)

        if depth > 0 and self.chance(0.8):
            if ty.kind in PRODUCTS:
                whole = ty.gather([inner(part) for part in ty.parts])
                return f"({self.binder(ty, bound)} as {whole})" if self.chance(0.2) else whole
            if ty.kind == "ref" and self.chance(0.3):
                return f"(ref {inner(ty.parts[0])})"
        if refutable and depth >= 0 and self.chance(0.75):
            if ty in types.CONSTANTS and ty != REAL:
                return self.pick(types.CONSTANTS[ty].split())
            if ty in self.constructors:
                name, argument = self.pick(self.constructors[ty])
                return f"({name} {inner(argument)})" if argument else name
            if ty.kind == "option":
                return "NONE" if self.chance(0.3) else f"(SOME {inner(ty.parts[0])})"
            if ty.kind == "list":
                if self.chance(0.5):
                    return f"({inner(ty.parts[0])} :: {inner(ty)})"
                return f"[{', '.join(inner(ty.parts[0]) for _ in self.between(0, 2))}]"
        return "_" if self.chance(0.15) else self.binder(ty, bound)

    def binder(self, ty, bound):
        bound.append((self.fresh(), ty))
        return bound[-1][0]

    def rules(self, subject, result, scope, depth, exhaustive):
        rules = []
        for refutable in [True for _ in self.between(1, 4)] + [False] * exhaustive:
            bound = []
            pattern = self.pattern(subject, bound, 2, refutable)
            rules.append(f"{pattern} => {self.expression(result, scope + bound, depth)}")
        return " | ".join(rules)

    # Expressions.

    def constant(self, ty):
        return self.build(ty, [], 0)

    def expression(self, ty, scope, depth):
        if self.chance(0.85 if depth <= 0 else 0.3):
            uses = [(name, known) for name, known in scope if _yields(known, ty, depth > 0)]
            if uses:
                return self.use(*self.pick(self.pick([uses, uses[-3:]])), ty, scope, depth - 1)
        if depth <= 0 or self.chance(0.15):
            return self.build(ty, scope, depth)
        forms = [self.operation] * 5 + [self.let, self.let, self.case, self.conditional]
        forms += [self.effect, self.effect, self.handler, self.loop, self.polymorphic]
        return f"({self.pick(forms)(ty, scope, depth - 1)})"

    def use(self, text, known, wanted, scope, depth):
        """Takes a value of type `known` apart, or applies it, until it has type `wanted`."""
        if known == wanted:
            return text
        if known.kind == "fn":
            text, known = f"{text} {self.expression(known.parts[0], scope, depth)}", known.parts[1]
        elif known.kind in PRODUCTS:
            fields = [i for i, part in enumerate(known.parts) if _yields(part, wanted, depth >= 0)]
            index = self.pick(fields)
            text, known = f"#{known.label(index)} ({text} : {known})", known.parts[index]
        elif known.kind == "ref":
            text, known = f"! {text}", known.parts[0]
        else:
            index = self.expression(INT, scope, -1) if self.chance(0.2) else self.pick("01")
            text, known = f"{known.kind.title()}.sub ({text}, {index})", known.parts[0]
        return self.use(f"({text})", known, wanted, scope, depth)

    def build(self, ty, scope, depth):
        def inner(part):
            return self.expression(part, scope, depth - 1)

        if ty in types.CONSTANTS:
            constants = types.CONSTANTS[ty].split()
            return f"({self.pick(constants[:12] if self.chance(0.7) else constants)} : {ty})"
        if ty in self.constructors:
            name, argument = self.pick(self.constructors[ty][: None if depth > -2 else 1])
            return f"({name} {inner(argument)})" if argument else name
        if ty.kind in PRODUCTS:
            return ty.gather([inner(part) for part in ty.parts])
        if ty.kind == "fn":
            bound = []
            pattern = self.pattern(ty.parts[0], bound, 2, refutable=False)
            body = self.expression(ty.parts[1], scope + bound, depth - 1)
            return f"(fn {pattern} : {ty.parts[0]} => {body})"
        item = ty.parts[0]
        if ty.kind == "ref":
            return f"(ref {inner(item)})"
        if ty.kind == "option":
            return f"(NONE : {ty})" if self.chance(0.3) else f"(SOME {inner(item)})"
        count = self.between(0 if ty.kind == "list" else 2, 3)
        items = f"([{', '.join(inner(item) for _ in count)}] : {item} list)"
        return items if ty.kind == "list" else f"({ty.kind.title()}.fromList {items})"

    def operation(self, ty, scope, depth):
        other = self.first_order_type()
        choices = types.OPERATIONS.get(ty)
        if ty == BOOL and self.admits_equality(other) and self.chance(0.4):
            choices = [(form, other, other) for form in ("{} = {}", "{} <> {}", "equal ({}, {})")]
            choices.append(("{0} = hidden {0}", other))
        elif ty.kind == "list":
            mapping = ("map {} {}", Type("fn", (other, *ty.parts)), Type("list", (other,)))
            choices = [("short ({} :: {})", *ty.parts, ty), ("short ({} @ {})", ty, ty), mapping]
        if not choices:
            return self.build(ty, scope, depth + 1)
        return self.fill(self.pick(choices), scope, depth)

    def fill(self, form, scope, depth):
        template, *operands = form
        return template.format(*[self.expression(ty, scope, depth) for ty in operands])

    def polymorphic(self, ty, scope, depth):
        other, step = self.pick(self.pool), Type("fn", (ty, ty))
        folder = Type("fn", (Type("tuple", (other, ty)), ty))
        forms = [
            ("identity {}", ty),
            ("hidden {}", ty),
            ("unwrap (SOME {})", ty),
            ("valOf (hidden (SOME {}))", ty),
            ("apply ({}, {})", Type("fn", (other, ty)), other),
            ("twice {} {}", step, ty),
            ("({} o {}) {}", step, Type("fn", (other, ty)), other),
            ("repeat (3, {}, {})", step, ty),
            ("choose {} {} {}", BOOL, ty, ty),
            ("second {}", Type("tuple", (other, ty))),
            ("foldl {} {} {}", folder, ty, Type("list", (other,))),
            ("foldr {} {} {}", folder, ty, Type("list", (other,))),
            ("{} before {}", ty, UNIT),
        ]
        if self.changes_rounding:
            forms.append((f"rounded IEEEReal.{self.pick(types.ROUNDING)} (fn () => {{}})", ty))
        return self.fill(self.pick(forms), scope, depth)

    def let(self, ty, scope, depth):
        texts = []
        for _ in self.between(1, 3):
            text, bound = self.pick([self.value, self.cell, self.function])(scope, depth)
            texts.append(text)
            scope = scope + bound
        return f"let {' '.join(texts)}\n  in {self.expression(ty, scope, depth)} end"

    def case(self, ty, scope, depth):
        subject = self.parameter_type()
        rules = self.rules(subject, ty, scope, depth, exhaustive=self.chance(0.95))
        return f"case {self.expression(subject, scope, depth)} : {subject} of {rules}"

    def conditional(self, ty, scope, depth):
        if self.chance(0.15):
            return self.fill(("if {} then {} else raise {}", BOOL, ty, EXN), scope, depth)
        return self.fill(("if {} then {} else {}", BOOL, ty, ty), scope, depth)

    def effect(self, ty, scope, depth):
        cells = [entry for entry in scope if entry[1].kind in ("ref", "array")]
        if not cells or self.chance(0.3):
            return self.fill(("note {}; {}", INT, ty), scope, depth)
        name, cell = self.pick(cells[-3:])
        store = f"{name} := {{}}" if cell.kind == "ref" else f"Array.update ({name}, 1, {{}})"
        if self.chance(0.25):
            count = self.fresh("i")
            store = f"let val {count} = ref 0 in while !{count} < 3 do ({store}; "
            store += f"{count} := !{count} + 1) end"
        return self.fill((store + "; {}", cell.parts[0], ty), scope, depth)

    def handler(self, ty, scope, depth):
        rules = self.rules(EXN, ty, scope, depth - 1, exhaustive=self.chance(0.5))
        body = self.expression(ty, scope, depth)
        if self.chance(0.4):
            body = f"({body}; raise {self.expression(EXN, scope, 1)})"
        return f"{body} handle {rules}"

    def loop(self, ty, scope, depth):
        """One recursive function or two, which call on in tail position or not."""
        names, count = [self.fresh("loop") for _ in self.between(1, 2)], self.fresh("n")
        bound = [(self.fresh(), self.pick([ty, *self.pool])) for _ in self.between(1, 3)]
        inner, curried = [*scope, (count, INT), *bound], self.chance(0.4)

        def call(name, arguments):
            return (
                f"{name} {' '.join(arguments)}" if curried else f"{name} ({', '.join(arguments)})"
            )

        def call_on(counter, visible):
            states = [self.expression(state, visible, depth - 1) for _, state in bound]
            return call(self.pick(names), [counter, *states])

        def clause(name):
            step = call_on(f"({count} - 1)", inner)
            other, result = self.expression(ty, inner, depth - 1), self.fresh()
            after = self.expression(ty, [*inner, (result, ty)], depth - 1)
            step = self.pick(
                [
                    step,
                    f"if {self.expression(BOOL, inner, depth - 1)} then {step} else {other}",
                    f"let val {result} : {ty} = {step} in {after} end",
                    f"({step} handle Div => {other} | Overflow => {other})",
                ]
            )
            head = call(name, [f"({x} : {known})" for x, known in [(count, INT), *bound]])
            last = self.expression(ty, inner, depth - 1)
            return f"{head} : {ty} = if {count} <= 0 then {last} else {step}"

        start = call_on(self.pick(["1", "3", "(hidden 2)"]), scope)
        return f"let fun {' and '.join(map(clause, names))}\n  in {start} end"


def _yields(known, wanted, may_call):
    if known == wanted:
        return True
    if known.kind == "fn":
        return may_call and _yields(known.parts[1], wanted, may_call)
    opens = known.kind in (*PRODUCTS, "ref", "vector", "array")
    return opens and any(_yields(part, wanted, may_call) for part in known.parts)
