"""The CPU lexer agrees with independent oracles, and the GPU lexer with the CPU's, bit for bit."""

import codecs
import itertools
import random

import pytest
from sly.lex import LexError

from gvm.compile.pipeline import FrontEnd
from gvm.frontend.diagnostics import DeviceError, StaticError
from gvm.frontend.lexing import cpu
from gvm.frontend.lexing.definition import WORDS
from gvm.frontend.lexing.device import CHUNK, Device
from gvm.frontend.lexing.gpu import GpuLexer, buffer_sizes
from gvm.frontend.lexing.records import COUNTER_FIELDS, TOKEN_FIELDS
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax import literals, tokens
from gvm.frontend.syntax.lexer import first_error
from gvm.perf.sly_lexer import SlyLexer
from gvm.program import Request
from support import ROOT, missing

PROJECT = [
    path.read_bytes()
    for folder in sorted(ROOT.iterdir())
    if folder.name != "build" and not folder.name.startswith(".")
    for path in sorted(folder.rglob("*"))
    if path.suffix in (".sml", ".sig", ".fun")
]
SAMPLES = [
    *(word.encode() for word in WORDS),
    *b"name_1' ''a ++> A.B.c A.+ A.structure structure.x A.= 1val.x structures . .. ....".split(),
    *b"12 ~12 ~0x1F 0w12 0wx1F 0wx 1.5e~10 1e~ 1.1.1.1 (*(**)*) (*)*) (*(*)*)*) *)".split(),
    *rb'"" "\"" "\^\" "\255\256" "\u00e9\u0100" "\q" #"a" #"\065" #"" #"ab" ##"c"'.split(),
    *(b'"a\\ \r\n \\b"', b'"\\ x"', b'"open\n', b'(* " \n *)', b"\r\n", b" \t\r\r\n", b"\0"),
    *("é€😀".encode(), '"é€😀"'.encode(), b"\xf0\x9f\x98", b"(*\xed\xa0\x80*)"),
]
FRAGMENTS = [
    *(bytes([byte]) for byte in b"()*\"\\^#~.01259ewxuAa_'+ \r\n\t\0\x7f\xff\x80!"),
    *(b"(*", b"*)", b'"', b'#"', b"\\u00", b"val", b"A.", b"\xef\xbb\xbf", b"#!", "é".encode()),
]
EDGES = b"\x22\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5\xff"
UTF8_CASES = [
    bytes([lead, second, *rest])
    for lead, second in itertools.product(EDGES, EDGES)
    for rest in (b"", b"\x80", b"\xbfa", b"\x80\xbf", b"\xbf\x80\x80", b"\xc2\x80")
]


def soups(count, longest):
    generator = random.Random(count)
    return [
        b"".join(generator.choices(FRAGMENTS, k=generator.randrange(longest))) for _ in range(count)
    ]


def rows(records, *fields):
    return list(zip(*map(records.column, fields or TOKEN_FIELDS), strict=True))


def open_device():
    try:
        return Device()
    except DeviceError as error:
        if "no GPU adapter" not in str(error):
            raise
        missing("a Vulkan driver")


@pytest.fixture(scope="module")
def device():
    return open_device()


def assert_same(lexer, texts):
    for text, found in zip(texts, lexer.lex_batch(texts), strict=True):
        expected = cpu.lex(text)
        same = (bytes(found.tokens), found.counters) == (bytes(expected.tokens), expected.counters)
        assert same, text[:200]


def test_gives_every_field():
    records = cpu.lex('val é\r\n(*\n*) #"ab"'.encode() + b"\xff")
    assert rows(records) == [
        (tokens.RESERVED["val"], 0, 3, 1, 1, 0, 0),
        (tokens.SPACE, 3, 1, 1, 4, 0, 0),
        (tokens.ILLEGAL, 4, 2, 1, 5, tokens.UNEXPECTED, ord("é")),
        (tokens.NEWLINE, 6, 2, 1, 7, 0, 0),
        (tokens.COMMENT, 8, 5, 2, 1, 0, 0),
        (tokens.SPACE, 13, 1, 3, 3, 0, 0),
        (tokens.CHAR, 14, 5, 3, 4, tokens.BAD_CHAR, 0),
        (tokens.ILLEGAL, 19, 1, 3, 9, tokens.UNEXPECTED | tokens.INVALID_UTF8, 0xFFFD),
    ]
    assert list(map(records.counter, COUNTER_FIELDS)) == [20, 8, 3, 1, 3, 10]


def test_splits_as_regular_expressions_do():
    numbers = [b" ".join(map(bytes, itertools.product(b"01e~.wxA+", repeat=3)))]
    numbers += map(bytes, itertools.product(b"01e~.wx", repeat=5))
    for text in [*PROJECT[::4], *SAMPLES, *numbers, *soups(5000, 10)]:
        if text.startswith((b"#!", codecs.BOM_UTF8)):
            continue
        found = rows(cpu.lex(text), "kind", "start", "length", "faults")
        try:
            expected = [(t.type, t.index, t.value) for t in SlyLexer().tokenize(text.decode("l1"))]
        except LexError:
            assert any(faults & (tokens.UNEXPECTED | tokens.UNCLOSED) for *_, faults in found)
            continue
        assert expected == [
            (tokens.ALL_NAMES[kind], start, text[start : start + length].decode("latin-1"))
            for kind, start, length, _ in found
            if kind not in (tokens.SPACE, tokens.NEWLINE, tokens.COMMENT)
        ]


