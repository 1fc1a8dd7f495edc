"""Units compile one after another into a live machine."""

import contextlib
import gc
import itertools
import sys
import types

import pytest

from gvm.backends.settings import Settings
from gvm.compile import large_stack
from gvm.frontend import interrupts
from gvm.frontend.diagnostics import LimitError, StaticError
from gvm.session import Session
from support import COLLECTORS


@pytest.fixture(params=["vm", "reference"])
def session(request):
    with Session(Settings(backend=request.param, max_stack=1 << 20)) as session:
        yield session


def test_later_units_see_earlier_bindings(session):
    session.execute("datatype t = A | B of int * int; val cell = ref A; infix 5 ++")
    session.execute("fun a ++ b = cell := B (a, b)")
    session.execute("functor F (val n : int) = struct val () = n ++ n + 1 end")
    session.execute("structure S = F (val n = 4)")
    assert session.evaluate("!cell").result == b"B (4, 5)"


def test_failed_units_bind_nothing(session):
    session.execute("val x = 1 val cell = ref 0")
    with pytest.raises(StaticError):
        session.execute('val x = 2 infix x val y = 1 + "a"')
    assert (
        session.execute('val x = 3 val () = cell := 9 val () = raise Fail "no"').kind == "uncaught"
    )
    assert session.show_uncaught_exception() == 'Fail "no"'
    assert session.execute("val x = 4 fun f n = 1 + f n val x = f 0").kind == "stack"
    assert session.evaluate("(x, !cell)").result == b"(1, 9)"


def test_what_a_unit_did_before_a_limit_keeps_its_meaning(session):
    session.execute("val saved = ref (fn () => 0) fun deep n = 1 + deep n : int")
    assert session.execute("val _ = (saved := (fn () => hd []); deep 0)").kind == "stack"
    assert session.evaluate("!saved () handle Empty => 7").result == b"7"


def test_unit_runs_after_one_that_was_compiled_but_never_loaded(monkeypatch):
    def interrupt(units, is_open):
        raise KeyboardInterrupt

    with Session() as session:
        session.execute("fun first xs = hd xs handle Empty => 0")
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr("gvm.vm.emit.emitter.emit", interrupt)
            session.execute("val shown = Real.toString (real (first []))")
        assert session.evaluate("Real.toString (real (first [2]))").result == b'"2.0"'


def test_a_value_is_worked_out_in_the_rounding_mode_of_its_own_unit(session):
    session.execute('val one = valOf (Real.fromString "1") val third = one / 3.0')
    session.execute("val () = IEEEReal.setRoundingMode IEEEReal.TO_POSINF")
    shown = session.evaluate("Real.fmt StringCvt.EXACT third").result
    session.execute("val () = IEEEReal.setRoundingMode IEEEReal.TO_NEAREST")
    assert shown == b'"0.3333333333333333"'


@pytest.mark.parametrize("collector", [name for name in COLLECTORS if name != "arena"])
def test_unit_runs_after_the_heap_has_filled(collector):
    with Session(Settings(collector=collector, max_heap=1 << 20)) as session:
        session.execute("val kept = List.tabulate (100, fn i => i + 1)")
        filling = "fun grow xs = grow (Int.toString (length xs) :: kept' @ xs) val () = grow []"
        assert session.execute(f"val kept' = map Int.toString kept {filling}").kind == "heap"
        assert session.evaluate("Int.toString (foldl op+ 0 kept)").result == b'"5050"'


def test_two_machines_run_side_by_side():
    with Session(Settings(collector="cheney", stress=True)) as one, Session() as other:
        for session, start in ((one, 1), (other, 100)):
            session.execute(f"val items = ref [{start}]")
        for session in (one, other, one):
            session.execute("val () = items := hd (!items) + 1 :: !items")
        assert one.evaluate("!items").result == b"[3, 2, 1]"
        assert other.evaluate("!items").result == b"[101, 100]"


def test_compiling_leaves_the_interpreter_as_it_was():
    def endless():
        return [endless() for _ in "x"]

    before = (gc.isenabled(), sys.getrecursionlimit())
    assert large_stack.call(gc.isenabled) is False
    with pytest.raises(LimitError):
        large_stack.call(endless)
    assert (gc.isenabled(), sys.getrecursionlimit()) == before


def test_ctrl_c_may_stop_the_compiler_at_any_checkpoint(monkeypatch):
    class Countdown:
        def __init__(self, checkpoints):
            self.left = checkpoints

        def __bool__(self):
            self.left -= 1
            return self.left < 0

    text = """structure S = struct fun a x = first x + 1 fun b x = Real.toString (real (a x)) end
        val shown = let val xs = map S.b [[], [2]] in String.concatWith "," xs end"""
    monkeypatch.setattr(large_stack, "interrupts", types.SimpleNamespace())
    with Session() as session:
        session.execute("fun first xs = hd xs handle Empty => 0")
        for stops in itertools.count():
            monkeypatch.setattr(interrupts, "is_requested", Countdown(stops))
            with contextlib.suppress(KeyboardInterrupt):
                session.execute(text)
                break
        monkeypatch.undo()
        assert stops > 20
        assert session.evaluate("(shown, S.b [4])").result == b'("1.0,3.0", "5.0")'
