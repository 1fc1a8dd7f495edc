"""The sandbox and the limits, tried only on files and folders that the tests make."""

import os
import re
import subprocess
import sys

import pytest

import gvm as api
from gvm.primitives import PRIMITIVES, entry, system
from support import COMMAND, ROOT, gvm


@pytest.fixture
def course(tmp_path, monkeypatch):
    for folder in ("data", "data2", "out"):
        (tmp_path / folder).mkdir()
    (tmp_path / "model.sml").write_text("val answer = 42")
    (tmp_path / "data/input.txt").write_text("given")
    (tmp_path / "data2/other.txt").write_text("other")
    (tmp_path / "out/link").symlink_to(tmp_path / "model.sml")
    (tmp_path / "out/dangling").symlink_to(tmp_path / "new")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def session(course):
    with api.Session(sandbox=True, allow_read="data", allow_write="out") as opened:
        yield opened


def test_a_new_primitive_is_refused_and_the_column_can_be_enforced():
    for effect in (entry.READS, entry.RAISES, entry.WRITES):
        assert entry.Entry("new", "string", "int", effect).sandbox == entry.REFUSED
    served = "".join(path.read_text() for path in (ROOT / "runtime/platform").glob("*.pyx"))
    calls = set(re.findall(r'named\(p, "(\w+)"\)', served))
    assert set(system.HARMLESS) <= calls
    for name, row in PRIMITIVES.items():
        checks_itself = (entry.OWN_DESCRIPTOR, entry.BY_NAME)
        assert name in calls or row.sandbox in (entry.ALLOWED, entry.REFUSED, *checks_itself), name


REFUSED = {
    'TextIO.openIn "model.sml"': "reading `model.sml`",
    'TextIO.openIn "data/../model.sml"': "reading `data/../model.sml`",
    'TextIO.openIn "data2/other.txt"': "reading `data2/other.txt`",
    'TextIO.openIn "out/link"': "reading `out/link`",
    'TextIO.openOut "out/link"': "writing `out/link`",
    'TextIO.openOut "out/dangling"': "writing `out/dangling`",
    'TextIO.openAppend "data/input.txt"': "writing `data/input.txt`",
    'OS.FileSys.remove "model.sml"': "changing `model.sml`",
    'OS.FileSys.rename {old = "model.sml", new = "out/m"}': "changing `model.sml`",
    'OS.FileSys.rmDir "out"': "changing `out`",
    'OS.FileSys.access ("model.sml", [])': "reading `model.sml`",
    'OS.FileSys.openDir "."': "reading `.`",
    'OS.FileSys.chDir "data"': "changing the current folder to `data`",
    'OS.Process.system "touch new"': "running the command `touch new`",
    'OS.Process.getEnv "HOME"': "reading the environment",
    'Posix.FileSys.symlink {old = "../model.sml", new = "out/m"}': "the system call `symlink`",
    "Posix.IO.pipe ()": "the system call `pipe`",
    "UnixSock.DGrm.socketPair ()": "the system call `socketpair`",
}


def test_a_refusal_is_named_cannot_be_handled_and_changes_nothing(session, course):
    before = sorted(course.rglob("*"))
    for expression, named in REFUSED.items():
        with pytest.raises(api.Denied) as caught:
            session.eval(f"ignore ({expression}) handle _ => ()")
        assert str(caught.value) == f"the sandbox refuses {named}"
    with pytest.raises(api.Denied, match=r"refuses `MLton\.Pointer`"):
        session.eval("fn p => MLton.Pointer.getInt8 (p, 0)")
    assert sorted(course.rglob("*")) == before
    assert (course / "model.sml").read_text() == "val answer = 42"
    assert session.eval("1 + 1") == 2


def test_allowed_folders_and_ordinary_programs_work(session, course, capsys):
    session.eval("""
        val text = TextIO.inputAll (TextIO.openIn "data/input.txt")
        val () = OS.FileSys.mkDir "out/sub"
        val file = TextIO.openOut "out/sub/a"
        val () = (TextIO.output (file, text); TextIO.closeOut file)
        val () = OS.FileSys.rename {old = "out/sub/a", new = "out/b"}
        val _ = (Date.fromTimeLocal (Time.now ()), Timer.checkCPUTimer (Timer.startCPUTimer ()))
        val () = OS.Process.sleep (Time.fromMilliseconds 1)
        val () = print (Int.toString (IntRedBlackSet.numItems (IntRedBlackSet.singleton 1)))
        val () = ignore (TextIO.openIn "data/absent") handle IO.Io _ => print " absent"
    """)
    assert (course / "out/b").read_text() == "given"
    assert capsys.readouterr().out == "1 absent"


def test_the_descriptors_of_the_host_are_out_of_reach(session, course):
    with open(course / "model.sml", "r+") as held:
        session.eval(f"val fd = Posix.FileSys.wordToFD 0w{held.fileno()}")
        for use in ("close fd", 'writeVec (fd, Word8VectorSlice.full (Byte.stringToBytes "x"))'):
            with pytest.raises(api.Denied, match="descriptor"):
                session.eval(f"Posix.IO.{use}")
        with pytest.raises(api.MLException, match="Bad file"):
            session.eval("Posix.IO.readVec (fd, 5)")
        assert held.read() == "val answer = 42"


