"""Concurrent ML."""

import subprocess

import pytest

from support import COMMAND, ROOT, gvm, output_of, program

FOLDER = ROOT / "tests/libraries/concurrent"
HOSTS = {"lua": ("lua5.4", "lua"), "js": ("node",)}

# The main thread asks for a line only after it has timed out on it, and after a tick of the other.
READER = """
structure Main =
struct
  fun line () = TextIO.inputLineEvt TextIO.stdIn
  fun timeOut () = CML.wrap (CML.timeOutEvt (Time.fromMilliseconds 1), fn () => SOME "nothing\\n")
  fun show text = (print (valOf text); TextIO.flushOut TextIO.stdOut)

  fun main () =
    (List.tabulate (3, fn _ => CML.select [line (), timeOut ()]);
     CML.spawn (fn () => (OS.Process.sleep (Time.fromMilliseconds 5); show (SOME "ready\\n")));
     show (TextIO.inputLine TextIO.stdIn);
     show (CML.sync (line ()));
     RunCML.shutdown (CML.sync (OS.Process.systemEvt "exit 3")))

  val () = OS.Process.exit (RunCML.doit (main, NONE))
end
"""


@pytest.mark.parametrize(
    ("name", "target"),
    [
        *(("events", f"--backend={each}") for each in ("vm", "reference", *HOSTS)),
        *(("services", each) for each in ("--backend=vm", "--backend=c", "--gc-stress")),
    ],
)
def test_prints_expected_output(name, target):
    if names := HOSTS.get(target.removeprefix("--backend=")):
        program(*names)
    result = gvm("run", target, str(FOLDER / f"{name}.sml"), timeout=180)
    assert result[:2] == (0, (FOLDER / f"{name}.out").read_text()), result.err


def test_others_run_while_a_thread_reads(tmp_path):
    (tmp_path / "main.sml").write_text(READER)
    (tmp_path / "a.cm").write_text("Library structure Main is $cml/basis.cm $cml/cml.cm main.sml")
    words = ["timeout", "60", *COMMAND, "run", str(tmp_path / "a.cm")]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        assert process.communicate(b"one\ntwo\n", timeout=60)[0] == b"one\ntwo\n"
    assert process.returncode == 3


def test_many_threads_and_lost_choices_take_little_memory():
    text = """
        open CML
        fun main () =
          let
            val (start, done, silent) = (SyncVar.iVar (), channel (), channel ())
            fun collect (0, sum) = print (Int.toString sum)
              | collect (n, sum) =
                  collect (n - 1, sum + select [recvEvt done, recvEvt silent, wrap (never, ~)])
            fun feed () = (sync (timeOutEvt Time.zeroTime); yield (); send (done, 1); feed ())
          in
            List.tabulate (100000, fn _ => spawn (fn () => (SyncVar.iGet start; send (done, 1))));
            SyncVar.iPut (start, ());
            spawn feed;
            collect (600000, 0)
          end
        val _ = RunCML.doit (main, NONE)
    """
    assert output_of(text, "--max-heap=100M") == "600000"


def test_threads_end_with_an_input_that_is_cut_short():
    lines = """
        fun deep n = 1 + deep (n + 1);
        fun old () = (CML.yield (); print "old");
        RunCML.doit (fn () => (CML.spawn old; ignore (deep 0)), SOME (Time.fromSeconds 60));
        OS.Process.sleep (Time.fromMilliseconds 1);
        RunCML.doit (fn () => RunCML.shutdown 7, NONE);
    """
    result = gvm("repl", "--max-stack=1M", stdin=lines)
    assert "stack overflow" in result.err
    assert result.out.splitlines()[2:] == ["val it = () : unit", "val it = 7 : int"]


def test_mltons_path_has_the_whole_library(tmp_path):
    (tmp_path / "a.mlb").write_text("$(SML_LIB)/basis/basis.mlb $(SML_LIB)/cml/cml.mlb a.sml")
    (tmp_path / "a.sml").write_text(
        "val m : int Multicast.mchan = Multicast.mChannel ()\n"
        'val _ = RunCML.doit (fn () => raise Fail "lost", NONE)'
    )
    assert gvm("run", "a.mlb", cwd=tmp_path) == (
        0,
        "",
        'thread 0 ended with the exception Fail "lost"\n',
    )
