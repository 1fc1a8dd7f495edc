"""Names that are not in scope, and what may have been meant."""

from __future__ import annotations

import re

from gvm.frontend.diagnostics import UNBOUND, Label, StaticError, error, fix, quoted
from gvm.frontend.explaining import other_compilers
from gvm.frontend.explaining.spelling import nearest
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import NAMESPACES, STRUCTURE, TYPE, VALUE, Structure, Value
from gvm.frontend.statics.scope import Scope
from gvm.frontend.syntax.hints import COMMENT

# What other languages call things.
_SYNONYMS = {"length": "size", "size": "length", "head": "hd", "tail": "tl", "reverse": "rev"}
_FOREIGN = {
    "==": fix("equality is written `=`", "="),
    "!=": fix("inequality is written `<>`", "<>"),
    "/=": fix("inequality is written `<>`", "<>"),
    "&&": fix("write `andalso`", "andalso"),
    "&": fix("write `andalso`", "andalso"),
    "||": fix("write `orelse`", "orelse"),
    "or": fix("write `orelse`", "orelse"),
    "%": fix("the remainder is written `mod`", "mod"),
    "++": fix("join lists with `@`, and strings with `^`", "@", "^"),
    "**": "raise a real to a power with `Math.pow (x, y)`",
    "<-": fix("assign to a reference with `:=`", ":="),
    "+=": "write `r := !r + n`, where `r` is a reference",
    "//": f"{COMMENT}, and integers are divided with `div`",
    "/*": COMMENT,
    "--": COMMENT,
    "fst": fix("take a tuple's first part with `#1`, or with a pattern", "#1"),
    "snd": fix("take a tuple's second part with `#2`, or with a pattern", "#2"),
    "return": fix("a function gives the value of its body, so leave `return` out", ""),
    "throw": fix("an exception is raised with `raise`", "raise"),
    "match": "write `case value of pattern => result | ...`",
    "function": "declare a function with `fun`, or write one in place with `fn`",
    "def": "declare a function with `fun`",
    "elif": "write `else if`",
    "println": 'write `print (text ^ "\\n")`',
    "use": "`use` works only at the top level of a file, on a string literal",
}
_FOREIGN_TYPES = {"float": "real", "double": "real", "boolean": "bool", "integer": "int"}
_FOREIGN_TYPES |= {"str": "string", "void": "unit"}
_LIKELY_OWNERS = ("List", "String", "Char", "Math", "Option", "Int", "Real", "ListPair", "TextIO")
_DECLARERS = (b"fun|val|exception", b"type|datatype", *[each.encode() for each in NAMESPACES[2:]])
_MOST_OWNERS = 3
_WITHTYPE = "`datatype ... withtype ...`"


def unbound(scope: Scope, namespace: int, name: str, span: Span) -> StaticError:
    labels, hints = _later_declaration(namespace, name, span)
    known = scope.names(namespace)
    near = nearest(name, known)
    if namespace == TYPE:
        near = _FOREIGN_TYPES.get(name, near)
    if namespace == VALUE and not hints:
        hints = on_curried_fn(name, span)
    if namespace == VALUE and not hints:
        hints = [_FOREIGN[name]] if name in _FOREIGN else _glued(name, known)
    if namespace == STRUCTURE and not hints:
        hints = _dotted_value(scope, name, span) or other_compilers.on_absent_structure(name)
    if namespace > TYPE and not hints:
        hints = other_compilers.on_absent_library(name)
    if not hints:
        meant = _qualified(scope, namespace, name) if namespace <= TYPE else []
        meant += [near] if near else []
        hints = [_did_you_mean(meant, span, name, span.text().find(name))] if meant else []
    failure = error(span, f"unbound {NAMESPACES[namespace]} {quoted(name)}", labels, hints)
    failure.diagnostic.topic = UNBOUND
    return failure


