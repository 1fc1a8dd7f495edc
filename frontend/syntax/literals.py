# translate: cython
"""The values of constant tokens and qualified names. The lexer has already found their extent."""

from __future__ import annotations

from sys import intern

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.source import Span
from gvm.frontend.syntax import ast, tokens

# Python refuses to convert more digits than a limit, which is never set below this.
_DIGITS_AT_ONCE = 640
_ESCAPES = dict(zip('abtnvfr"\\', '\a\b\t\n\v\f\r"\\', strict=True))
_SPACES = " \t\n\r\f\v"
_CONTROLS = bytes([code for code in range(32) if code != ord("\t")]) + b"\x7f"


def integer(text: str, span: Span) -> ast.Literal:
    value = -_natural(text[1:]) if text[0] == "~" else _natural(text)
    return ast.Literal(ast.INT, value, span)


def word(text: str, span: Span) -> ast.Literal:
    return ast.Literal(ast.WORD, _natural(text.replace("w", "")), span)


def real(text: str, span: Span) -> ast.Literal:
    return ast.Literal(ast.REAL, float(text.replace("~", "-")), span)


def string(text: str, span: Span) -> ast.Literal:
    return ast.Literal(ast.STRING, _unescape(text, 1, span), span)


def character(text: str, span: Span) -> ast.Literal:
    value = _unescape(text, 2, span)
    if len(value) != 1:
        hints = [] if text.isascii() else ["a char is one byte; use a string for UTF-8 text"]
        raise error(span, "a character constant must hold exactly one character", hints=hints)
    return ast.Literal(ast.CHAR, value[0], span)


def long_name(text: str, span: Span) -> ast.Name:
    parts = [intern(part) for part in text.split(".")]
    for part in parts:
        if part in tokens.RESERVED and part not in ("*", "="):
            raise error(span, f"the reserved word {quoted(part)} cannot be part of a name")
    last = parts.pop()
    return ast.Name(tuple(parts), last, span)


def _natural(digits: str) -> int:
    if digits.startswith("0x"):
        return int(digits, 16)
    if len(digits) <= _DIGITS_AT_ONCE:
        return int(digits)
    low = len(digits) // 2
    scale: int = pow(10, low)
    return _natural(digits[:-low]) * scale + _natural(digits[-low:])


def _unescape(text: str, position: int, span: Span) -> bytes:
    """The bytes that `text` denotes from `position` to its closing quote."""
    pieces = []
    while True:
        escape = text.find("\\", position)
        plain = text[position:escape]
        if not plain.isprintable():
            _check_no_controls(plain, position, span)
        pieces.append(plain)
        if escape < 0:
            return "".join(pieces).encode("latin-1")
        piece, position = _escape(text, escape, span)
        pieces.append(piece)


def _check_no_controls(plain: str, position: int, span: Span) -> None:
    for index, code in enumerate(plain.encode("latin-1")):
        if code in _CONTROLS:
            raise error(
                _part(span, position + index, 1),
                "a control character cannot stand in a string",
                hints=[f"write it as `\\{code:03}`"],
            )


def _escape(text: str, start: int, span: Span) -> tuple[str, int]:
    """What the escape at `start` denotes, and where it ends."""
    letter = text[start + 1]
    if letter in _ESCAPES:
        return _ESCAPES[letter], start + 2
    if letter in _SPACES:
        end = start + 1
        while text[end] in _SPACES:
            end += 1
        if text[end] != "\\":
            raise error(_part(span, start, 1), "this gap in a string must end with another `\\`")
        return "", end + 1
    if letter == "^":
        if not "@" <= text[start + 2] <= "_":
            raise error(_part(span, start, 3), "`\\^` must be followed by one of `@` to `_`")
        return chr(ord(text[start + 2]) - 64), start + 3
    if letter == "u":
        digits = text[start + 2 : start + 6]
        if digits.strip("0123456789abcdefABCDEF"):
            raise error(_part(span, start, 2), "`\\u` must be followed by four hexadecimal digits")
        return _byte(int(digits, 16), _part(span, start, 6)), start + 6
    if "0" <= letter <= "9":
        digits = text[start + 1 : start + 4]
        if digits.strip("0123456789"):
            raise error(_part(span, start, 2), "a decimal escape has three digits, as in `\\009`")
        return _byte(int(digits), _part(span, start, 4)), start + 4
    escape = _part(span, start, 2)
    raise error(escape, f"unknown escape {quoted(escape.text())}", hints=["a backslash is `\\\\`"])


def _byte(code: int, span: Span) -> str:
    if code > 255:
        raise error(span, f"{quoted(span.text())} is out of range: the largest char is 255")
    return chr(code)


def _part(span: Span, offset: int, length: int) -> Span:
    return Span(span.source, span.start + offset, span.start + offset + length)
