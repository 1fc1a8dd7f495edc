"""Words for a syntax error, from the token that was found and those that could have stood there."""

from __future__ import annotations

from gvm.frontend.diagnostics import ERROR, Diagnostic, Label, StaticError, error, quoted
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import tokens
from gvm.frontend.syntax.tokens import Tokens

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# Tokens that move a phrase on to its next part, unlike those that may always lengthen it.
_SEPARATORS = ["then", "else", "of", "do", "=>", "with", "in", "end", ",", ")", "]", "}"]
_OPEN_ENDED = ("if", "case", "fn", "raise", "while")
_DECLARATION_WORDS = ("val", "fun", "type", "datatype", "exception", "open", "local")
_TOP_WORDS = (*_DECLARATION_WORDS, "structure", "signature", "functor", "infix", "infixr")
_AND = "`and` joins declarations; for two conditions write `andalso`"
_LOOK_BACK = 300  # In tokens.


class IncompleteInput(StaticError):
    """The text ended too soon: more of it might be right."""


def incomplete(
    span: Span, message: str, labels: list[Label] | None = None, hints: list[str] | None = None
) -> IncompleteInput:
    return IncompleteInput(Diagnostic(ERROR, span, message, labels, hints))


def syntax_error(
    kind: int, span: Span, expected: set[str], opener: Span | None, text: Tokens, position: int
) -> StaticError:
    """`expected` holds names from the token table; `opener` is the innermost open bracket."""
    found = span.text()
    wanted = _describe(expected)
    labels = []
    behind = text.texts[max(0, position - _LOOK_BACK) : position]
    hint = _hint_from_context(found, behind, text.texts[position + 1 : position + 3], expected)
    if opener is not None and (closer := _CLOSERS.get(opener.text(), "end")) in expected:
        opener = _outdone_opener(span.source, text, position, opener) or opener
        if not hint:
            labels.append(Label(opener, f"this {quoted(opener.text())} is still open"))
        starts_line = span.start - span.source.line_start(span.start) <= _margin(
            span.source, span.start
        )
        is_closer = tokens.LAST_OPENER < kind <= tokens.IN and behind[-1] not in ";,"
        if (
            not found
            or is_closer
            or (found in _TOP_WORDS and starts_line and "eqtype" not in expected)
        ):
            hint = hint or f"close the {quoted(opener.text())} with `{closer}`"
    if hint == _AND and found != "and":
        labels.append(Label(_latest("and", span.source, text, position), "this `and`"))
    if "else" in expected:
        labels.append(Label(_latest("if", span.source, text, position), "this `if` is unfinished"))
        hint = hint or "every `if` needs an `else`; write `else ()` to do nothing"
    if not found:
        message = f"syntax error: expected {wanted}, but the text ends here"
        return incomplete(span, message, labels, [hint] if hint else [])
    if opener is None and tokens.LAST_OPENER < kind <= tokens.LAST_CLOSER and "val" in expected:
        return error(span, f"syntax error: this {quoted(found)} has nothing to close")
    message = f"syntax error: expected {wanted}, but found {quoted(found)}"
    hint = hint or _hint(kind, found, "".join(behind[-1:]), expected)
    return error(span, message, labels, [hint] if hint else [])


def fresh_starts(source: Source, text: Tokens, position: int) -> list[int]:
    """The tokens from `position` on that surely begin a top-level declaration."""
    starts = []
    depth = 0
    for index, kind in enumerate(text.kinds):
        if tokens.FIRST_OPENER <= kind <= tokens.LAST_CLOSER:
            depth += 1 if kind <= tokens.LAST_OPENER else -1
            if depth < 0:
                break
        offset = text.starts[index]
        is_outermost = depth == (kind == tokens.LOCAL) and source.data[offset - 1 : offset] == b"\n"
        if is_outermost and index >= position and text.texts[index] in _TOP_WORDS:
            starts.append(index)
    return starts