def no_member(
    owner: Structure, path: tuple[str, ...], namespace: int, name: str, span: Span
) -> StaticError:
    message = f"{quoted('.'.join(path))} has no {NAMESPACES[namespace]} {quoted(name)}"
    members = owner.bindings.tables[namespace]
    synonym = _SYNONYMS.get(name)
    near = synonym if synonym in members else nearest(name, list(members))
    offset = span.text().find(name, len(".".join(path)))
    failure = other_compilers.absent_member(owner, path, namespace, name, span) or error(
        span, message, hints=[_did_you_mean([near], span, name, offset)] if near else []
    )
    failure.diagnostic.topic = UNBOUND
    return failure


def _did_you_mean(meant: list[str], phrase: Span, name: str, offset: int) -> str:
    """The name is at `offset` in the phrase, which may have qualifiers and parentheses too."""
    span = Span(phrase.source, phrase.start + offset, phrase.start + offset + len(name))
    return fix(f"did you mean {' or '.join(map(quoted, meant))}?", *meant, span=span)


def on_curried_fn(name: str, span: Span) -> list[str]:
    """In `fn x y => ...`, `x` is taken for a constructor."""
    data = span.source.data
    follows_fn = data[max(0, span.start - 80) : span.start].replace(b"(", b" ").split()[-1:] == [
        b"fn"
    ]
    if not (follows_fn and name[0].islower()):
        return []
    return ["a `fn` takes one argument; write `fn x => fn y => ...`, or `fn (x, y) => ...`"]


def _dotted_value(scope: Scope, name: str, span: Span) -> list[str]:
    """`record.field`, or `value.method`."""
    member = span.text().partition(".")[2]
    if not (member.isidentifier() and isinstance(scope.find(VALUE, name), Value)):
        return []
    hint = f"{quoted(name)} is a value; select a record's field with {quoted(f'#{member} {name}')}"
    if isinstance(scope.find(VALUE, member), Value):
        hint += f", or apply a function with {quoted(f'{member} {name}')}"
    return [fix(hint, f"(#{member} {name})")]


def _later_declaration(namespace: int, name: str, span: Span) -> tuple[list[Label], list[str]]:
    data, word = span.source.data, re.escape(name.encode())
    if namespace == VALUE:
        line = data[span.source.line_start(span.start) : span.start][-200:]
        if recursive := re.search(rb"\bval\s+%b\s*=\s*fn\b" % word, line):
            hint = "a `val` cannot see itself; declare a recursive function with `fun`"
            start = span.start - len(line) + recursive.start()
            return [], [fix(hint, "val rec", span=Span(span.source, start, start + len("val")))]
    pattern = rb"\b(?:%b)\s+(?:'\w+\s+)?(%b)(?![\w'])" % (_DECLARERS[namespace], word)
    later = re.compile(pattern).search(data, span.end)
    if later is None or len(name) == 1:
        return [], []
    label = Label(Span(span.source, *later.span(1)), "it is declared only later")
    declarers = re.findall(rb"\b(?:type|datatype|val|fun|exception)\b", data[: span.start][-2000:])
    if (
        namespace == TYPE
        and declarers[-1:]
        and not later[0].startswith(declarers[-1])
        and declarers[-1].endswith(b"type")
    ):
        return [label], [f"declare it first; or, if the two use each other, write {_WITHTYPE}"]
    return [label], ["declare it first; or, if the two use each other, join them with `and`"]


def _glued(name: str, known: list[str]) -> list[str]:
    """Symbols run together into one name, as in `x*~1`."""
    if name[-1] == "-" and name[:-1] in known:
        return [fix(f"negation is written `~`, after a space: `{name[:-1]} ~1`", f"{name[:-1]} ~")]
    if name[-1] in "~!" and name[:-1] in known:
        apart = f"{name[:-1]} {name[-1]}"
        return [fix(f"symbols in a row make one name; separate them: `{apart}`", apart)]
    return []


def _qualified(scope: Scope, namespace: int, name: str) -> list[str]:
    own = [*scope.visible[STRUCTURE], *scope.outer.flattened().structures]
    found = []
    for owner in dict.fromkeys([*own, *_LIKELY_OWNERS]):
        structure = scope.find(STRUCTURE, owner)
        if isinstance(structure, Structure) and name in structure.bindings.tables[namespace]:
            found.append(f"{owner}.{name}")
    return found[:_MOST_OWNERS]
