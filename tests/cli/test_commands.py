"""The subcommands and their options."""

import os
import pty
import subprocess

import pytest

import gvm as package
from gvm.backends.settings import format_size, parse_size
from gvm.cli.options import OPTIONS
from support import COMMAND, ROOT, gvm, output_of, run_sml

BACKENDS = ["--backend=vm", "--backend=reference"]
FUNCTOR = """
functor Twice (X : sig val step : int end) = struct val total = X.step * 2 end
structure Six = Twice (val step = 3)
val () = print (Int.toString Six.total)
"""


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ("1 + 1", "2\n"),
        ('(~1.5, "a\\n", SOME true)', '(~1.5, "a\\n", SOME true)\n'),
        ("fun double x = 2 * x; map double [1, 2];", "[2, 4]\n"),
        ('val () = print "no value"', "no value"),
        ('print "first\\n"', "first\n()\n"),
        ("structure PolyML = struct end; 3", "3\n"),
    ],
)
def test_expression_prints_its_value(backend, expression, shown):
    assert gvm("run", backend, "-e", expression) == (0, shown, "")


def test_files_run_in_order_and_the_expression_last(tmp_path):
    (tmp_path / "a.sig").write_text("signature A = sig val n : int end infix 6 ++")
    (tmp_path / "b.fun").write_text("functor B (X : A) = struct fun a ++ b = a + b + X.n end")
    text = 'structure C = B (val n = 100) open C val () = print "C\\n"'
    result = gvm("run", "a.sig", "b.fun", "-", "-e", "1 ++ 2", stdin=text, cwd=tmp_path)
    assert result == (0, "C\n103\n", "")


@pytest.mark.parametrize("backend", BACKENDS)
def test_arguments_reach_the_program_as_bytes(backend, tmp_path):
    (tmp_path / "é a.sml").write_text(
        'val () = print (String.concatWith "|" (CommandLine.name () :: CommandLine.arguments ()))'
    )
    result = gvm("run", backend, "é a.sml", "--", "--help", "", "--", "\udcff", cwd=tmp_path)
    assert result == (0, "é a.sml|--help||--|\udcff", "")


def test_program_reads_standard_input(tmp_path):
    (tmp_path / "cat.sml").write_text("val () = print (TextIO.inputAll TextIO.stdIn)")
    assert gvm("run", "cat.sml", stdin="a\r\nb", cwd=tmp_path) == (0, "a\r\nb", "")


def test_a_file_that_can_be_read_only_once_runs():
    for word in ("one", "two"):
        assert gvm("run", "/dev/stdin", stdin=f'val () = print "{word}"') == (0, word, "")


def test_empty_program_does_nothing():
    assert run_sml("") == (0, "", "")


def test_byte_order_mark_and_crlf_are_ordinary():
    assert output_of('\ufeff(* é *)\r\nval () = print "é"\r\n') == "é"


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("ending", "status", "out"),
    [
        ("()", 0, "main21"),
        ("OS.Process.exit OS.Process.failure", 1, "main21"),
        ("OS.Process.terminate OS.Process.success", 0, "main"),
        ("raise Div", 1, "main21"),
    ],
)
def test_exit_actions_run_once_last_first(backend, ending, status, out):
    program = f"""
        val () = OS.Process.atExit (fn () => print "1")
        val () = OS.Process.atExit (fn () => (print "2"; raise Match))
        val () = print "main"
        val () = {ending}
    """
    result = run_sml(program, backend)
    assert result[:2] == (status, out)
    assert ("uncaught exception Div" in result.err) == (ending == "raise Div")


def test_check_runs_nothing_and_warns():
    result = gvm("check", "-", stdin='val () = print "ran"\nfun f 1 = 2')
    assert result[:2] == (0, "")
    assert result.err.startswith("<stdin>:2:5: warning: ")


def test_check_refuses_a_type_error():
    result = gvm("check", "-e", '1 + "a"')
    assert result[:2] == (1, "")
    assert result.err.startswith("<expression>:1:")


@pytest.mark.parametrize(
    ("stage", "expected"),
    [
        ("ast", "FunctorAbstraction"),
        ("types", "val total : int"),
        ("ir", "Twice"),
        ("opt", "6"),
        ("bytecode", "6"),
    ],
)
def test_dump_shows_each_stage(stage, expected):
    result = gvm("dump", "-", f"--stage={stage}", stdin=FUNCTOR)
    assert (result.status, result.err) == (0, "")
    assert expected in result.out


def test_version():
    assert gvm("--version") == (0, f"gvm {package.__version__}\n", "")


def test_help_and_manual_list_every_option():
    result = gvm("--help")
    manual = (ROOT / "docs/command-line.md").read_text()
    assert (result.status, result.err) == (0, "")
    for option in OPTIONS:
        assert f"  {option} " in result.out
        assert f"`{option}" in manual
    assert gvm("run", "-h").out.startswith("Usage: gvm run ")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("walk", "unknown command 'walk'"),
        ("run", "run needs a file"),
        ("run - -", "only once"),
        ("run -e", "-e needs a value"),
        ("run -e 1 --gc-stres", "did you mean --gc-stress?"),
        ("run -e 1 --gc-stress=yes", "takes no value"),
        ("run -e 1 --gc=none", "no collector is called 'none'"),
        ("run -e 1 --backend=z80", "unknown back end"),
        ("run -e 1 --lexer=abacus", "unknown lexer"),
        ("run -e 1 --max-heap=lots", "not a size"),
        ("run -e 1 --max-heap=-1M", "not a size"),
        ("run -e 1 --max-stack=0", "is not from 1K to 1T"),
        ("run -e 1 --max-stack=99999999999999999999999G", "is not from 1K to 1T"),
        ("run -e 1 --path-var=NAME", "needs NAME=DIR"),
        ("run -e 1 --stage=ir", "only for dump"),
        ("dump -e 1", "dump needs --stage"),
        ("dump -e 1 --stage=last", "unknown stage"),
    ],
)
def test_wrong_usage_has_status_2(words, message):
    result = gvm(*words.split())
    assert result[:2] == (2, "")
    assert result.err.startswith("error: ")
    assert message in result.err


@pytest.mark.parametrize(("text", "size"), [("850K", 870400), ("64M", 2**26), ("2G", 2**31)])
def test_sizes_are_binary(text, size):
    assert parse_size(text) == parse_size(text.lower()) == parse_size(str(size)) == size
    assert format_size(size) == text


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_colour_follows_the_terminal_and_leaves_source_text_alone(no_colour, coloured):
    reader, writer = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_colour}
    subprocess.run([*COMMAND, "check", "-e", "[bold]"], stderr=writer, env=environment, check=False)
    shown = os.read(reader, 10_000)
    os.close(reader)
    os.close(writer)
    assert (b"\x1b[" in shown) == coloured
    assert b" [bold]" in shown
