"""Words for a syntax error, from the token that was found and those that could have stood there."""

from __future__ import annotations

from gvm.frontend.diagnostics import ERROR, Diagnostic, Label, StaticError, error, fix, quoted
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import tokens
from gvm.frontend.syntax.tokens import Tokens

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# Tokens that move a phrase on to its next part, unlike those that may always lengthen it.
_SEPARATORS = ["then", "else", "of", "do", "=>", "with", "in", "end", ",", ")", "]", "}"]
_TOP_WORDS = (*tokens.DECLARATION_WORDS, "structure", "signature", "functor", "infix", "infixr")
_LOOK_BACK = 300  # In tokens.


class IncompleteInput(StaticError):
    """The text ended too soon: more of it might be right."""


def incomplete(
    span: Span, message: str, labels: list[Label] | None = None, hints: list[str] | None = None
) -> IncompleteInput:
    return IncompleteInput(Diagnostic(ERROR, span, message, labels, hints))


def syntax_error(
    kind: int, span: Span, expected: set[str], openers: list[Span], text: Tokens, position: int
) -> StaticError:
    """`expected` holds names from the token table; `openers` are the open brackets and blocks."""
    from gvm.frontend.syntax import hints

    found = span.text()
    opener = openers[-1] if openers else None
    is_closer = tokens.LAST_OPENER < kind <= tokens.LAST_CLOSER
    closers = [_CLOSERS.get(each.text(), "end") for each in openers]
    if is_closer and found not in closers and "val" in expected:
        return error(span, f"syntax error: this {quoted(found)} has nothing to close")
    wanted = _describe(expected)
    labels = []
    previous_end = text.ends[position - 1] if position else 0
    gap = Span(span.source, previous_end, previous_end)  # Where a missing word would go.
    behind = text.texts[max(0, position - _LOOK_BACK) : position]
    ahead = text.texts[position + 1 : position + 3]
    hint = (
        hints.on_foreign_comment(span.source, text, position)
        or hints.on_foreign_syntax(found, behind, ahead, expected)
        or hints.from_context(found, behind, ahead, expected)
    )
    if opener is not None and (closer := _CLOSERS.get(opener.text(), "end")) in expected:
        opener = _unclosed_by_indentation(span.source, text, position, opener) or opener
        if not hint:
            labels.append(Label(opener, f"this {quoted(opener.text())} is still open"))
        starts_line = span.start - span.source.line_start(span.start) <= margin(
            span.source, span.start
        )
        ends_block = (is_closer or kind == tokens.IN) and behind[-1] not in ";,"
        if (
            not found
            or ends_block
            or (found in _TOP_WORDS and starts_line and "eqtype" not in expected)
        ):
            closing = " end" if closer == "end" else closer
            hint = hint or fix(
                f"close the {quoted(opener.text())} with `{closer}`", closing, span=gap
            )
    if hint == hints.AND and found != "and":
        labels.append(Label(_latest("and", span.source, text, position), "this `and`"))
    if "else" in expected:
        labels.append(Label(_latest("if", span.source, text, position), "this `if` is unfinished"))
        hint = hint or fix(
            "every `if` needs an `else`; write `else ()` to do nothing", " else ()", span=gap
        )
    if not found:
        message = f"syntax error: expected {wanted}, but the text ends here"
        return incomplete(span, message, labels, [hint] if hint else [])
    message = f"syntax error: expected {wanted}, but found {quoted(found)}"
    hint = hint or hints.from_token(kind, found, "".join(behind[-1:]), expected)
    return error(span, message, labels, [hint] if hint else [])


def _unclosed_by_indentation(
    source: Source, text: Tokens, position: int, open_one: Span
) -> Span | None:
    """A block inside `open_one` whose `end` is, by its indentation, that of a block around it."""
    openers: list[int] = []
    for index in range(text.starts.index(open_one.start) + 1, position):
        kind = text.kinds[index]
        if tokens.FIRST_OPENER <= kind <= tokens.LAST_OPENER:
            openers.append(index)
        elif tokens.LAST_OPENER < kind <= tokens.LAST_CLOSER and openers:
            opener = openers.pop()
            if kind == tokens.LAST_CLOSER and (
                margin(source, text.starts[index]) < margin(source, text.starts[opener])
            ):
                return Span(source, text.starts[opener], text.ends[opener])
    return None


def _latest(word: str, source: Source, text: Tokens, position: int) -> Span:
    """The last `and`, or the last `if` with no `else`, before `position`."""
    finished = 0
    while position > 0 and finished >= 0:
        position -= 1
        if text.texts[position] == word:
            finished -= 1
        elif text.texts[position] == "else" and word == "if":
            finished += 1
    return Span(source, text.starts[position], text.ends[position])


def margin(source: Source, offset: int) -> int:
    start = source.line_start(offset)
    line = source.data[start : start + 200].expandtabs()
    return len(line) - len(line.lstrip(b" "))


def _describe(expected: set[str]) -> str:
    phrase = _phrase(expected)
    choices = [phrase] if phrase else []
    if "=" in expected and expected.isdisjoint(("andalso", "val", "let")):
        choices.append("`=`")
    separators = expected - {"do"} if "val" in expected else expected  # As in `do exp`.
    choices += [f"`{word}`" for word in _SEPARATORS if word in separators]
    if not choices:
        choices = [f"`{word}`" for word in ("=", ":", "(", "type", "as") if word in expected]
    if not choices:
        return "`;`" if expected == {";"} else "a name"
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _phrase(expected: set[str]) -> str:
    """The kind of phrase that may begin next, known by a token that begins no other."""
    if "eqtype" in expected:
        return "a specification"
    if "val" in expected:
        return "a declaration or an expression" if "if" in expected else "a declaration"
    if "struct" in expected:
        return "a structure"
    if "sig" in expected:
        return "a signature"
    if "let" in expected:
        return "" if "andalso" in expected else "an expression"
    if "_" in expected:
        return "" if ":" in expected else "a pattern"
    if "TYPE_VARIABLE" in expected and "{" in expected:
        return "a type"
    if "ID" in expected and "->" not in expected:
        return "a label" if "INT" in expected else "a name"
    return ""