def test_tokens_tile_the_text_and_know_their_lines():
    for text in soups(300, 80):
        position = 0
        for start, length, line, column in rows(cpu.lex(text), "start", "length", "line", "column"):
            assert (start, line) == (position, text.count(b"\n", 0, start) + 1)
            assert column == start - text.rfind(b"\n", 0, start)
            position += length
        assert position == len(text)


def test_faults_just_the_constants_that_have_no_value():
    bodies = [b"\\%03d" % n for n in range(1000)] + [b"\\u%04x" % n for n in range(0, 5000, 7)]
    bodies += [prefix + bytes([n]) for n in range(256) for prefix in (b"", b"\\", b"\\^", b"\\ ")]
    for body in bodies + soups(3000, 5):
        for opening, read in ((b'"', literals.string), (b'#"', literals.character)):
            source = Source("t", opening + body + b'"')
            records = cpu.lex(source.data)
            (length, faults), *_ = rows(records, "length", "faults")
            if length < len(source.data) or faults & tokens.UNCLOSED:
                continue
            try:
                read(source.data.decode("latin-1"), Span(source, 0, length))
            except StaticError as error:
                assert str(first_error(source, records)) == str(error)
            else:
                assert first_error(source, records) is None


def test_decodes_as_python_does():
    for text in UTF8_CASES:
        decoded = text.decode("utf-8", "replace")
        for form in (b"%s", b'"%s"', b"(*%s*)"):
            assert cpu.lex(form % text).counter("invalid_utf8_count") == decoded.count("\ufffd")
        if b'"' not in text:
            found = [chr(each) for each in cpu.lex(text).column("codepoint") if each]
            assert found == [each for each in decoded if each != "a"]


@pytest.mark.parametrize(
    "texts",
    [
        pytest.param(PROJECT, id="project"),
        pytest.param([], id="nothing"),
        pytest.param([b""], id="empty"),
        pytest.param([b"", b"(*", b"", b'"', b"*)", b"\xe2\x82", b"\xac", b"1", b".5"], id="ends"),
        pytest.param([random.Random(1).randbytes(100_000)], id="random bytes"),
        pytest.param(soups(1000, 100) + soups(5, 30_000), id="random fragments"),
        pytest.param(UTF8_CASES, id="utf-8"),
        pytest.param([b"(*" * 20_000 + b'*)"' * 20_001, b" " + b"*)" * 20_000], id="deep"),
        pytest.param([b"(*" * 40_000 + b"*)" * 40_001 + b"x"], id="closers"),
        pytest.param([b"1." * 30_000, b"\\" * 50_001, b'"' + b"\\" * 50_001 + b'"x'], id="parity"),
    ],
)
def test_the_device_agrees(device, texts):
    assert_same(GpuLexer(device), texts)


def straddling(sample, shift):
    """With the byte that ends each text, it fills whole chunks."""
    return (b" " * (CHUNK - shift) + sample).ljust(2 * CHUNK - 1)


def test_every_token_crosses_a_chunk_boundary_at_every_byte(device):
    texts = [straddling(sample, shift) for sample in SAMPLES for shift in range(len(sample) + 2)]
    assert_same(GpuLexer(device), texts)


def test_tokens_cross_pieces(device):
    texts = [straddling(each, shift) for each in SAMPLES[len(WORDS) :] for shift in (1, 2, 4)]
    assert_same(GpuLexer(device, CHUNK), texts + soups(20, 200))


def test_long_tokens_cross_pieces_past_the_binding_limit(device):
    """A binding has room for the tokens of 4 MiB."""
    lexer, size = GpuLexer(device), 1 << 20
    comment, string = b"(*" + b'"\n' * (size // 2) + b"*)", b'"' + b"(*" * (size // 2) + b'"'
    text = b";" * (size + 9) + comment + string + b"a" * size
    assert len(text) > lexer.piece_bytes
    assert list(cpu.lex(text).column("length")[-3:]) == [size + 4, size + 2, size]
    assert_same(lexer, [text])


@pytest.mark.parametrize(
    ("name", "content"), [("p.mlb", "a.sml b.sml"), ("p.cm", "Group structure B is a.sml b.sml")]
)
def test_a_project_is_one_batch(device, tmp_path, monkeypatch, name, content):
    (tmp_path / name).write_text(content)
    (tmp_path / "a.sml").write_text("structure A = struct val x = 1 end")
    (tmp_path / "b.sml").write_text("structure B = A")
    request = Request([str(tmp_path / name)], b"B.x")
    lexer = request.lexer = GpuLexer(device)
    batches, lex_batch = [], lexer.lex_batch
    monkeypatch.setattr(lexer, "lex_batch", lambda texts: batches.append(texts) or lex_batch(texts))
    monkeypatch.delattr(cpu, "lex")
    FrontEnd().check(request)
    assert list(map(len, batches)) == [3]


def test_the_shaders_run_within_the_default_limits_of_webgpu(device):
    assert device.handle.limits["max-storage-buffers-per-shader-stage"] == 8
    assert device.handle.limits["max-storage-buffer-binding-size"] == 128 << 20


def test_the_page_gives_the_memory_that_a_piece_takes():
    piece = 4 << 20
    each_byte = round(sum(buffer_sizes(piece, 1).values()) / piece)
    assert f"takes {each_byte} bytes of device memory" in (ROOT / "docs/gpu-lexer.md").read_text()


def test_a_lost_device_is_an_error():
    lexer = GpuLexer(open_device())
    lexer.device.handle.destroy()
    with pytest.raises(DeviceError, match="failed or was lost"):
        lexer.lex(b"val x = 1")
