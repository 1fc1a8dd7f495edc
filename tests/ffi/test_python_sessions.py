"""Sessions as a Python program meets them: errors, limits, output, threads and IPython."""

import io
import re
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest
from rich.console import Console

import gvm
from support import ROOT


def python(script):
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, timeout=120
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_importing_gvm_imports_no_api():
    assert python("import gvm, sys; print([m for m in sys.modules if 'ffi' in m])") == "[]\n"
    declared = Path(gvm.__file__).with_name("api").joinpath("__init__.py").read_text()
    assert sorted(gvm.__all__) == sorted(re.findall(r'"(\w+)",', declared))
    assert all(hasattr(gvm, name) for name in gvm.__all__)


def test_the_tour():
    assert python("import runpy; runpy.run_path('examples/python/tour.py')").splitlines() == [
        "<ML value of type string Queue.t> ['one', 'two', 'three']",
        "TypeError: expected string, but got int",
        "ML raised Empty",
        "Node(Node(Leaf, 1, Leaf), 2, Node(Leaf, 3, Leaf)) and a height of 7",
        "['A', 'B']",
        "Timeout: ML code ran for more than 0.2 seconds",
        "42",
    ]


def test_load(tmp_path):
    (tmp_path / "a.sml").write_bytes(
        '\ufeffstructure A = struct val x\' = "é" end\r\nval hidden = 1'.encode()
    )
    (tmp_path / "b.sml").write_text("structure B = struct structure In = A fun op ++ n = n + 1 end")
    (tmp_path / "all.mlb").write_text("local $(SML_LIB)/basis/basis.mlb a.sml in b.sml end")
    lib = gvm.load(tmp_path / "all.mlb", gc="mark-sweep")
    assert (dir(lib), lib.B.In["x'"], lib.B["++"](1)) == (["B"], "é", 2)
    assert not hasattr(lib, "hidden")
    with pytest.raises(gvm.StaticError, match=r"absent\.sml"):
        gvm.load(tmp_path / "absent.sml")


def test_each_failure_has_its_class_and_leaves_the_session_usable():
    session = gvm.Session(max_heap="4M", max_stack="1M", timeout=0.2)
    session.eval("val kept = ref [1] fun deep n = 1 + deep n fun grow l = grow (1 :: l)")
    for body, error, message in [
        ("1 + true", gvm.StaticError, r"<input \d+>:1:\d+"),
        ('raise Fail "no"', gvm.MLException, r"Fail\('no'\)"),
        ("deep 0 handle _ => 0", gvm.LimitError, "stack is full"),
        ("grow [] handle _ => 0", gvm.LimitError, "heap is full"),
        ("let fun spin () = spin () in spin () handle _ => 0 end", gvm.Timeout, "0.2 seconds"),
        ("(OS.Process.sleep (Time.fromSeconds 100); 0)", gvm.Timeout, "0.2 seconds"),
        ("OS.Process.exit OS.Process.failure", gvm.Exit, "status 1"),
    ]:
        for form in ("({}) : int", "val lost : int = {}"):
            with pytest.raises(error, match=message) as caught:
                session.eval(form.format(body))
            assert isinstance(caught.value, gvm.Error)
            assert session.eval("map Int.toString (!kept)") == ["1"]
    with pytest.raises(gvm.LimitError):
        session["length"](list(range(1_000_000)))
    with pytest.raises(KeyError):
        session["lost"]
    with pytest.warns(gvm.StaticWarning, match="NONE"):
        session.eval("fn SOME x => x")


@pytest.mark.parametrize(
    "body",
    [
        "spin n",
        "1 + spin n",
        "(1 div (n - 1) handle Div => spin n)",
        "!later n",
        "(while true do (); 0)",
    ],
)
def test_a_function_that_was_brief_so_far_can_time_out(body):
    session = gvm.Session(timeout=0.05)
    session.eval("fun spin (n : int) : int = spin n val later = ref spin")
    function = session.eval(f"fn n => if n = 0 then 0 else {body}")
    assert [function(0) for _ in range(100)] == [0] * 100
    with pytest.raises(gvm.Timeout):
        function(1)


def test_python_cannot_swallow_a_timeout_for_ml():
    def swallow(spin):
        try:
            spin()
        except gvm.Timeout:
            pass

    session = gvm.Session(timeout=0.05)
    session.define("swallow", "(unit -> unit) -> unit", swallow)
    with pytest.raises(gvm.Timeout):
        session.eval("let fun spin () = spin () in swallow spin; 1 end")
    assert session.eval("2") == 2


def test_endless_recursion_through_python_is_an_error():
    session = gvm.Session()
    bounce = session.eval("fn f => 1 + f ()")

    def again():
        return bounce(again)

    with pytest.raises((RecursionError, gvm.LimitError)):
        again()
    assert bounce(lambda: 1) == 2


