"""Finds the comment that documents a declaration: the one just above it, or else after it."""

from __future__ import annotations

import re
import textwrap

from gvm.frontend.source import Span

_LONGEST = 4000
# What may stand between the start of a declaration and the name that it declares.
_LEAD = re.compile(
    rb"""(?:\b(?:val|fun|and|type|eqtype|datatype|withtype|abstype|exception|structure|signature
               |functor|funsig)\b (?:\s+rec\b)? \s* (?:'[\w']+|\([\w',\s]+\))? | [|=]) \s* \Z""",
    re.VERBOSE,
)
_BRACKET = re.compile(rb"\(\*|\*\)")
_TRAILING = re.compile(rb"\(\*(.*)\*\)\s*\Z")


def doc_comment(name: Span) -> str:
    """`name` starts at the declared name. Only a declaration that starts its line has a comment."""
    source = name.source
    before = source.data[max(0, name.start - _LONGEST) : name.start]
    lead = _LEAD.search(before[-80:].rstrip().removesuffix(b" op"))
    if lead is None:
        return ""
    before = before.rstrip().removesuffix(b" op")[: -len(lead[0])]
    text = before.rstrip()
    gap = before[len(text) :]
    if text.endswith(b"*)") and gap.count(b"\n") <= 1 and (comment := _last_comment(text)):
        return _cleaned(comment)
    trailing = _TRAILING.search(source.data[name.start : source.line_end(name.start)][:_LONGEST])
    return _cleaned(trailing[1]) if trailing and (b"\n" in gap or not text) else ""


def _last_comment(text: bytes) -> bytes:
    """Its inside, unless it follows code on its line: then it belongs to that code."""
    depth = 0
    for bracket in reversed(list(_BRACKET.finditer(text))):
        depth += 1 if bracket[0] == b"*)" else -1
        if depth == 0:
            is_alone = not text[: bracket.start()].rpartition(b"\n")[2].strip(b" \t\xef\xbb\xbf")
            return text[bracket.end() : -2] if is_alone else b""
    return b""


def _cleaned(comment: bytes) -> str:
    lines = comment.decode("utf-8", "replace").strip("*! \t").splitlines()
    first, *rest = [line.rstrip() for line in lines] or [""]
    if all(line.lstrip().startswith("*") or not line.strip() for line in rest):
        rest = [line.lstrip()[1:] for line in rest]
    return "\n".join([first, textwrap.dedent("\n".join(rest))]).strip()
