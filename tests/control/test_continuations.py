"""Continuations and threads. The programs for SMLofNJ.Cont print what SML/NJ prints for them."""

from pathlib import Path

import pytest

import gvm as api
from support import COLLECTORS, gvm, output_of, program, run_sml

FOLDER = Path(__file__).parent
NATIVE = ["--backend=c"]
HOSTS = {"--backend=js": ["node"], "--backend=lua": ["lua5.4", "lua5.3"]}
TARGETS = [
    *([f"--gc={name}", "--gc-stress"] for name in COLLECTORS),
    [*NATIVE, "--gc-stress"],
    *([option] for option in HOSTS),
]
REFERENCE = ["--backend=reference"]
CASES = [(name, target) for name in ("escapes", "reentry", "threads") for target in TARGETS]
CASES += [("escapes", REFERENCE), ("threads", REFERENCE)]
ON_BOTH = pytest.mark.parametrize("target", [[], NATIVE], ids=["vm", "c"])
OPEN = "open SMLofNJ.Cont;"


@pytest.mark.parametrize(("name", "target"), CASES, ids=lambda each: "".join(each))
def test_prints_expected_output(name, target):
    if target[0] in HOSTS:
        program(*HOSTS[target[0]])
    result = gvm("run", *target, str(FOLDER / f"{name}.sml"), env={"GVM_VERIFY_IR": "1"})
    assert result == (0, (FOLDER / f"{name}.out").read_text(), "")


def test_the_reference_interpreter_says_what_it_cannot_do():
    result = gvm("run", *REFERENCE, str(FOLDER / "reentry.sml"))
    assert result.status == 1
    assert "cannot enter a continuation twice" in result.err


@ON_BOTH
def test_captures_take_constant_time_and_tail_calls_constant_space(target):
    """Copying the whole stack for each capture would move a terabyte."""
    text = """
        fun deep 0 = 0 | deep n = callcc (fn k => throw k 1) + deep (n - 1) + callcc (fn _ => 1)
        fun loop 0 = 0 | loop n = callcc (fn _ => loop (n - 1))
        fun plain 0 = callcc (fn _ => 0) | plain n = 1 + plain (n - 1)
        val () = print (Int.toString (deep 300000 + loop 10000000 + plain 300000 + plain 300000))
    """
    assert output_of(OPEN + text, *target, "--max-heap=64M") == "1200000"


@ON_BOTH
def test_a_hundred_thousand_threads_fit_a_small_heap(target):
    text = """
        structure T = MLton.Thread
        val waiting = ref [] and total = ref 0
        fun work (n, main) () =
          (T.switch (fn t => (waiting := t :: !waiting; T.prepare (main, ())));
           total := !total + n;
           wake ())
        and wake () =
          case !waiting of
            t :: others => (waiting := others; T.switch (fn _ => T.prepare (t, ())))
          | [] => (print (Int.toString (!total)); OS.Process.exit OS.Process.success)
        fun spawn n = T.switch (fn main => T.prepare (T.new (work (n, main)), ()))
        val () = (app spawn (List.tabulate (100000, fn n => n)); wake ())
    """
    assert output_of(text, *target, "--max-heap=48M") == str(sum(range(100000)))


@ON_BOTH
def test_a_frame_may_be_wide(target):
    names = [f"x{index}" for index in range(100)]
    values = "".join(
        f"val {x} = (hidden (ref {i}), hidden {i}.5 / 0.5) " for i, x in enumerate(names)
    )
    total = " + ".join(f"!(#1 {x}) + round (#2 {x})" for x in names)
    text = f"""
        fun hidden x = Array.sub (Array.fromList [x], 0)
        fun wide () = let {values} in callcc (fn _ => Gc.collect ()); {total} end
        val () = print (Int.toString (wide ()))
    """
    assert output_of(OPEN + text, *target) == str(sum(3 * index + 1 for index in range(100)))


@ON_BOTH
def test_an_exception_that_leaves_a_thread_ends_the_program(target):
    text = """
        structure T = MLton.Thread
        val () = T.switch (fn _ => T.prepare (T.new (fn () => raise Div), ())) handle Div => ()
    """
    result = run_sml(text, *target)
    assert result.status == 1
    assert "uncaught exception Div" in result.err


