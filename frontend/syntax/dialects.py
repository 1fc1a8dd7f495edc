"""The tokens of other dialects, which SML '97 would read as something else.

To SML '97, `funsig` is a name, `(*)` opens a comment, and `1_000` is three tokens. A valid SML '97
text must keep its meaning, so the other readings need evidence that the text is not one.
"""

from __future__ import annotations

import re

from gvm.frontend.lexing import cpu
from gvm.frontend.syntax import tokens
from gvm.frontend.syntax.tokens import Tokens

_LINE_COMMENT = rb"\(\*\)[^\r\n]*"
_DIGITS = rb"[0-9]+(?:_+[0-9]+)*"
_NUMBER = rb"""
    (?P<binary>0w?b)[01]+(?:_+[01]+)*(?![0-9])
  | (?P<hexadecimal>0w?x)[0-9a-fA-F]+(?:_+[0-9a-fA-F]+)*
  | (?P<word>0w)DIGITS
  | DIGITS(?:\.DIGITS)?(?:[eE]~?DIGITS)?
""".replace(b"DIGITS", _DIGITS)
_IN_CODE = re.compile(
    rb"""(?P<line>%b) | (?P<opener>\(\*) | (?P<number>%b)
       | [A-Za-z'][\w']* | "(?:[^"\\\n]|\\\s+\\|\\.)*" """
    % (_LINE_COMMENT, _NUMBER),
    re.VERBOSE,
)
_IN_COMMENT = re.compile(rb"(?P<line>%b)|(?P<opener>\(\*)|\*\)" % _LINE_COMMENT)
_SPACED_NAME = re.compile(
    rb"(?<![\w'])(?:[A-Z][\w']*\s*\.\s*)+(?:[A-Za-z][\w']*|[-!%&$#+/:<=>?@\\~`^|*]+)"
)
_IN_A_SPACED_NAME = (tokens.ID, tokens.LONG_ID, tokens.SPACE, tokens.NEWLINE, tokens.ILLEGAL)
_PARENTHESIS = tokens.RESERVED["("]
_AFTER_A_USE = [tokens.RESERVED[word] for word in ("fun", "and", "|", "op", "val", "rec")]
_SPECIFYING = ") val type eqtype datatype exception structure functor include"


def respell_successor(data: bytes) -> bytes:
    """Successor ML's comments and numbers as SML '97 writes them, at the same offsets."""
    text = bytearray(data)
    position = depth = 0
    while found := (_IN_COMMENT if depth else _IN_CODE).search(data, position):
        start, position = found.span()
        if found["line"]:
            text[start:position] = b" " * (position - start)
        elif found["opener"]:
            depth += 1
        elif depth:
            depth -= 1
        elif found["number"]:
            text[start:position] = _plain_number(found)
    return bytes(text)


def _plain_number(found: re.Match[bytes]) -> bytes:
    prefix = found["binary"] or found["hexadecimal"] or found["word"] or b""
    digits = found[0][len(prefix) :].replace(b"_", b"")
    if found["binary"]:
        prefix, digits = prefix[:-1] + b"x", b"%x" % int(digits, 2)
    return prefix + digits.rjust(len(found[0]) - len(prefix), b"0")


def close_up_qualified_names(data: bytes) -> bytes:
    """SML/NJ allows spaces around the dots of a name. Move them to its end, keeping all offsets."""
    records = cpu.lex(data)
    kinds = bytes(records.column("kind").tolist())
    starts, sizes = records.column("start"), records.column("length")
    text = bytearray(data)
    last = 0
    while (first := kinds.find(tokens.ILLEGAL, last)) >= 0:
        last = first
        while first and kinds[first - 1] in _IN_A_SPACED_NAME:
            first -= 1
        while last < len(kinds) and kinds[last] in _IN_A_SPACED_NAME:
            last += 1
        # A reserved word may end the name too, and is then reported as part of it.
        final = (
            last if last < len(kinds) and tokens.FUNSIG < kinds[last] < tokens.SPACE else last - 1
        )
        for name in _SPACED_NAME.finditer(data, starts[first], starts[final] + sizes[final]):
            text[name.start() : name.end()] = b"".join(name[0].split()).ljust(len(name[0]))
    return bytes(text)


def mark_funsigs(text: Tokens) -> None:
    """Reserve the word `funsig`, unless the text ever uses it other than to declare one."""
    uses = [index for index, word in enumerate(text.texts) if word == "funsig"]
    if all(_declares_funsig(text, index) for index in uses):
        for index in uses:
            text.kinds[index] = tokens.FUNSIG


def _declares_funsig(text: Tokens, index: int) -> bool:
    """Is it followed by `NAME (X :` or `NAME (specification`, and later by `) =`?"""
    if text.kinds[index + 1 : index + 3] != bytes([tokens.ID, _PARENTHESIS]):
        return False
    if index and text.kinds[index - 1] in _AFTER_A_USE:
        return False
    if text.texts[index + 3] not in _SPECIFYING.split() and text.texts[index + 4 : index + 5] != [
        ":"
    ]:
        return False
    position, depth = index + 2, 0
    while text.texts[position] == "(" or (depth and position + 1 < len(text.texts)):
        depth += {"(": 1, ")": -1}.get(text.texts[position], 0)
        position += 1
    return text.texts[position] == "="
