"""How to mend the type errors that are made most often, known by the two types alone."""

from __future__ import annotations

import re

from gvm.frontend.diagnostics import Fix, fix
from gvm.frontend.explaining.clashes import Clash, head_of
from gvm.frontend.source import Span
from gvm.frontend.statics.builtin import BOOL, CHAR, INT, LIST, REAL, REF, STRING, UNIT
from gvm.frontend.statics.types import ARROW, VARIABLE, Type, TypeName, Variable, is_tuple, resolve
from gvm.frontend.statics.unification import DIFFERENT, NO_EQUALITY

_INT_AND_REAL = "`int` and `real` never mix: "
# By the names of the expected type and the one that was found.
_CONVERSIONS = {
    ("real", "int"): _INT_AND_REAL + "write a constant as `2.0`, and convert with `real n`",
    ("int", "real"): _INT_AND_REAL + "convert with `real n`, or with `round x` or `floor x`",
    ("string", "int"): "turn a number into text with `Int.toString`",
    ("string", "real"): "turn a number into text with `Real.toString`",
    ("string", "bool"): "turn it into text with `Bool.toString`",
    ("string", "char"): "turn a character into a string with `str`",
    ("char", "string"): 'a character is written `#"a"`',
    ("bool", "int"): "a number is not a truth value; compare it, as in `n <> 0`",
}
# The functions that make each of those conversions.
_OWN = ("<basis>/", "<lib>/")
_SPECIFICATION = re.compile(rb"\b(eq)?type\s*('[\w']+|\([^()]*\))?\s*$")
_POWER = re.compile(rb"[\w)] ?\^ ?\d")
_CONVERTERS = {
    ("real", "int"): ["real"],
    ("int", "real"): ["round", "floor"],
    ("string", "int"): ["Int.toString"],
    ("string", "real"): ["Real.toString"],
    ("string", "bool"): ["Bool.toString"],
    ("string", "char"): ["str"],
}


def _by_applying(hint: str, functions: list[str], clash: Clash) -> list[str]:
    """The phrase can be mended only if the clash is at its own type, and not inside it."""
    choices = [] if clash.path else [f"({function} {Fix.ATOM})" for function in functions]
    return [fix(hint, *choices)]


def advice(clash: Clash) -> list[str]:
    if clash.fault == NO_EQUALITY:
        return _on_equality(clash.culprit)
    if clash.fault != DIFFERENT:
        return []
    expected, found = clash.part(clash.expected), clash.part(clash.actual)
    wanted, given = head_of(expected), head_of(found)
    if (wanted.name, given.name) in _CONVERSIONS and wanted.level == given.level == 0:
        names = (wanted.name, given.name)
        return _by_applying(_CONVERSIONS[names], _CONVERTERS.get(names, []), clash)
    if wanted.name.startswith("_X") or given.name.startswith("_X"):
        return ["the value restriction left this type open; annotate its `val`, or use `fun`"]
    if wanted.name == given.name and wanted.name:
        return ["each declaration makes a new type, so declare again what was made with the old"]
    if _is_curried_form(clash.expected, clash.actual):
        return ["the function must take its arguments as one tuple, `(a, b)`, not one by one"]
    if _is_curried_form(clash.actual, clash.expected):
        return ["the function must take its arguments one by one, not as a tuple `(a, b)`"]
    inner = resolve(found).arguments[-1:]
    if inner and (head_of(inner[0]) is wanted or head_of(inner[0]) is VARIABLE):
        if given is REF:
            return _by_applying("read a reference with `!`, as in `!r`", ["!"], clash)
        if given.name == "option":
            return ["take an option apart with `case ... of SOME x => ... | NONE => ...`"]
    if given is ARROW and wanted is not VARIABLE and not clash.path:
        return ["this is a function; is one of its arguments missing?"]
    if wanted.name == "option" and head_of(resolve(expected).arguments[0]) in (given, VARIABLE):
        return _by_applying("put a value into an option with `SOME`", ["SOME"], clash)
    if wanted is LIST and given is STRING.head:
        return _by_applying(
            "a string is not a list; `explode` gives its characters", ["explode"], clash
        )
    abstract = [head for head in (wanted, given) if _is_abstract(head)]
    if len(abstract) == 1 and VARIABLE not in (wanted, given):
        structure, _, name = abstract[0].name.rpartition(".")
        return [
            f"the signature of `{structure}` hides what `{name}` is; "
            f"use the functions of `{structure}`, or have the signature say `type {name} = ...`"
        ]
    return []


