"""Signals, pre-emption, weak references and finalisers."""

import signal
import subprocess

import pytest

import gvm as api
from support import COLLECTORS, COMMAND, gvm, output_of, run_sml

NATIVE = ["--backend=c"]
ON_BOTH = pytest.mark.parametrize("target", [[], NATIVE], ids=["vm", "c"])
ON_ALL = pytest.mark.parametrize(
    "target", [[], NATIVE, ["--backend=reference"]], ids=["vm", "c", "reference"]
)
PRELUDE = """
structure S = MLton.Signal and T = MLton.Thread
open Posix.Signal
fun send signal = Posix.Process.kill (Posix.Process.K_PROC (Posix.ProcEnv.getpid ()), signal)
fun saying text = S.Handler.simple (fn () => print text)
fun every milliseconds =
  let val time = Time.fromMilliseconds milliseconds
  in MLton.Itimer.set (MLton.Itimer.Real, {interval = time, value = time})
  end;
"""


@ON_ALL
def test_handlers_wait_for_masks_and_critical_sections(target):
    text = """
        S.setHandler (usr1, saying "1"); S.setHandler (usr2, S.Handler.ignore);
        send usr1; send usr2;
        S.Mask.block (S.Mask.some [usr1]); send usr1; print "b";
        print (Bool.toString (S.Mask.isMember (S.Mask.getBlocked (), usr1)));
        S.Mask.unblock S.Mask.all;
        S.Mask.block (S.Mask.some [usr1]); send usr1; print "s"; S.suspend S.Mask.none;
        print (Bool.toString (S.Mask.isMember (S.Mask.getBlocked (), usr1)));
        S.setHandler (term, saying "t");
        T.atomically (fn () => (send term; print "a")); send usr2;
        print (Bool.toString (S.Handler.isIgnore (S.getHandler usr2)
                              andalso S.Handler.isDefault (S.getHandler quit)
                              andalso S.Mask.isMember (S.handled (), term)));
    """
    assert output_of(PRELUDE + text, *target) == "1btrue1s1trueattrue"


@ON_BOTH
def test_the_signals_of_smlnj(target):
    text = """
        open Signals;
        fun note (signal, count, k) = (print (toString signal ^ Int.toString count ^ " "); k);
        setHandler (UnixSignals.sigUSR1, HANDLER note); send usr1;
        maskSignals MASKALL; maskSignals (MASK [UnixSignals.sigUSR1]); send usr1; send usr1;
        unmaskSignals MASKALL; print "masked "; unmaskSignals (MASK [UnixSignals.sigUSR1]);
        SMLofNJ.Cont.callcc (fn k =>
          (setHandler (sigTERM, HANDLER (fn _ => k)); send term; print "!"));
        case setHandler (sigTERM, DEFAULT) of HANDLER _ => print "done" | _ => ();
    """
    assert output_of(PRELUDE + text, *target) == "USR11 masked USR12 done"


BUSY = """
val turn = ref 0 and others : T.Runnable.t list ref = ref []
fun next thread = (others := !others @ [thread]; hd (!others) before others := tl (!others))
fun byLoop n = while !turn <> n do ()
fun byRecursion n = if !turn = n then 0 else odd n and odd n = byRecursion n
val closure = ref (fn _ : int => ())
val () = closure := (fn n => if !turn = n then () else !closure n)
fun spawn (n, wait) =
  let fun work () = (wait n; print (Int.toString n); turn := n + 1; byLoop ~1)
  in others := T.prepare (T.new work, ()) :: !others
  end
val () = app spawn [(0, byLoop), (1, fn n => !closure n), (2, ignore o byRecursion)]
val () = (S.setHandler (alrm, S.Handler.handler next); every 1; byLoop 3; every 0)
"""


@ON_BOTH
def test_busy_threads_are_pre_empted(target):
    assert output_of(PRELUDE + BUSY, *target) == "012"


def test_busy_threads_are_pre_empted_in_a_session():
    with api.Session(timeout=60) as session:
        session.eval(PRELUDE)
        session.eval("val flag = ref false fun wait () = while not (!flag) do ()")
        session.eval("S.setHandler (alrm, S.Handler.simple (fn () => flag := true))")
        assert session.eval("(every 1; wait (); every 0; !flag)")


@ON_BOTH
def test_interrupted_work_gives_the_same_result(target):
    text = """
        fun tree 0 = [1.5] | tree n = tree (n - 1) @ map (fn x => x + 1.0) (tree (n - 1))
        fun sum (i, x) = if i = 0 then x else sum (i - 1, x + real (i mod 7) / 2.0)
        fun guard n = (if n mod 3 = 0 then raise Div else foldl op + 0.0 (tree 4)) handle Div => 1.0
        fun work () = sum (100000, foldl op + 0.0 (List.tabulate (3000, guard)))
        val expected = work () and switches = ref 0
        val () = S.setHandler (alrm, S.Handler.handler (fn t => (switches := !switches + 1; t)))
        val () = every 1
        val () = while !switches < 50 do if Real.== (work (), expected) then () else print "wrong"
        val () = (every 0; print (Real.toString expected))
    """
    expected = 2000 * 56 + 1000 + sum(i % 7 for i in range(1, 100001)) / 2
    assert float(output_of(PRELUDE + text, *target)) == expected


