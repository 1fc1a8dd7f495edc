"""Buffered output arrives whole, in order and on time, however the run ends."""

import os
import pty
import select
import signal
import subprocess
import threading
from contextlib import contextmanager

import pytest

from support import COMMAND, gvm, run_sml

BACKENDS = pytest.mark.parametrize("backend", ["--backend=vm", "--backend=reference"])
FLOOD = (
    'val () = List.app (fn i => print (Int.toString i ^ "\\n")) (List.tabulate (1000, fn i => i));'
)
FLOODED = "".join(f"{number}\n" for number in range(1000))
ALL_BACKENDS = pytest.mark.parametrize(
    "backend", ["--backend=vm", "--backend=reference", "--backend=c"]
)
SPIN = "fun spin () = spin (); val () = spin ();"
PATIENCE = 30


@contextmanager
def started(tmp_path, text, *options, arguments=(), **streams):
    (tmp_path / "main.sml").write_text(text)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*COMMAND, "run", *options, "main.sml", "--", *arguments]
    with subprocess.Popen(command, cwd=tmp_path, **{**pipes, **streams}) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(descriptor, ending):
    data = b""
    while not data.endswith(ending):
        assert select.select([descriptor], [], [], PATIENCE)[0], data
        more = os.read(descriptor, 1 << 16)
        assert more, data
        data += more
    return data.decode()


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("", 0),
        ("val () = OS.Process.exit OS.Process.failure", 1),
        ('val () = OS.Process.exit (OS.Process.system "exit 7")', 7),
        ("val () = OS.Process.terminate OS.Process.success", 0),
        ("val () = Posix.Process.exit 0w9", 9),
        ("val () = Unix.exit 0w200", 200),
        ('val () = raise Fail "stop"', 1),
        ("fun grow cells = grow (0 :: cells); val () = grow []", 3),
        ("fun deep n = 1 + deep n; val _ = deep 0", 3),
    ],
)
def test_every_exit_flushes(ending, status, tmp_path):
    text = f"""{FLOOD}
        val () = TextIO.output (TextIO.stdOut, "pending");
        val () = TextIO.output (TextIO.openOut "log", "kept"); {ending}"""
    result = run_sml(text, "--max-heap=16M", "--max-stack=1M", cwd=tmp_path)
    assert (result.status, result.out) == (status, FLOODED + "pending")
    assert (tmp_path / "log").read_text() == "kept"


@BACKENDS
def test_flushed_output_keeps_its_order_with_errors_and_children(backend, tmp_path):
    text = f"""{FLOOD}
        fun warn text = TextIO.output (TextIO.stdErr, text)
        val () = (print "1"; warn "2"; TextIO.output (TextIO.stdOut, "3\\n"); warn "4"; print "5");
        val _ = OS.Process.system "printf 6";
        val () = (TextIO.output (TextIO.stdOut, "8"); warn "7")"""
    with started(tmp_path, text, backend, stderr=subprocess.STDOUT) as process:
        assert process.communicate(timeout=PATIENCE)[0].decode() == FLOODED + "123\n45678"


def test_a_large_flood_through_a_slow_pipe_is_intact(tmp_path):
    text = """fun loop i = if i = 300000 then () else (print (Int.toString i ^ " "); loop (i + 1))
              val () = loop 0"""
    with started(tmp_path, text) as process:
        pieces = iter(lambda: os.read(process.stdout.fileno(), 64), b"")
        assert b"".join(pieces).split() == [b"%d" % number for number in range(300000)]


def test_the_end_of_a_flood_arrives_while_the_program_computes(tmp_path):
    with started(tmp_path, FLOOD + SPIN) as process:
        assert read_until(process.stdout.fileno(), b"999\n") == FLOODED


@BACKENDS
def test_a_terminal_sees_the_prompt_before_the_program_reads(backend, tmp_path):
    text = """val () = TextIO.output (TextIO.stdOut, "name? ")
              val () = print ("hello " ^ valOf (TextIO.inputLine TextIO.stdIn))"""
    keyboard, terminal = pty.openpty()
    with started(tmp_path, text, backend, stdin=terminal, stdout=terminal):
        assert read_until(keyboard, b"? ") == "name? "
        os.write(keyboard, b"Ada\n")
        assert read_until(keyboard, b"hello Ada\r\n") == "Ada\r\nhello Ada\r\n"
    os.close(keyboard)
    os.close(terminal)


