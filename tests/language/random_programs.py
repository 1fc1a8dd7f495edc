"""Seeded random programs of several declarations and modules, which print all that they compute.

Every datatype is called `t` and draws on the same few constructor names, and most are near copies
of another, so that a compiler which takes a name or a shape for an identity goes wrong.
`python tests/language/random_programs.py SEED` prints one program.
"""

import itertools
import sys

import random_types as types
from random_expressions import Expressions
from random_types import BOOL, EXN, PRODUCTS, Type

_CONSTRUCTORS = ["A", "B", "Entry", "Z"]
# In the text of a datatype: the datatype itself, and a type that a functor is given.
_SELF, _ITEM = Type("t"), Type("item")


def declarations(seed, count=4, depth=3, changes_rounding=False):
    """The texts of a program's top-level declarations, which follow `random_types.PRELUDE`."""
    return _Program(seed, changes_rounding).generate(count, depth)


def generate(seed, count=24, depth=4):
    return types.PRELUDE + "\n".join(declarations(seed, count, depth)) + "\n"


def _replacing(cases, old, new):
    return [(name, argument and argument.replacing(old, new)) for name, argument in cases]


def _short(constructor):
    return constructor.rpartition(".")[2]


def _spelled(cases):
    return " | ".join(f"{name} of {argument}" if argument else name for name, argument in cases)


