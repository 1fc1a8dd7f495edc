"""`_import`, through the command line."""

import subprocess
from pathlib import Path

import pytest

from gvm import LimitError, Session, StaticError
from gvm.ffi import linking
from support import ROOT, TARGETS, gvm, program, run_sml

HERE = Path(__file__).parent
CHECKS = "scalars mixtures overflow strings arrays pointers qsort callbacks kept"


def build_library(source, path):
    subprocess.run([program("cc"), "-shared", "-fPIC", "-pthread", source, "-o", path], check=True)
    return str(path)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return build_library(HERE / "library.c", tmp_path_factory.mktemp("c") / "libtest.so")


@pytest.fixture(scope="module")
def session(library):
    return Session(link=library)


@pytest.mark.parametrize("options", TARGETS, ids=" ".join)
def test_every_kind_of_value_crosses(library, options):
    result = gvm("run", str(HERE / "imports.sml"), "--link", library, *options)
    expected = "".join(f"{name} ok\n" for name in CHECKS.split()) + "output in\norder\n"
    assert (result.status, result.out, result.err) == (0, expected, "")


@pytest.mark.parametrize(
    ("words", "output"),
    [
        ("libm.sml", "cbrt 27 = 3.0\nhypot (3, 4) = 5.0\n48 = 0.75 * 2^6\n"),
        ("qsort.sml", "3 9 25 42 100 1000\n100 1000 25 3 42 9\n"),
        ("crc32.sml --link z", "CBF43926\n"),  # The check value of CRC-32.
    ],
)
def test_examples(words, output):
    assert gvm("run", *words.split(), cwd=ROOT / "examples/ffi").out == output


def test_a_cached_program_links_afresh(tmp_path):
    (tmp_path / "p.sml").write_text(
        'print "ran ";\nval f = _import "answer" : unit -> int;\nprint (Int.toString (f ()))'
    )
    for number in (1, 2):
        (tmp_path / "a.c").write_text(f"int answer(void) {{ return {number}; }}")
        build_library(tmp_path / "a.c", tmp_path / "liba.so")
        assert gvm("run", "p.sml", "--link", "liba.so", cwd=tmp_path).out == f"ran {number}"
    for options, message in [((), "no C function `answer`"), (("--link=absent",), "`absent`")]:
        result = gvm("run", "p.sml", *options, cwd=tmp_path)
        assert (result.status, result.out) == (1, "")
        assert result.err.startswith("p.sml:2:9: error: ")
        assert message in result.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('_import "abs" : int list -> int;', "`int list` cannot pass to C"),
        ('_import "abs" : IntInf.int -> int;', "cannot pass to C"),
        ('_import "abs" : \'a -> int;', "cannot pass to C"),
        ('_import "abs" : int * unit -> int;', "`unit` cannot pass to C"),
        ('_import "abs" : int -> int -> int;', "cannot return from C"),
        ('_import "abs" : (int -> string) -> int;', "cannot return from a callback"),
        ('_import "abs" : (int array -> int) -> int;', "cannot pass to a callback"),
        ('_import "abs" : int;', "needs a function type"),
        ('_import "abs" quick : int -> int;', "unknown attribute `quick`"),
        ('_import "a b" : int -> int;', "not the name of a C function"),
        ('_import "abs" : int -> int', "expected `;`"),
        ("_import * : int -> int -> int;", "must start `MLton.Pointer.t ->`"),
        ('_import "abs" : ' + " * ".join(["int"] * 33) + " -> int;", "at most 32"),
    ],
)
def test_diagnostics(session, text, message):
    with pytest.raises(StaticError, match=r"<input \d+>:1:\d+: error") as caught:
        session.eval("val f = " + text)
    assert message in str(caught.value)


def test_import_is_no_reserved_word(session):
    assert session.eval("let fun f _import = import in f 1 2 end") == 2


def test_limits_and_threads_in_callbacks(session):
    session.eval('val call = _import "call" : (int -> int) * int -> int;')
    with pytest.raises(LimitError, match="stack"):
        session.eval("let fun f n = call (f, n) handle _ => 0 in f 1 end")
    elsewhere = '(_import "elsewhere" : (unit -> unit) -> unit;)'
    assert session.eval(f"({elsewhere} ignore; 0) handle Domain => 1") == 1
    assert session["call"](lambda n: n + 1, 5) == 7


def test_a_callback_may_end_the_program(library):
    call = 'val call = _import "call" : (int -> int) * int -> int;\n'
    result = run_sml(call + "fun f n = 1 div n;\n1 + call (f, 0)", "--link", library)
    assert result.status == 1
    assert "uncaught exception Div" in result.err
    assert "raised in `f`" in result.err
    result = run_sml(
        call + "call (fn _ => OS.Process.exit OS.Process.failure, 0)", "--link", library
    )
    assert (result.status, result.err) == (1, "")


def test_the_repl_links(library):
    text = 'val f = _import "negate8" : Int8.int -> Int8.int;\nf 3;\n'
    assert "val it = ~3" in gvm("repl", "--link", library, stdin=text).out


def test_a_cached_executable_follows_a_changed_link_to_a_library(tmp_path):
    (tmp_path / "p.sml").write_text('print (Int.toString ((_import "answer" : unit -> int;) ()))')
    for number in (1, 2):
        (tmp_path / "a.c").write_text(f"long answer(void) {{ return {number}; }}")
        name = f"liba.so.{number}"
        command = [program("cc"), "-shared", "-fPIC", f"-Wl,-soname,{name}", "a.c", "-o", name]
        subprocess.run(command, check=True, cwd=tmp_path, timeout=60)
        (tmp_path / "liba.so").unlink(missing_ok=True)
        (tmp_path / "liba.so").symlink_to(name)
        result = gvm("run", "p.sml", "--link=./liba.so", "--backend=c", cwd=tmp_path)
        assert result == (0, str(number), "")


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("libz.dylib", ["-L/opt/lib", "-lz"]),
        ("libz.1.dylib", ["-L/opt/lib", "-lz.1"]),
        ("/in/no/file/libz.dylib", ["-L/opt/lib", "-lz"]),
        ("/in/no/file/Accelerate.framework/Accelerate", ["-framework", "Accelerate"]),
    ],
)
def test_apples_linker_gets_short_names(file, words, monkeypatch):
    monkeypatch.setattr(linking, "_IS_MACOS", True)
    monkeypatch.setenv("DYLD_LIBRARY_PATH", "/opt/lib")
    assert linking.linker_words(file) == words
