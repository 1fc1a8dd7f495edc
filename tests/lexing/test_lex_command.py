"""`gvm lex`, and `--lexer=gpu` in the other commands."""

import json
import sys

import pytest

from support import ROOT, gvm, missing

TEXT = b'\xef\xbb\xbfval s = "\xc3\xa9\xff" (* c *)\r\nval t = "\\q" \xe2\x80\x9c'


def on_gpu(*words, **settings):
    result = gvm(*words, "--lexer=gpu", **settings)
    if "no GPU adapter" in result.err:
        missing("a Vulkan driver")
    return result


def test_shows_a_table():
    result = gvm("lex", "-", stdin="val\n 0w1")
    assert (result.status, result.err) == (0, "")
    lines = result.out.splitlines()
    assert lines[-2].split() == ["2", "2", "5", "3", "WORD", "`0w1`"]
    assert lines[-1] == "bytes: 8  tokens: 4  errors: 0  invalid UTF-8: 0"


def test_tokens_that_outgrow_memory_are_an_error():
    result = gvm("check", "-", stdin=b";" * (20 << 20), address_space=400 << 20)
    assert result.status == 3
    assert "out of memory" in result.err


def test_json_is_the_same_with_either_lexer():
    words = ("lex", "--json", "-", str(ROOT / "examples/calculator/calculator.mlb"), "-e", "")
    expected, found = gvm(*words, stdin=TEXT), on_gpu(*words, stdin=TEXT)
    adapter, _, diagnostics = found.err.partition("\n")
    assert adapter.startswith("adapter: ")
    assert (found.status, found.out, diagnostics) == expected
    assert expected.status == 1
    assert expected.err.startswith("<stdin>:2:10: error: unknown escape")
    first, *others = json.loads(expected.out)["files"]
    assert len(others) == 4
    assert "".join(token["text"] for token in first["tokens"]) == TEXT.decode(errors="replace")
    assert first["tokens"][-1]["codepoint"] == 0x201C
    assert (first["counters"]["error_count"], first["counters"]["invalid_utf8_count"]) == (2, 1)


def test_runs_a_program_that_uses_another_file(tmp_path):
    (tmp_path / "a.sml").write_text('use "b.sml";')
    (tmp_path / "b.sml").write_text("val x = 0x15")
    assert on_gpu("run", "a.sml", "-e", "2 * x", cwd=tmp_path) == (0, "42\n", "")


def test_diagnostics_are_the_same():
    words = ("check", "-", "absent.sml")
    assert on_gpu(*words, stdin=TEXT) == gvm(*words, stdin=TEXT)


def test_the_benchmark_reports_each_size(monkeypatch, capfd):
    from gvm.cli.lex_bench import bench
    from gvm.frontend.diagnostics import DeviceError
    from gvm.perf import lexers

    for name in ("SIZES", "SOFTWARE_SIZES"):
        monkeypatch.setattr(lexers, name, (40, 4000))
    try:
        bench([b"f x"], None, True)
    except DeviceError:
        missing("a Vulkan driver")
    sizes = json.loads(capfd.readouterr().out)["sizes"]
    assert [(row["tokens"], row["parser_tokens"]) for row in sizes] == [(40, 20), (4000, 2000)]
    bench([], None, False)
    assert capfd.readouterr().out.count("gpu, end to end") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Vulkan's drivers can be hidden")
def test_never_falls_back_without_an_adapter():
    assert gvm("run", "-e", "1").status == 0  # Now it is in the cache.
    hidden = dict.fromkeys(("VK_ICD_FILENAMES", "VK_DRIVER_FILES"), "/nonexistent")
    result = gvm("run", "-e", "1", "--lexer=gpu", env=hidden)
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith("error: --lexer=gpu: there is no GPU adapter")
    assert "mesa-vulkan-drivers" in result.err


@pytest.mark.parametrize("command", ["run", "check", "lex"])
def test_the_cpu_lexer_does_not_import_wgpu(command):
    result = gvm(command, "-e", "1", "--no-cache", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.status == 0
    assert "gvm.frontend.syntax.lexer" in result.err
    assert "wgpu" not in result.err