@pytest.mark.parametrize(
    "options", [{"gc": "nonesuch"}, {"max_heap": "lots"}, {"max_heap": -1}, {"timeout": 0}]
)
def test_wrong_options(options):
    with pytest.raises(ValueError):
        gvm.Session(**options)


def test_output_goes_to_python_in_order(capsys, tmp_path):
    session = gvm.Session()
    session.define("say", "string -> unit", print)
    session.eval(r"""
        TextIO.output (TextIO.stdOut, "caf\195"); TextIO.flushOut TextIO.stdOut;
        (TextIO.output (TextIO.stdOut, "\169 "); say "b"; TextIO.output (TextIO.stdOut, "c"));
        TextIO.output (TextIO.stdErr, "d");
        List.app (fn _ => print ".") (List.tabulate (500, fn i => i))""")
    assert capsys.readouterr() == ("café b\nc" + "." * 500, "d")
    session.eval('fn path => TextIO.output (TextIO.openOut path, "e")')(str(tmp_path / "out"))
    assert (tmp_path / "out").read_text() == "e"


def test_a_failing_stream_ends_the_run(monkeypatch):
    session, closed = gvm.Session(), io.StringIO()
    closed.close()
    monkeypatch.setattr(sys, "stdout", closed)
    with pytest.raises(ValueError, match="closed file"):
        session.eval('(print "a" handle _ => (); 1)')
    assert session.eval("2") == 2


def test_rounding_mode_is_the_sessions_own():
    session = gvm.Session()
    third = session.eval("IEEEReal.setRoundingMode IEEEReal.TO_POSINF; fn x => x / 3.0")
    one = float("1")
    assert third(one) > one / 3 == session.eval("fn f => f () : real")(lambda: one / 3)


def test_a_run_releases_the_gil_and_threads_take_turns():
    session, started = gvm.Session(), threading.Event()
    spin = session.eval("fn start => (start (); while true do ())")
    ended = []

    def run():
        try:
            spin(started.set)
        except KeyboardInterrupt:
            ended.append(True)

    thread = threading.Thread(target=run)
    thread.start()
    assert started.wait(30)
    assert gvm.Session().eval("1") == 1
    session.interrupt()
    thread.join()
    assert ended

    count = session.eval("val n = ref [] : int list ref; fn () => (n := 0 :: !n; ref 0)")
    threads = [threading.Thread(target=lambda: [count() for _ in range(2000)]) for _ in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert session.eval("length (!n)") == 6000


def test_control_c_stops_a_run():
    assert python("""if True:
        import gvm, os, signal, threading
        session = gvm.Session()
        spin = session.eval("fn start => (start (); while true do ())")
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            spin(threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start)
        except KeyboardInterrupt:
            print(session.eval("1 + 1"))
    """) == "2\n"  # fmt: skip


def test_closing():
    with gvm.Session() as session:
        function, value = session.eval("datatype t = T of int; (fn x => x + 1, T 1)")
        with pytest.raises(RuntimeError, match="while it is running"):
            session.eval("fn f => f () : unit")(session.close)
    for use in (lambda: function(1), lambda: value.value, session.heap, lambda: session.eval("1")):
        with pytest.raises(gvm.ClosedError):
            use()
    assert repr(value) == "<t of a closed session>"
    session.close()


def test_closing_frees_the_heap():
    before, sessions = psutil.Process().memory_info().rss, []
    for _ in range(10):
        with gvm.Session() as session:
            sessions.append((session, session.eval("Array.array (4000000, 1)")))
    assert psutil.Process().memory_info().rss - before < 32_000_000


def test_heap_statistics_render():
    console = Console(file=io.StringIO(), width=80)
    console.print(gvm.Session(gc="cheney", max_heap="64M").heap())
    assert all(text in console.file.getvalue() for text in ("cheney", "67,108,864 bytes"))


def test_ipython_magic(tmp_path):
    output = python(f"""if True:
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell.instance(ipython_dir={str(tmp_path)!r}, colors="nocolor")
        shell.run_cell("%load_ext gvm")
        shell.run_cell('%%sml\\nfun double x = 2 * x val p = (SOME 1, [~2]); print "hi\\\\n"')
        shell.run_cell("x = 5; sml_session.define('n', 'int', 21)")
        print(shell.run_cell("%%sml\\nnonesuch").success)
        shell.run_cell("answer = %sml let val x = double n in {{x = x}} end")
        print(shell.user_ns["answer"])
    """)
    assert output.startswith(
        "hi\nval double = fn : int -> int\nval p = (SOME 1, [~2]) : int option * int list\n"
        "StaticError: <input 3>:1:1: error: unbound"
    )
    assert output.endswith("False\n{'x': 42}\n")


def test_the_harness_runs():
    words = "['', '--count=20000', '--sessions=10', '--evals=10']"
    output = python(f"import sys, gvm.perf.foreign as f; sys.argv = {words}; f.main()")
    assert "RSS after 10, MB" in output
    assert output.count(" / ") == 10