@BACKENDS
def test_a_closed_pipe_ends_the_run_quietly_past_any_handler(backend, tmp_path):
    text = 'fun loop () = (print "y\\n" handle _ => (); loop ()); val () = loop ()'
    with started(tmp_path, text, backend) as process:
        read_until(process.stdout.fileno(), b"y\n")
        process.stdout.close()
        process.wait(PATIENCE)
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "wait",
    [
        SPIN,
        "val _ = TextIO.inputLine TextIO.stdIn",
        "val _ = OS.Process.sleep (Time.fromSeconds 1000)",
        'val _ = OS.Process.system "exec sleep 100"',
        'val _ = TextIO.openIn "fifo"',
        'fun fill () = (print "to a reader that has stopped\\n"; fill ()); val () = fill ()',
    ],
)
def test_ctrl_c_ends_a_wait_and_flushes(wait, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    text = f"""val () = TextIO.output (TextIO.openOut "log", "kept");
               val () = TextIO.output (TextIO.stdErr, "ready"); {wait}"""
    with started(tmp_path, text) as process:
        read_until(process.stderr.fileno(), b"ready")
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.1)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) in (128 + signal.SIGINT, -signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert (tmp_path / "log").read_text() == "kept"


@BACKENDS
@pytest.mark.parametrize(
    "text",
    [
        'val () = print "x"',
        'val () = TextIO.output (TextIO.stdOut, "x")',
        'val () = TextIO.output (TextIO.openOut "/dev/stdout", "x")',
        'val puts = _import "puts" : string -> int; val _ = puts "x"',
    ],
)
def test_a_failed_write_is_not_silent(text, backend, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)  # It would unbuffer C's stream too.
    with open("/dev/full", "wb") as full, started(tmp_path, text, backend, stdout=full) as process:
        assert b"No space left on device" in process.stderr.read()
        assert process.wait(PATIENCE) == 1


@BACKENDS
def test_a_failed_close_raises_io_once(backend):
    text = """val out = TextIO.openOut "/dev/full"
              val () = (TextIO.output (out, "x"); TextIO.closeOut out)
                handle IO.Io {name, cause = OS.SysErr (_, SOME error), ...} =>
                  print (name ^ " " ^ OS.errorName error)"""
    assert run_sml(text, backend) == (0, "/dev/full nospc", "")


@ALL_BACKENDS
def test_what_was_flushed_survives_a_kill(backend):
    text = f"""{FLOOD} val () = Posix.Process.kill (Posix.Process.K_PROC (Posix.ProcEnv.getpid ()),
                                                    Posix.Signal.kill)"""
    assert run_sml(text, backend) == (-signal.SIGKILL, FLOODED, "")


WAITS = """
    val sleep = _import "sleep" : int -> int;
    fun spin () = spin ()
    fun fill () = (print "to a reader that has stopped\\n"; fill ())
    val () = TextIO.output (TextIO.openOut "log", "kept")
    val () = TextIO.output (TextIO.stdErr, "ready")
    val () = case CommandLine.arguments () of
               ["spin"] => spin ()
             | ["fill"] => fill ()
             | _ => ignore (sleep 100)"""


@ALL_BACKENDS
def test_termination_flushes_and_then_kills(backend, tmp_path):
    cases = [("spin", signal.SIGTERM), ("fill", signal.SIGHUP), ("sleep", signal.SIGTERM)]
    for wait, number in cases:
        with started(tmp_path, WAITS, backend, arguments=[wait]) as process:
            read_until(process.stderr.fileno(), b"ready")
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
            process.send_signal(number)
            assert process.wait(PATIENCE) == -number
        assert (tmp_path / "log").read_text() == "kept"


def test_an_ignored_hangup_stays_ignored(tmp_path):
    text = 'val () = print "ready" val () = print (TextIO.inputAll TextIO.stdIn)'

    def ignore():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with started(tmp_path, text, preexec_fn=ignore) as process:
        read_until(process.stdout.fileno(), b"ready")
        process.send_signal(signal.SIGHUP)
        assert process.communicate(b"alive", timeout=PATIENCE)[0] == b"alive"


def test_a_session_prints_at_once_and_flushes_at_termination(tmp_path):
    text = """(TextIO.output (TextIO.openOut "log", "kept"); print "ready";
               let fun spin () : unit = spin () in spin () end)"""
    command = [COMMAND[0], "-c", f"import gvm; gvm.Session().eval({text!r})"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            read_until(process.stdout.fileno(), b"ready")
            process.terminate()
            assert process.wait(PATIENCE) == -signal.SIGTERM
        finally:
            process.kill()
    assert (tmp_path / "log").read_text() == "kept"


@ALL_BACKENDS
def test_the_streams_of_c_are_flushed_and_checked(backend, tmp_path):
    (tmp_path / "main.sml").write_text("""
        val fopen = _import "fopen" : string * string -> MLton.Pointer.t;
        val fputs = _import "fputs" : string * MLton.Pointer.t -> int;
        val _ = fputs ("from C", fopen (hd (CommandLine.arguments ()), "w"))""")
    assert gvm("run", backend, "main.sml", "--", "log", cwd=tmp_path) == (0, "", "")
    assert (tmp_path / "log").read_text() == "from C"
    failed = gvm("run", backend, "main.sml", "--", "/dev/full", cwd=tmp_path)
    assert failed.status == 1
    assert "No space left on device" in failed.err


@pytest.mark.parametrize("command", [["run", "main.sml"], ["repl"]])
def test_descriptors_that_do_not_block_are_waited_for(command, tmp_path):
    line = "x" * 200_000
    text = f"""val () = (print "ready"; Control.Print.stringDepth := 300000);
               val () = print (valOf (TextIO.inputLine TextIO.stdIn));\n{{}}"{line}";\n"""
    (tmp_path / "main.sml").write_text(text.format(""))
    first, rest = text.format(line + "\n").split("\n", 1) if command == ["repl"] else ("", line)
    (source, feed), (drain, sink) = os.pipe(), os.pipe()
    os.set_blocking(source, False)
    os.set_blocking(sink, False)
    with subprocess.Popen([*COMMAND, *command], cwd=tmp_path, stdin=source, stdout=sink) as process:
        try:
            os.close(source)
            os.close(sink)
            os.write(feed, first.encode() + b"\n" * bool(first))
            read_until(drain, b"ready")
            feeder = threading.Thread(target=write_and_close, args=(feed, rest), daemon=True)
            feeder.start()
            shown = read_until(drain, b": string\n" if first else b"x\n")
            assert shown.count("x") == len(line) * (2 if first else 1)
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
            os.close(drain)


def test_a_program_is_read_whole_from_a_descriptor_that_does_not_block():
    source, feed = os.pipe()
    os.set_blocking(source, False)
    with subprocess.Popen([*COMMAND, "run", "-"], stdin=source, stdout=subprocess.PIPE) as process:
        try:
            os.close(source)
            os.write(feed, b'val () = print "a"')
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
            write_and_close(feed, ' val () = print "b"')
            assert process.communicate(timeout=PATIENCE)[0] == b"ab"
        finally:
            process.kill()


def write_and_close(descriptor, text):
    with open(descriptor, "w") as file:
        file.write(text)


def test_termination_ends_a_session_s_last_flush_to_a_stalled_reader(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    reader = os.open(tmp_path / "fifo", os.O_RDONLY | os.O_NONBLOCK)
    text = """let val out = TextIO.openOut "fifo"
              in fn () => TextIO.output (out, CharVector.tabulate (60000, fn _ => #"x")) end"""
    script = f"import gvm; put = gvm.Session().eval({text!r}); put(); print(flush=True); put()"
    command = [COMMAND[0], "-c", script]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            read_until(process.stdout.fileno(), b"\n")
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.2)
            process.terminate()
            assert process.wait(PATIENCE) == -signal.SIGTERM
        finally:
            process.kill()
            os.close(reader)