def _outdone_opener(source: Source, text: Tokens, position: int, open_one: Span) -> Span | None:
    """A block inside `open_one` whose `end` is, by its indentation, that of a block around it."""
    openers: list[int] = []
    for index in range(text.starts.index(open_one.start) + 1, position):
        kind = text.kinds[index]
        if tokens.FIRST_OPENER <= kind <= tokens.LAST_OPENER:
            openers.append(index)
        elif tokens.LAST_OPENER < kind <= tokens.LAST_CLOSER and openers:
            opener = openers.pop()
            if kind == tokens.LAST_CLOSER and (
                _margin(source, text.starts[index]) < _margin(source, text.starts[opener])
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


def _margin(source: Source, offset: int) -> int:
    start = source.line_start(offset)
    line = source.data[start : start + 200].expandtabs()
    return len(line) - len(line.lstrip(b" "))


def _hint_from_context(found: str, behind: list[str], ahead: list[str], expected: set[str]) -> str:
    keywords = [word for word in behind if word.isalpha() and word in tokens.RESERVED]
    last = "".join(keywords[-1:])
    if found == "and" and "andalso" in expected:
        return _AND
    if found != "and" and "and" in keywords and "=" in expected and "andalso" not in expected:
        since = behind[len(behind) - behind[::-1].index("and") :]
        if last == "and" and "=" not in since and found != "=>":
            return _AND
    if found == "=" and "=>" in expected and "fun" in keywords and "|" in behind:
        after_bar = behind[len(behind) - behind[::-1].index("|") :][:1]
        if after_bar and f" fun {after_bar[0]} " in " ".join(["", *behind]):
            return (
                "this clause was taken for one more rule; "
                "put a `case`, `fn` or `handle` inside a clause in parentheses"
            )
    if found == "=>" and "=" in expected and "fun" in keywords and "andalso" not in expected:
        return "a clause of `fun` is written `name argument = value`; `=>` is for `fn` and `case`"
    if (found == "-" and "andalso" not in expected and expected & {"let", "_"}) or behind[-1:] == [
        "=-"
    ]:
        return "negation is written `~`, as in `~1`"
    if found == "with" and "of" in expected:
        return "write `case value of pattern => result | ...`"
    if found == "=>" and "andalso" in expected:
        return "is a `|` missing between two rules, or the `of` of a `case`?"
    if found == "then" and "andalso" in expected and "elif" in behind[-30:]:
        return "there is no `elif`; write `else if`"
    if behind[-1:] == ["let"] and (found == "rec" or ahead[:1] == ["="]):
        return "write `let val x = ... in ... end`, with `val` or `fun` before each declaration"
    if found == ";" and "]" in expected:
        return "the items of a list are separated by `,`"
    return ""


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


def _hint(kind: int, found: str, previous: str, expected: set[str]) -> str:
    if found in _OPEN_ENDED and "let" in expected:
        return f"as an operand or argument, this `{found}` expression needs parentheses"
    if kind in (tokens.INFIX_ID, tokens.STAR) and "op" in expected:
        return f"{quoted(found)} is infix; to use it alone, write {quoted('op ' + found)}"
    if found == "=" and "=>" in expected:
        return "a rule is written `pattern => value`"
    if found == "->" and "=>" in expected:
        return "a rule is `pattern => value`"
    if found in ("signature", "funsig") and "val" in expected:
        return f"a {found} can be declared only at the top level"
    if found == "functor" and "val" in expected:
        return "a functor cannot be declared inside an expression"
    if found in ("=", ":", ":>") and expected == {"as"}:
        return "inside an expression, `structure` only unpacks: `structure X as SIG = package`"
    if kind == tokens.TYPE_VARIABLE and "let" in expected:
        return 'a character is written `#"a"`, and a string `"abc"`'
    if found == "fun" and "eqtype" in expected:
        return "a signature gives a function's type with `val`"
    if found.isalpha() and found in tokens.RESERVED and previous in (*_DECLARATION_WORDS, "#"):
        return f"`{found}` is a reserved word"
    if kind == tokens.ID and "val" in expected and "of" in expected:
        return "the type of a constructor's argument follows `of`"
    if kind == tokens.ID and previous == "let":
        return "a declaration begins with a word such as `val` or `fun`"
    if tokens.ID <= kind <= tokens.STRING and "END_OF_TEXT" in expected:
        return "an expression at the top level needs a `;` before it"
    return ""
