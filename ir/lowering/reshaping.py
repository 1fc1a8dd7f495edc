# translate: cython
"""Rewrites of the typed tree that keep its meaning and make it lower to faster code."""

from __future__ import annotations

from gvm.frontend import typed

_MIN_PIECES = 4  # Fewer strings are joined as fast by `^`.
_MAX_MERGED = 8  # Curried arguments.


def without_deferral(expr: typed.Expr) -> typed.Expr:
    while isinstance(expr, typed.Deferred):
        expr = expr.target
    return expr


def _are(one: typed.Expr, other: typed.Expr, truth: int) -> bool:
    """Given that `one` is a `bool`, are they both this constant?"""
    if not (isinstance(one, typed.ConstructorValue) and one is other):
        return False
    return one.constructor.tag == truth


def associated_right(choice: typed.If) -> typed.If:
    """`(a andalso b) andalso c` as `a andalso (b andalso c)`, and likewise for `orelse`."""
    test = choice.test
    while isinstance(test, typed.If):
        if _are(test.otherwise, choice.otherwise, 0):
            rest = typed.If(test.then, choice.then, choice.otherwise)
            choice = typed.If(test.test, rest, choice.otherwise)
        elif _are(test.then, choice.then, 1):
            rest = typed.If(test.otherwise, choice.then, choice.otherwise)
            choice = typed.If(test.test, choice.then, rest)
        else:
            break
        test = choice.test
    return choice


def _only_variables(patterns: list[typed.Pattern]) -> bool:
    """Then matching cannot fail or read anything, and drops no part that could die early."""
    for pattern in patterns:
        if isinstance(pattern, typed.RecordPattern):
            if not _only_variables(pattern.fields):
                return False
        elif not (isinstance(pattern, typed.Bind) and isinstance(pattern.pattern, typed.Wildcard)):
            return False
    return True


def curried(fn: typed.Fn) -> typed.Fn:
    """`fun f x = fn y => ...` as `fun f x y = ...`."""
    while len(fn.rules) == 1:
        patterns, inner = fn.rules[0].patterns, fn.rules[0].body
        if not (isinstance(inner, typed.Fn) and len(patterns) < _MAX_MERGED):
            break
        if not _only_variables(patterns):
            break
        rules = [typed.Rule(patterns + rule.patterns, rule.body) for rule in inner.rules]
        fn = typed.Fn(fn.name, rules, inner.span)
        fn.subject_types = inner.subject_types
    return fn


def _add_pieces(expr: typed.Expr, pieces: list[typed.Expr]) -> None:
    if isinstance(expr, typed.Apply):
        function, pair = expr.function, expr.argument
        is_append = isinstance(function, typed.Primitive) and function.name == "string_append"
        if is_append and isinstance(pair, typed.Record) and pair.positions is None:
            _add_pieces(pair.fields[0], pieces)
            _add_pieces(pair.fields[1], pieces)
            return
    pieces.append(expr)


def concatenation(apply: typed.Apply) -> typed.Apply:
    """`a ^ b ^ c ^ d` as `concat [a, b, c, d]`, which copies each piece once."""
    pieces: list[typed.Expr] = []
    _add_pieces(apply, pieces)
    if len(pieces) < _MIN_PIECES:
        return apply
    strings = typed.ListLiteral(pieces, apply.span)
    return typed.Apply(typed.Primitive("string_concat"), strings, apply.span)
