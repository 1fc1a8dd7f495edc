import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gvm.frontend.diagnostics import StaticError
from gvm.frontend.source import Source
from gvm.frontend.syntax import tokens
from gvm.frontend.syntax.lexer import tokenize
from gvm.frontend.syntax.parser import parse_expression


def split(data, privileged=False):
    return " ".join(tokenize(Source("t", data), privileged).texts[:-1])


def value(data):
    return parse_expression(Source("t", data), {}).value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (b"a'b_1 ++= 'a ''b", "a'b_1 ++= 'a ''b"),
        (b"A.B.c A.+ A.*)", "A.B.c A.+ A.* )"),
        (b"x-~1 x- ~1", "x -~ 1 x - ~1"),
        (b"0x 0xg 0w 0wx 0wxF ~0w1 0X1", "0 x 0 xg 0 w 0 wx 0wxF ~0 w1 0 X1"),
        (b"1e 1e~ 1e~2 1.5e3x", "1 e 1 e ~ 1e~2 1.5e3 x"),
        (b"{a,...} _x", "{ a , ... } _ x"),
        (b'#"a" #a #[', '#"a" # a # ['),
        (b'a (* (* " *) *) b (**) c (*)*) d (* (*) *) *) e', "a b c d e"),
        (b"(op *) *)", "( op * ) * )"),
        (b'"\\^\\" "\\\\" "\\"" x', '"\\^\\" "\\\\" "\\"" x'),
        (b"\xef\xbb\xbfa\r\nb\x0c\x0bc", "a b c"),
        (b"#!/usr/bin/env -S gvm run\nx", "x"),
        (b"_primitive", "_ primitive"),
        (b"", ""),
    ],
)
def test_takes_the_longest_token(text, expected):
    assert split(text) == expected


def test_only_privileged_source_has_the_extra_words():
    assert split(b"_primitive _overload _other", True) == "_primitive _overload _ other"


def test_gives_kinds_and_byte_offsets():
    found = tokenize(Source("t", 'val "é" 0w1 1.0'.encode()))
    assert [tokens.NAMES[kind] for kind in found.kinds[:-1]] == ["val", "STRING", "WORD", "REAL"]
    assert (found.starts[:-1], found.ends[:-1]) == ([0, 4, 9, 13], [3, 8, 12, 16])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (b"~0x1f", -31),
        (b"007", 7),
        (b"0wx0A", 10),
        (b"0w010", 10),
        (b"~1.5E~1", -0.15),
        (b"1e999", float("inf")),
        (b'#"\\^A"', 1),
        (b'"a\\\r\n  \\b\\u0041\\255\t"', b"abA\xff\t"),
        ('"é"'.encode(), "é".encode()),
    ],
)
def test_values_of_constants(text, expected):
    assert value(text) == expected


def test_an_integer_may_have_any_number_of_digits():
    assert value(b"1" + b"0" * 19_999 + b"7") - 10**20_000 == 7


@given(st.binary(max_size=20))
@settings(derandomize=True, max_examples=50)
def test_decimal_escapes_denote_any_bytes(data):
    assert value(b'"' + b"".join(b"\\%03d" % byte for byte in data) + b'"') == data


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        (b"1 (* a (* b *)", "1:3", "comment is never closed"),
        (b'\n "ab\n"', "2:2", "not closed on its line"),
        (b'"ab\\', "1:1", "never closed"),
        (b'"a\\q"', "1:3", "unknown escape `\\q`"),
        (b'"\\256"', "1:2", "out of range"),
        (b'"\\u0100"', "1:2", "out of range"),
        (b'"\\u12"', "1:2", "four hexadecimal digits"),
        (b'"\\12"', "1:2", "three digits"),
        (b'"\\^a"', "1:2", "`@` to `_`"),
        (b'"\\ x"', "1:2", "gap"),
        (b'"a\x01"', "1:3", "\\001"),
        (b'#"ab"', "1:1", "exactly one character"),
        ('#"é"'.encode(), "1:1", "a char is one byte"),
        ('"é" é'.encode(), "1:5", "unexpected character `é`"),
        ("“a”".encode(), "1:1", "plain quotes"),
        ("val".encode("utf-16"), "1:1", "UTF-16"),
        (b"a\0", "1:2", "unexpected character `\\x00`"),
        (b"1.", "1:2", "digits on both sides"),
        (b"A.val", "1:1", "reserved word `val`"),
    ],
)
def test_reports_lexical_errors(text, place, message):
    with pytest.raises(StaticError) as failure:
        value(text)
    assert str(failure.value).startswith(f"t:{place}: error: ")
    assert message in str(failure.value)