@ON_BOTH
def test_ctrl_c_reaches_a_handler_that_leaves_a_loop_or_a_read(target, tmp_path):
    (tmp_path / "main.sml").write_text("""
        fun interruptible work =
          SMLofNJ.Cont.callcc (fn k =>
            (Signals.setHandler (Signals.sigINT, Signals.HANDLER (fn _ => k));
             print "go\\n"; work ()))
        fun spin () = spin ()
        val () = interruptible spin
        val () = interruptible (fn () => ignore (TextIO.inputLine TextIO.stdIn))
        val () = print "end\\n"
    """)
    command = [*COMMAND, "run", *target, tmp_path / "main.sml"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            for _ in range(2):
                assert process.stdout.readline() == b"go\n"
                process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stdout.read()) == (0, b"end\n")
        finally:
            process.kill()


@ON_BOTH
def test_a_handler_waits_until_a_callback_has_returned(target):
    text = """
        type pointer = MLton.Pointer.t
        val sort = _import "qsort" : int array * int * int * (pointer * pointer -> int) -> unit;
        val handled = ref false
        fun spin n = if n = 0 orelse !handled then n else spin (n - 1)
        fun compare _ = (send usr1; print (Int.toString (spin 100000)); 0)
        val () = S.setHandler (usr1, S.Handler.handler (fn t => (handled := true; t)))
        val () = sort (Array.fromList [2, 1], 2, 8, compare)
        val () = while not (!handled) do ()
    """
    assert output_of(PRELUDE + text, *target) == "0"


def test_an_exception_from_a_handler_ends_the_program():
    text = "S.setHandler (usr1, S.Handler.simple (fn () => raise Div)); send usr1 handle _ => ();"
    result = run_sml(PRELUDE + text)
    assert result.status == 1
    assert "uncaught exception Div in a signal's handler" in result.err


def test_only_a_program_that_can_be_interrupted_polls():
    def polls(text):
        loop = "fun f n = if n = 0 then 0 else f (n div 2); Array.array (1, f);"
        return "tick" in gvm("dump", "--stage=opt", "-", stdin=PRELUDE + loop + text).out

    assert not polls("T.switch (fn t => T.prepare (t, ())); MLton.Weak.new (ref 1); Gc.collect ();")
    assert polls('S.setHandler (usr1, saying "");')


WEAK = """
structure W = MLton.Weak and F = MLton.Finalizable
val cells = Array.tabulate (4, ref)
val weak = Array.tabulate (4, fn i => W.new (Array.sub (cells, i)))
fun text w = case W.get w of SOME cell => Int.toString (!cell) | NONE => "-"
fun show () = Array.app (print o text) weak
val () = (Gc.collect (); show (); Array.update (cells, 1, ref 9); Gc.collect (); show ())
val () = (Array.sub (cells, 2) := 7; show ())
val () = print (Int.toString (Array.length cells + !(Array.sub (cells, 1))))
val () = print (Real.toString (valOf (SMLofNJ.Weak.strong (SMLofNJ.Weak.weak 0.5))))

fun noted text = let val f = F.new text in F.addFinalizer (f, print); f end
val () = F.withValue (noted " a", fn _ => (Gc.collect (); print " held"))
val () = (Gc.collect (); print " after")
val () = let val (b, c) = (noted " b", noted " c") in F.finalizeBefore (b, c) end
val () = (Gc.collect (); print " end")
"""


@pytest.mark.parametrize(
    "target",
    [*([f"--gc={name}", "--gc-stress"] for name in COLLECTORS), NATIVE],
    ids=[*COLLECTORS, "c"],
)
def test_weak_references_and_finalisers(target):
    printed = output_of(WEAK, *target)
    assert printed in [f"01230-230-73130.5 held a after b{rest}" for rest in (" end c", " c end")]


@ON_BOTH
def test_finalisers_run_while_the_program_does_and_nothing_piles_up(target):
    text = """
        val count = ref 0
        fun make n =
          if n = 0 then ()
          else (MLton.Finalizable.addFinalizer (MLton.Finalizable.new (Array.array (20, n)),
                                                fn _ => count := !count + 1);
                make (n - 1))
        val () = (make 300000; Gc.collect (); print (Int.toString (!count)))
    """
    assert output_of(text, *target, "--max-heap=16M") == "300000"