def test_sources_and_unchecked_access_are_refused_by_the_compiler(session, course):
    (course / "data/p.mlb").write_text("../model.sml")
    (course / "data/p.cm").write_text("Group is ../model.sml")
    (course / "data/u.mlb").write_text("$(SML_LIB)/basis/unsafe.mlb u.sml")
    (course / "data/u.sml").write_text("val x = Unsafe.cast 1 + 1")
    (course / "data/t.cm").write_text("Group is made.sml : shell (source:u.sml touch ../new)")
    for text, named in {
        'use "model.sml";': "refuses loading `model.sml`",
        'use "out/link";': "refuses loading `out/link`",
        'use "data/p.mlb";': "refuses loading `model.sml`",
        'CM.make "data/p.cm";': "refuses loading `model.sml`",
        'CM.make "data/t.cm";': "--allow-tools",
        'use "data/u.mlb";': "refuses all members of `Unsafe`",
        "open Unsafe val x = cast 1 + 1": "refuses all members of `Unsafe`",
        'val f = _import "abs" : int -> int;': "refuses `_import`",
    }.items():
        with pytest.raises(api.StaticError, match=named):
            session.eval(text)
    assert not (course / "new").exists()
    assert session.load("model.sml").answer == 42


def test_a_session_limits_the_output_of_each_run_and_the_time_to_compile(capsys):
    with api.Session(sandbox=True, max_output=10) as session:
        with pytest.raises(api.LimitError, match="more than 10 bytes"):
            session.eval('while true do (print "abc" handle _ => ())')
        with pytest.raises(api.LimitError):
            session.eval('TextIO.output (TextIO.stdOut, "0123456789a")')
        session.eval('print "9876543210"')
        assert capsys.readouterr().out == "abcabcabca01234567899876543210"
        session.timeout = 0.01
        with pytest.raises(api.Timeout, match="compiler"):
            session.eval("val x = [(1, 2)]\n" * 20_000)
        session.timeout = None
        assert session.eval("1 + 1") == 2


def test_the_command_has_a_sandbox(course):
    (course / "a.sml").write_text('val () = print "in\\n" val () = OS.FileSys.remove "model.sml"')
    refusal = "error: the sandbox refuses changing `model.sml`\n"
    assert gvm("run", "--sandbox", "a.sml") == (1, "in\n", refusal)
    (course / "b.sml").write_text('use "model.sml"; val () = print (Int.toString answer)')
    assert gvm("run", "b.sml").out == "42"  # It is cached now.
    assert "refuses loading `model.sml`" in gvm("run", "--sandbox", "b.sml").err
    copy = """let val file = TextIO.openOut "out/copy" in
        TextIO.output (file, TextIO.inputAll (TextIO.openIn "data/input.txt")); hd [] end : unit"""
    result = gvm("run", "--sandbox", "--allow-read=data", "--allow-write=out", "-e", copy)
    assert result.status == 1 and "uncaught exception Empty" in result.err
    assert (course / "out/copy").read_text() == "given"
    assert gvm("run", "--sandbox", "--backend=c", "a.sml").status == 2


def test_the_kernel_refuses_too(course):
    script = """if True:
        import os
        from gvm.sandbox import kernel, policy
        layers = kernel.confine(policy.Sandbox(["data"], ["out"]))
        open("out/copy", "w").write(open("data/input.txt").read())
        tries = {"Landlock": ["open('model.sml')", "open('data/new', 'w')"]}
        tries["seccomp"] = ["os.fork()"]
        for layer in layers:
            for attempt in tries[layer]:
                try:
                    eval(attempt)
                    print(attempt)
                except PermissionError:
                    pass
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert (course / "out/copy").read_text() == "given"


@pytest.mark.parametrize(
    "expression",
    [
        "while true do (() handle _ => ())",
        "OS.Process.sleep (Time.fromSeconds 100) handle _ => ()",
        "TextIO.inputLine TextIO.stdIn handle _ => NONE",
        None,  # The compiler waits for a source.
    ],
)
def test_a_timeout_ends_the_command(course, expression):
    os.mkfifo("slow.sml")
    reading, writing = os.pipe()
    words = [*COMMAND, "run", "--timeout=1", *(["-e", expression] if expression else ["slow.sml"])]
    done = subprocess.run(words, stdin=reading, capture_output=True, text=True, timeout=60)
    os.close(reading)
    os.close(writing)
    assert (done.returncode, done.stderr) == (3, "error: timed out: the time is up (limit 1 s)\n")


def test_the_limit_on_output_counts_streams_and_files(course):
    flood = """let val file = TextIO.openOut "out/flood" in
        print "abc"; while true do (TextIO.output1 (file, #"x") handle _ => ()) end"""
    result = gvm("run", "--max-output=1K", "-e", flood)
    assert result == (3, "abc", "error: too much output (limit 1K)\n")
    assert (course / "out/flood").stat().st_size == 1021


def test_the_example_grader_gives_what_its_page_shows():
    page = (ROOT / "docs/grading.md").read_text()
    shown = re.search(r"\$ python grade.py submissions/\*.sml\n(.*?)```", page, re.DOTALL)[1]
    folder = ROOT / "examples/grading"
    files = sorted(f"submissions/{path.name}" for path in folder.glob("submissions/*.sml"))
    done = subprocess.run(
        [sys.executable, "grade.py", *files], cwd=folder, capture_output=True, timeout=120
    )
    assert (done.stdout.decode(), done.stderr) == (shown, b"")