class _Program(Expressions):
    def __init__(self, seed, changes_rounding):
        super().__init__(seed, changes_rounding)
        self.texts = []
        self.scope = []
        self.datatypes = {}  # For each: its structure, and its cases in terms of `_SELF`.

    def generate(self, count, depth):
        for _ in range(1 + count // 10):
            self.pool += [self.new_type(), self.new_type()]
            cases = self.new_cases()
            self.datatype(cases)
            self.datatype(self.look_alike(cases))
            self.exception()
        forms = [self.top_value, self.top_function, self.functor, self.structure]
        forms += [self.conversion, self.conversion, self.top_expression, self.top_expression]
        for _ in range(count):
            bound = self.pick(forms)(depth)
            self.scope += bound
            for name, ty in bound:
                if self.chance(0.5):
                    self.report(name, ty)
        return self.texts

    def report(self, text, ty):
        shower = types.shower(ty, self.constant)
        self.texts.append(f"val () = report (fn () => {shower} ({text} : {ty}))")

    # Datatypes. Their cases are pairs of a name and an argument's type; the first does not recurse.

    def new_cases(self):
        names = self.random.sample(_CONSTRUCTORS, self.random.randint(1, len(_CONSTRUCTORS)))
        return [(name, self.new_argument(index > 0)) for index, name in enumerate(names)]

    def new_argument(self, may_recurse):
        plain, other = self.first_order_type(), self.first_order_type()
        choices = [None, plain, Type("tuple", (plain, other)), Type("record", (plain, other))]
        if may_recurse:
            shapes = [(plain, _SELF), (_SELF, plain), (_SELF, plain, _SELF)]
            choices += [None, _SELF, Type("list", (_SELF,)), Type("tuple", self.pick(shapes))]
        return self.pick(choices)

    def look_alike(self, cases):
        """Dropping or adding a constructor renumbers the others, or changes their layout."""
        if self.chance(0.3):
            return cases[:1]
        kept = cases[:1] + [case for case in cases[1:] if self.chance(0.4)]
        unused = [name for name in _CONSTRUCTORS if name not in dict(kept)]
        if unused and self.chance(0.4):
            kept.append((self.pick(unused), self.new_argument(True)))
        return kept

    def datatype(self, cases):
        name, text = self.fresh("S"), f"datatype t = {_spelled(cases)}"
        item = cases[0][1]
        form = self.pick(
            ["plain", "redeclared", "sealed"] + ["polymorphic", "functor"] * bool(item)
        )
        ty = Type(f"{name}.t")
        if form == "plain":
            self.texts.append(f"structure {name} = struct {text} end")
        elif form == "redeclared":
            self.texts.append(f"{text} structure {name} = struct datatype t = datatype t end")
        elif form == "sealed":
            self.texts.append(f"structure {name} :> sig {text} end = struct {text} end")
        elif form == "polymorphic":
            general = _replacing(_replacing(cases, item, Type("'a")), _SELF, Type("'a t"))
            self.texts.append(f"structure {name} = struct datatype 'a t = {_spelled(general)} end")
            ty = Type(f"{item} {name}.t")
        else:
            self.datatypes_from_functor(_replacing(cases, item, _ITEM), item)
            return
        self.add_datatype(ty, name, cases)

    def datatypes_from_functor(self, cases, item):
        functor = self.fresh("F")
        body = f"struct datatype t = {_spelled(cases)} end"
        items = (item, self.pick([item, self.first_order_type()]))
        keyword = "eqtype" if all(map(self.admits_equality, items)) else "type"
        self.texts.append(f"functor {functor} ({keyword} item) = {body}")
        for given in items:
            name = self.fresh("S")
            if keyword == "type":
                self.without_equality.add(f"{name}.t")
            self.texts.append(f"structure {name} = {functor} (type item = {given})")
            self.add_datatype(Type(f"{name}.t"), name, _replacing(cases, _ITEM, given))

    def add_datatype(self, ty, structure, cases):
        self.datatypes[ty] = structure, cases
        self.constructors[ty] = [(f"{structure}.{n}", a) for n, a in _replacing(cases, _SELF, ty)]
        self.pool += [ty, ty]
        show = types.shower(ty, self.constant)
        clauses = [
            f'{show} ({name} x) = "{name} " ^ {types.shower(argument, self.constant)} x'
            if argument
            else f'{show} {name} = "{name}"'
            for name, argument in self.constructors[ty]
        ]
        self.texts.append(f"fun {' | '.join(clauses)}")

    def exception(self):
        structure, argument = self.fresh("S"), self.pick([None, *self.arguments()])
        self.constructors[EXN].append((f"{structure}.Entry", argument))
        body = f"struct exception {_spelled([('Entry', argument)])} end"
        self.texts.append(f"structure {structure} = {body}")

    def arguments(self):
        return [a for ty in self.datatypes for _, a in self.constructors[ty] if a]

    # Declarations. Each adds its text, and gives the names that it binds.

    def guarded(self, ty, scope, depth):
        return f"{self.expression(ty, scope, depth)} handle _ => {self.constant(ty)}"

    def total_value(self, scope, depth):
        ty, bound = self.pick(self.pool), []
        pattern = self.pattern(ty, bound, 1, refutable=False)
        return f"val {pattern} : {ty} = {self.guarded(ty, scope, depth)}", bound

    def top_value(self, depth):
        text, bound = self.total_value(self.scope, depth)
        self.texts.append(text)
        return bound

    def top_function(self, depth):
        text, bound = self.function(self.scope, depth)
        self.texts.append(text)
        return bound

    def top_expression(self, depth):
        ty = self.pick(self.pool)
        if self.chance(0.5):
            self.report(self.expression(ty, self.scope, depth), ty)
        else:  # Outside any function, where a top-level value may have its last use.
            shower = types.shower(ty, self.constant)
            value = self.guarded(ty, self.scope, depth)
            self.texts.append(f'val () = print ({shower} ({value}) ^ "\\n") handle _ => ()')
        return []

    def members(self, scope, depth):
        value, bound = self.total_value(scope, depth - 1)
        function, more = self.function(scope + bound, depth - 1)
        return f"struct {value}\n  {function} end", bound + more

    def structure(self, depth):
        name = self.fresh("S")
        body, bound = self.members(self.scope, depth)
        shown = bound[self.chance(0.5) :]
        signature = f"sig {' '.join(f'val {member} : {ty}' for member, ty in shown)} end"
        self.texts.append(f"structure {name} {self.pick([':', ':>'])} {signature} = {body}")
        return [(f"{name}.{member}", ty) for member, ty in shown]

    def functor(self, depth):
        functor, given = self.fresh("F"), self.parameter_type()
        body, bound = self.members([*self.scope, ("given", given)], depth)
        self.texts.append(f"functor {functor} (val given : {given}) = {body}")
        exported = []
        for name in (self.fresh("S"), self.fresh("S")):
            argument = f"val given : {given} = {self.guarded(given, self.scope, 1)}"
            self.texts.append(f"structure {name} = {functor} ({argument})")
            exported += [(f"{name}.{member}", ty) for member, ty in bound]
        return exported

    # Conversions between types of one shape.

    def carriers(self, argument):
        """The types that can hold just an `argument`, each with the constructor that does."""
        found = [(argument, ""), (Type("option", (argument,)), "SOME")]
        for ty, cases in self.constructors.items():
            found += [(ty, name) for name, own in cases if own == argument] * (1 + (ty != EXN))
        return found

    def conversion(self, depth):
        """Functions that move an argument between two constructors, and uses of them."""
        firsts = [cases[0][1] for _, cases in self.datatypes.values() if cases[0][1]]
        argument = self.pick(self.pick([firsts, self.arguments()]) or [self.first_order_type()])
        pairs = list(itertools.permutations(self.carriers(argument), 2))
        namesakes = [(a, b) for a, b in pairs if a != b and _short(a[1]) == _short(b[1])]
        one, other = self.pick(namesakes if namesakes and self.chance(0.7) else pairs)
        return [self.converter(argument, *ends, depth) for ends in ((one, other), (other, one))]

    def converter(self, argument, start, end, depth):
        (source, old), (target, new) = start, end
        name, parts = self.fresh("convert"), "x"
        if argument.kind in PRODUCTS and self.chance(0.8):
            parts = argument.gather([self.fresh() for _ in argument.parts])
        is_monomorphic = all(ty in self.datatypes and " " not in ty.kind for ty in (source, target))
        if old and new and is_monomorphic and self.chance(0.3):
            self.abstract_conversion(name, argument, start, end)
        else:
            rest = f" | {name} _ = raise Div" * bool(old)
            head = f"fun {name} ({old} {parts} : {source}) : {target}"
            self.texts.append(f"{head} = {new} {parts}{rest}")
        value = self.expression(argument, self.scope, depth - 2)
        converted = f"({name} ({'hidden' if self.chance(0.75) else 'identity'} ({old} {value})))"
        self.report(f"unwrap (hidden (SOME (hidden {converted})))", target)
        if self.admits_equality(target):
            form = self.pick(["{} = {}", "equal (hidden {}, {})"])
            self.report(form.format(converted, f"({new} {value})"), BOOL)
        return name, Type("fn", (source, target))

    def abstract_conversion(self, name, argument, source, target):
        """In a functor that does not know whether the argument is a record."""
        specifications, given, constructors = "type item", f"type item = {argument}", []
        for role, (ty, constructor) in {"From": source, "To": target}.items():
            structure, cases = self.datatypes[ty]
            short = _short(constructor)
            cases = [(each, _ITEM if each == short else own) for each, own in cases]
            specifications += f" structure {role} : sig datatype t = {_spelled(cases)} end"
            given += f" structure {role} = {structure}"
            constructors.append(f"{role}.{short}")
        functor, result = self.fresh("F"), self.fresh("S")
        body = "fun convert ({} x) = {} x | convert _ = raise Div".format(*constructors)
        self.texts.append(
            f"functor {functor} ({specifications}) = struct {body} end\n"
            f"structure {result} = {functor} ({given}) val {name} = {result}.convert"
        )


if __name__ == "__main__":
    print(generate(*map(int, sys.argv[1:])), end="")
