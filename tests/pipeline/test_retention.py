"""A long session frees the code and the data that it can no longer reach, and nothing else."""

import contextlib
import gc
import itertools
import os
import random
import sys
import weakref

import pytest

import gvm
from gvm.backends.settings import Settings
from gvm.session import Session, retention

START = """
val r = ref (fn (x : int) => x) val q : (int -> int) list ref = ref []
val (a, b) = (ref 1, ref 2) fun f x = x + 1 fun g x = x + 2 fun h x y = x + y : int
structure S = struct val v = [3] fun m x = x + 4 end exception E of int -> int
functor F (val n : int) = struct val v = [n] fun m x = x + n end
"""
NUMBERS = [
    *("f x", "g x", "h x 1", "!a", "!b", "S.m x", "hd S.v", 'size ("n" ^ Int.toString x)'),
    *(
        "List.nth ([5, 6, 7], x mod 3)",
        "foldl op + 0 (map f [x, 1])",
        "((raise E g) handle E k => k x)",
    ),
]
DECLARATIONS = [
    *("fun f' x = {} val f = f'", "val g = fn x => {}", "val h = fn x => fn y => y + {}"),
    *("local fun i x = {} in val g = i end", "val f = g", "val g = h 3", "val b = a"),
    *("val a = let val x = 3 in ref ({}) end", "val () = r := (fn x => {})", "val () = r := f"),
    *("val () = q := (fn x => {}) :: S.m :: List.take (!q, length (!q) div 2)", "open S"),
    *("structure S = F (val n = !a)", "structure S = struct val v = [!b] fun m x = {} end"),
    *("exception E of int -> int", "val () = (r := (fn x => {}); raise Div)"),
    "functor F (val n : int) = struct val v = [n, g 1] fun m x = n + {} end",
    "val () = let fun deep n = 1 + deep n in r := (fn x => {}); ignore (deep 0) end",
]
OBSERVATIONS = ["!r 1", "map (fn k => k 2) (!q)", "f 3", "(g 4, h 5 6)", "(S.m 7, S.v, !a, !b)"]


@pytest.fixture
def eager_sweeps(monkeypatch):
    monkeypatch.setattr(retention, "_SWEEP_BYTES", -(1 << 40))


@pytest.mark.parametrize("seed", range(2))
def test_sweeps_change_no_result(seed, eager_sweeps):
    choose = random.Random(seed).choice
    with (
        Session(Settings(max_stack=1 << 16)) as swept,
        Session(Settings(backend="reference", max_stack=1 << 16)) as reference,
    ):
        assert swept.execute(START).kind == reference.execute(START).kind == "finished"
        for _ in range(80):
            text = choose(DECLARATIONS).format(f"({choose(NUMBERS)} + {choose(NUMBERS)}) mod 997")
            assert swept.execute(text).kind == reference.execute(text).kind, text
            text = choose(OBSERVATIONS)
            assert swept.evaluate(text).result == reference.evaluate(text).result is not None


def test_what_python_holds_outlives_its_name(eager_sweeps, tmp_path):
    (tmp_path / "a.sml").write_text(
        'val t = ref "old" fun get () = !t structure S = struct val u = t end'
    )
    session = gvm.Session()
    lib, structure = session.load(tmp_path / "a.sml"), session["S"]
    function = session.eval("fn x => if x then get () else raise Fail (get ())")
    with pytest.raises(gvm.MLException) as caught:
        session.eval("1 + hd []")
    for _ in range(3):
        session.eval("val t = 0 fun get () = 0 structure S = List")
    assert (lib.get(), structure.u.value, function(True)) == ("old", "old", "old")
    assert "1 + hd []" in str(caught.value)
    del lib, structure
    session.eval("val t = 1")
    with pytest.raises(gvm.MLException, match=r"raise Fail \(get \(\)\)"):
        function(False)


def test_a_callback_may_compile_under_code_that_only_a_frame_holds(eager_sweeps):
    session = gvm.Session()
    session.define("ask", "int -> int", lambda n: session.eval(f"{n} + 1"))
    session.eval(
        "val r = ref (fn () => 0) val () = r := (fn () => (r := (fn () => 0); ask 1 + ask 2))"
    )
    assert session.eval("!r ()") == 5


def test_the_basis_keeps_its_exceptions_through_a_sweep_after_a_limit(eager_sweeps):
    session = gvm.Session(max_stack="64K")
    session.eval("val saved = ref Div")
    with pytest.raises(gvm.LimitError):
        session.eval("fun deep n = 1 + deep n val _ = (saved := Option; deep 0)")
    assert session.eval("case !saved of Option => true | _ => false")


def test_ctrl_c_may_come_at_any_call(eager_sweeps):
    def interrupt(frame, event, argument):
        nonlocal calls_left
        if frame.f_code.co_filename.startswith(
            os.path.dirname(os.path.dirname(retention.__file__))
        ):
            calls_left -= 1
            if calls_left < 0:
                raise KeyboardInterrupt

    text = """val t = ref "old" fun get n = if n = 0 then !t else get (n - 1)"""
    session = gvm.Session()
    session.eval(f"{text} val r = ref get")
    for calls in itertools.count():
        calls_left, tracer = calls, sys.gettrace()
        with contextlib.suppress(KeyboardInterrupt):
            sys.settrace(interrupt)
            session.eval(f'val () = r := (fn n => get n ^ "!") {text}')
        sys.settrace(tracer)
        assert session.eval(f"(!t, get {calls})") == ("old", "old")
        session.eval(text)
        assert session.eval("!r 2").startswith("old")
        if calls_left >= 0:
            break
    assert calls > 10


def test_a_session_does_not_grow():
    def objects_after(count):
        for number in range(count):
            session.eval(f"fun f x = x + {number} val table = Array.array (10000, 0)")
            assert session.eval(f'f (size "{number:04}")') == number + 4
        gc.collect()
        return len(gc.get_objects())

    with gvm.Session(max_heap="8M") as session:
        before = objects_after(50)
        assert objects_after(600) - before < 20_000  # Each round makes more than 100.
        assert session.heap().live_bytes < 100_000


def test_a_datatype_keeps_its_classes_while_python_does(eager_sweeps):
    session = gvm.Session()
    session.eval("datatype kept = Leaf | Node of int val x = Leaf datatype lost = Lost")
    leaf, lost = session["Leaf"], weakref.ref(session["Lost"])
    session.eval("datatype lost = Lost")
    gc.collect()
    assert session["x"] is leaf and lost() is None


def test_an_expression_is_compiled_again_once_its_meaning_may_differ():
    session = gvm.Session()
    session.eval("val n = ref 0 fun a - b = Int.- (a, b)")
    assert [session.eval("(n := !n + 1; !n)") for _ in range(3)] == [1, 2, 3]
    assert (session.eval("8 - 4 - 2"), session["n"].value) == (2, 3)
    session.eval("infixr 6 -")
    assert session.eval("8 - 4 - 2") == 6
    session.define("n", "int", 9)
    assert session["n"] == 9
    session.eval("ref []").value = [1]
    session.eval("ref []").value = ["a"]
