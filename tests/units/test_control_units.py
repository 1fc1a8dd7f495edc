"""Threads and signals work across units. A continuation that is entered twice rules units out."""

from pathlib import Path

from unit_support import TopLevel, count_compilations, request_for, run

from gvm.session.runner import compiled

FILES = ["spin.sml", "main.sml"]
SPIN = """
functor Spin (val flag : bool ref) = struct fun until () = if !flag then () else until () end
structure Flag = struct val flag = ref false fun wait () = if !flag then () else wait () end
structure T = MLton.Thread
val parked : unit T.t option ref = ref NONE
fun worker back =
  (T.switch (fn me => (parked := SOME me; back)); print "resumed ";
   OS.Process.exit OS.Process.success)
fun park () = T.switch (fn main => T.prepare (T.new worker, T.prepare (main, ())))
"""
QUIET = 'val () = (Flag.flag := true; Flag.wait (); print "quiet")'
SIGNALS = """
structure S = Spin (Flag)
fun alarm () =
  MLton.Itimer.set (MLton.Itimer.Real, {value = Time.fromMilliseconds 5, interval = Time.zeroTime})
val handler = MLton.Signal.Handler.simple (fn () => Flag.flag := true)
val () = MLton.Signal.setHandler (Posix.Signal.alrm, handler)
val () = (alarm (); Flag.wait (); Flag.flag := false; alarm (); S.until (); print "rung")
"""


def write(main, spin=SPIN):
    Path("spin.sml").write_text(spin)
    Path("main.sml").write_text(main)


def is_in_units():
    return bool(compiled(request_for(FILES), in_units=True).units)


def test_kept_code_gains_and_loses_its_polls(capfd):
    for main, shown in [(QUIET, "quiet"), (SIGNALS, "rung"), (QUIET, "quiet")]:
        write(main)
        assert run(FILES, capfd, True)[1:3] == (shown, "finished")
        assert is_in_units()


def test_a_session_polls(capfd):
    write(SIGNALS)
    top = TopLevel(True)
    top.load(FILES)
    top.enter('fun go () = if !Flag.flag then print "!" else go ()')
    top.enter("(Flag.flag := false; alarm (); go ())")
    top.finish()
    assert (capfd.readouterr().out, top.loads_in_units) == ("rung!", 1)


def test_a_thread_outlives_its_file(capfd):
    write("val () = T.switch (fn _ => T.prepare (valOf (!parked), ()))", SPIN + "val () = park ()")
    assert run(FILES, capfd, True)[1:3] == ("resumed ", "exited")
    assert is_in_units()


def test_reentry(capfd, monkeypatch):
    saving = """open SMLofNJ.Cont val saved : int cont option ref = ref NONE
        fun save () = callcc (fn k => (saved := SOME k; 0))"""
    again = (
        "val () = (print (Int.toString n); if n < {} then throw (valOf (!saved)) (n + 1) else ())"
    )
    write('val () = print "unused"', saving)
    assert is_in_units()
    write(again.format(2), saving + " val n = save ()")
    assert run(FILES, capfd, True)[1] == "012"
    tried = count_compilations(monkeypatch)
    write(again.format(3), saving + " val n = save ()")
    assert (run(FILES, capfd, True)[1], tried) == ("0123", [])
