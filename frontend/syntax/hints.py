"""What may have been meant where there is a syntax error. Each function gives a hint, or "".

`found` is the token in error, `behind` and `ahead` are its neighbours, and `expected` holds the
names of the tokens that could have stood there.
"""

from __future__ import annotations

from gvm.frontend.diagnostics import Fix, fix, quoted
from gvm.frontend.source import Source
from gvm.frontend.syntax import tokens
from gvm.frontend.syntax.tokens import Tokens

AND = "`and` joins declarations; for two conditions write `andalso`"
COMMENT = "a comment is written `(* like this *)`"

_OPEN_ENDED = ("if", "case", "fn", "raise", "while")
_COMMENT_MARKS = (b"// ", b"-- ", b"/*", b"# ")


def on_foreign_comment(source: Source, text: Tokens, position: int) -> str:
    """A comment of another language, at the start of this token's line or the last one's."""
    for offset in text.starts[max(0, position - 1) : position + 1]:
        if source.data[source.line_start(offset) : offset + 3].lstrip().startswith(_COMMENT_MARKS):
            return COMMENT
    return ""


def on_foreign_syntax(found: str, behind: list[str], ahead: list[str], expected: set[str]) -> str:
    """The forms of OCaml, Haskell and the C family."""
    keywords = [word for word in behind if word.isalpha() and word in tokens.RESERVED]
    last = "".join(keywords[-1:])
    if found == "|" and last == "type" and "val" in expected:
        return "a type with alternatives is declared with `datatype`"
    if found == "with" and "match" in behind[-20:]:
        return "write `case value of pattern => result | ...`"
    is_after_pattern = "=>" in expected and "andalso" not in expected
    if (is_after_pattern and (found in ("if", "when", "where") or "when" in behind[-3:])) or (
        found == "|" and last == "fun" and "=" in expected and "val" not in expected
    ):
        return "a pattern has no guard; make the test with `if` in its result"
    if found == "," and is_after_pattern and last == "fn":
        return "several arguments make one tuple, as in `fn (x, y) => ...`"
    if (found == "fun" and ahead[1:] in (["=>"], ["->"])) or (
        found == "->" and "\\" in behind[-4:]
    ):
        return "a function with no name is written `fn x => ...`"
    if found == "where" and "andalso" in expected:
        return "local names come first, as in `let val x = ... in ... end`"
    if found == "{" and last == "fun" and "=" in expected:
        return "a function's body is an expression after `=`, with no braces"
    if found == ":" and {"=", "}"} <= expected and "->" not in expected:
        return fix("a record's field is written `label = value`", "=")
    if behind[-2:] == [":", "["] and "sig" in expected:
        return "put an item before a list with `::`; the type of a list is written `int list`"
    return ""


def from_context(found: str, behind: list[str], ahead: list[str], expected: set[str]) -> str:
    keywords = [word for word in behind if word.isalpha() and word in tokens.RESERVED]
    last = "".join(keywords[-1:])
    if found == "and" and "andalso" in expected:
        return fix(AND, "andalso")
    if found != "and" and "and" in keywords and "=" in expected and "andalso" not in expected:
        since = behind[len(behind) - behind[::-1].index("and") :]
        if last == "and" and "=" not in since and found != "=>":
            return AND
    if found == "=" and "=>" in expected and "fun" in keywords and "|" in behind:
        after_bar = behind[len(behind) - behind[::-1].index("|") :][:1]
        if after_bar and f" fun {after_bar[0]} " in " ".join(["", *behind]):
            return (
                "this clause was taken for one more rule; "
                "put a `case`, `fn` or `handle` inside a clause in parentheses"
            )
    if found == "=>" and "=" in expected and "fun" in keywords and "andalso" not in expected:
        hint = "a clause of `fun` is written `name argument = value`; `=>` is for `fn` and `case`"
        return fix(hint, "=")
    if (found == "-" and "andalso" not in expected and expected & {"let", "_"}) or behind[-1:] == [
        "=-"
    ]:
        return fix("negation is written `~`, as in `~1`", *["~"] * (found == "-"))
    if found == "with" and "of" in expected:
        return "write `case value of pattern => result | ...`"
    if found == "=>" and "andalso" in expected:
        return "is a `|` missing between two rules, or the `of` of a `case`?"
    if found == "then" and "andalso" in expected and "elif" in behind[-30:]:
        return "there is no `elif`; write `else if`"
    if behind[-1:] == ["let"] and (found == "rec" or ahead[:1] == ["="]):
        return "write `let val x = ... in ... end`, with `val` or `fun` before each declaration"
    if found == ";" and "]" in expected:
        return fix("the items of a list are separated by `,`", ",")
    return ""


def from_token(kind: int, found: str, previous: str, expected: set[str]) -> str:
    if found in _OPEN_ENDED and "let" in expected:
        return f"as an operand or argument, this `{found}` expression needs parentheses"
    if kind in (tokens.INFIX_ID, tokens.STAR) and "op" in expected:
        return fix(
            f"{quoted(found)} is infix; to use it alone, write {quoted('op ' + found)}",
            f"op {Fix.WHOLE} ",
        )
    if found == "=" and "=>" in expected:
        return fix("a rule is written `pattern => value`", "=>")
    if found == "->" and "=>" in expected:
        return fix("a rule is `pattern => value`", "=>")
    if found in ("signature", "funsig") and "val" in expected:
        return f"a {found} can be declared only at the top level"
    if found == "functor" and "val" in expected:
        return "a functor cannot be declared inside an expression"
    if found in ("=", ":", ":>") and expected == {"as"}:
        return "inside an expression, `structure` only unpacks: `structure X as SIG = package`"
    if kind == tokens.TYPE_VARIABLE and "let" in expected:
        return 'a character is written `#"a"`, and a string `"abc"`'
    if found == "fun" and "eqtype" in expected:
        return fix("a signature gives a function's type with `val`", "val")
    if (
        found.isalpha()
        and found in tokens.RESERVED
        and previous in (*tokens.DECLARATION_WORDS, "#")
    ):
        return f"`{found}` is a reserved word"
    if kind == tokens.ID and "val" in expected and "of" in expected:
        return fix("the type of a constructor's argument follows `of`", f"of {Fix.WHOLE}")
    if kind == tokens.ID and previous == "let":
        return "a declaration begins with a word such as `val` or `fun`"
    if tokens.ID <= kind <= tokens.STRING and "END_OF_TEXT" in expected:
        return fix("an expression at the top level needs a `;` before it", f"; {Fix.WHOLE}")
    return ""