def test_a_heap_report_names_captured_frames():
    text = "fun endless n = callcc (fn _ => 1) + endless (n + 1); endless 0"
    result = gvm("heap", "--max-heap=8M", "-", stdin=OPEN + text)
    assert "continuation at <stdin>:1" in result.out + result.err


def test_only_a_program_that_names_a_capture_gives_up_local_refs():
    def makes_a_ref(rest):
        text = "fun f g = let val n = ref 0.5 in while g () do n := !n * 2.0; !n end;"
        text += "Array.array (1, f);"
        listing = gvm("dump", "--stage=opt", "-", stdin=text + rest).out
        assert "real_mul" in listing
        return any("ref_new" in line and "0.5" in line for line in listing.splitlines())

    assert not makes_a_ref("SMLofNJ.exnHistory Div; MLton.Thread.atomicState ();")
    assert makes_a_ref("SMLofNJ.Cont.callcc (fn _ => 1);")


@pytest.fixture
def session():
    with api.Session(timeout=60, gc_stress=True) as opened:
        yield opened


def test_code_from_before_the_first_capture_may_be_entered_again(session):
    session.eval("""
        fun count f = let val n = ref 0 in f () : unit; n := !n + 1; !n end
        fun each _ [] = [] | each f (x :: rest) = f x :: each f rest
        val kept = ref (count, each : (int -> int) -> int list -> int list)
        val warm = (#1 (!kept) ignore, #2 (!kept) ~ [1])
    """)
    session.eval(OPEN + "val again = ref (fn () => ()) val seen : int list list ref = ref []")
    session.eval(
        "fun twice (a, b) = callcc (fn k => (again := (fn () => (again := ignore; throw k b)); a))"
    )
    assert session.eval("let val n = #1 (!kept) (fn () => twice ((), ())) in !again (); n end") == 2
    session.eval("(seen := #2 (!kept) (fn 2 => twice (2, 20) | x => x) [1, 2] :: !seen; !again ())")
    assert session.eval("!seen") == [[1, 20], [1, 2]]


def test_a_declaration_binds_the_values_of_its_last_entry(session):
    session.eval(OPEN + "val again : int cont list ref = ref [] val fs = ref [fn () => 0]")
    session.eval("""
        val x = callcc (fn k => (again := [k]; 1))
        fun get () = x
        fun unused () = x + 100
        val () = (fs := get :: !fs; if x < 3 then throw (hd (!again)) (x + 1) else ())
    """)
    assert session.eval("(x, get (), unused (), map (fn f => f ()) (!fs))") == (
        3,
        3,
        103,
        [3, 2, 1, 0],
    )


def test_a_finished_declaration_cannot_be_entered_again(session):
    session.eval(OPEN + "val again : int cont list ref = ref []")
    session.eval("val x = 1 + callcc (fn k => (again := [k]; 1))")
    with pytest.raises(api.MLException, match="finished declaration"):
        session.eval("val y : int = throw (hd (!again)) 5")
    assert session.eval("x") == 2


def test_a_generator_outlasts_the_calls_that_run_it_and_the_names_that_made_it(session):
    session.eval(OPEN + "val caller : int cont list ref = ref [] val paused = ref (fn () => ())")
    session.eval("""
        val step = Array.array (1, 7)
        fun from n =
          (callcc (fn k => (paused := throw k; throw (hd (!caller)) n));
           from (n + Array.sub (step, 0)) : unit)
        val () = paused := (fn () => from 0)
    """)
    session.eval("fun next () = callcc (fn k => (caller := [k]; !paused (); 0))")
    assert [session["next"]() for _ in range(2)] == [0, 7]
    session.eval("val step = () val from = ()")
    session._retention.release(thoroughly=True)
    assert [session.eval("next ()") for _ in range(2)] == [14, 21]


@ON_BOTH
def test_a_continuation_cannot_leave_a_callback(target):
    text = """
        type pointer = MLton.Pointer.t
        val sort = _import "qsort" : int array * int * int * (pointer * pointer -> int) -> unit;
        val () = callcc (fn k => sort (Array.fromList [2, 1], 2, 8, fn _ => throw k ()))
        val () = print "after"
    """
    result = run_sml(OPEN + text, *target)
    assert result.status == 1
    assert "call from C" in result.err