def _is_abstract(head: TypeName) -> bool:
    """Does a `type` specification of the user's stand for it?"""
    span = head.span
    if span is None or span.source.name.startswith(_OWN) or head.cases or "." not in head.name:
        return False
    return bool(_SPECIFICATION.search(span.source.data[max(0, span.start - 80) : span.start]))


def _on_equality(culprit: Type) -> list[str]:
    if head_of(culprit) is REAL.head:
        return ["compare reals with `Real.== (x, y)`, or within a margin: `abs (x - y) < 1e~9`"]
    if isinstance(culprit, Variable) and culprit.name:
        return [f"write `'{culprit.name}` for a type that must admit equality"]
    return ["take the value apart with `case` instead"] if head_of(culprit) is not ARROW else []


def _is_curried_form(tupled: Type, curried: Type) -> bool:
    if head_of(tupled) is not ARROW or not is_pair_or_more(resolve(tupled).arguments[0]):
        return False
    return curried_count(curried) >= head_of(resolve(tupled).arguments[0]).arity


def is_pair_or_more(subject: Type) -> bool:
    head = head_of(subject)
    return is_tuple(head) and head.arity >= 2


def curried_count(function: Type) -> int:
    count = 0
    while (function := resolve(function)).head is ARROW:
        function = function.arguments[1]
        count += 1
    return count


def on_operator(name: str, span: Span, clash: Clash, left: Type, right: Type) -> list[str]:
    heads = (head_of(left), head_of(right))
    if any(map(_is_abstract, heads[name == "::" :])) and (hidden := advice(clash)):
        return hidden
    if name == "^" and _POWER.search(span.source.data[max(0, span.start - 2) : span.end + 2]):
        return ["`^` joins strings; for a power write `x * x`, or `Math.pow (x, y)` on reals"]
    if name == "+" and STRING.head in heads and INT.head not in heads:
        return [fix("join strings with `^`", "^", span=span)]
    if name in ("+", "^") and heads[0] is LIST and heads[1] is not INT.head:
        return [fix("join lists with `@`", "@", span=span)]
    if name == "/" and REAL.head not in heads and INT.head in heads:
        return [fix("`/` divides reals; divide integers with `div`", "div", span=span)]
    if name == "div" and REAL.head in heads:
        return [fix("`div` divides integers; divide reals with `/`", "/", span=span)]
    if name == "::" and heads[0] is LIST:
        hint = "`::` puts one item before a list; join two lists with `xs @ ys` or `xs @ [x]`"
        return [fix(hint, *["@"] * (heads[1] is LIST), span=span)]
    if name == "::" and heads[1] is not LIST:
        return [fix("`::` needs a list on its right, as in `x :: [y]`", f"[{Fix.WHOLE}]")]
    if name == "@" and (heads[0] is LIST) != (heads[1] is LIST):
        return [
            fix("`@` joins two lists; for one item write `x :: xs` or `xs @ [x]`", f"[{Fix.WHOLE}]")
        ]
    if name == "@" and STRING.head in heads:
        return [fix("join strings with `^`", "^", span=span)]
    if name == ":=" and heads[0] is not REF:
        return ["only a reference can be assigned to; make one with `val r = ref 0`"]
    if name == "=" and heads[0] is REF and heads[1] is not REF:
        return [fix("assign with `r := x`, and compare with `!r = x`", ":=", span=span)]
    if name in ("<", "<=", ">", ">=") and heads[0] is BOOL.head:
        return ["comparisons do not chain: write `a < b andalso b < c`"]
    if heads in ((UNIT.head, STRING.head), (UNIT.head, CHAR.head)):
        return ["application binds tighter than any operator: write `print (a ^ b)`"]
    return advice(clash)


def on_monomorphic_name(name: str, is_val: bool) -> str:
    if is_val:
        return f"by the value restriction `{name}` has one type; write `fun {name} x = ... x`"
    return f"`{name}` has just one type here: a parameter is never polymorphic"
