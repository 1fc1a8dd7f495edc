import pytest

from gvm.frontend.source import BYTE_ORDER_MARK, Source, Sources


@pytest.mark.parametrize("mark", [b"", BYTE_ORDER_MARK])
@pytest.mark.parametrize("text", ["", "\n", "ab\r\n\n\tc", "é€x\n🂡 y\n", "a\nz é"])
def test_positions_count_lines_and_characters(mark, text):
    source = Source("t", mark + text.encode())
    for index in reversed(range(len(text) + 1)):
        lines = text[:index].split("\n")
        offset = len(mark + text[:index].encode())
        assert source.position(offset) == (len(lines), len(lines[-1]) + 1)


def test_a_byte_that_is_not_utf8_is_one_column():
    assert Source("t", "©é x".encode("latin-1")).position(3) == (1, 4)


def test_a_file_has_one_source_and_an_unknown_file_none():
    sources = Sources({"a.sml": b"x\ny"})
    assert sources.span_at("a.sml", 2).location() == "a.sml:2:1"
    assert sources.span_at("a.sml", 0).source is sources.span_at("a.sml", 2).source
    assert sources.span_at("b.sml", 0) is None
