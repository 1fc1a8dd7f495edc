"""However a script ends, what it wrote arrives, or the failure is reported."""

import os
import resource
import signal
import subprocess
import threading
import time
from contextlib import contextmanager

import pytest
from hosts import BACKENDS, HOSTS, build

from support import program

REPORT = 'val report = TextIO.openOut "report" val () = TextIO.output (report, "result\\n")\n'
FLOOD = 'val () = app (fn i => print (Int.toString i ^ "\\n")) (List.tabulate (30000, fn i => i))'
FLOODED = "".join(f"{number}\n" for number in range(30000)).encode()


@contextmanager
def started(host, source, folder, settings=None, **options):
    build(source, BACKENDS[host], folder / "program", **settings or {})
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen([program(host), "program"], cwd=folder, **options) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def limit_files_to(size):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


# Lua itself can catch only Ctrl-C.
CAUGHT = [(host, signal.SIGINT) for host in HOSTS]
CAUGHT += [(host, each) for host in ("luajit", "node") for each in (signal.SIGTERM, signal.SIGHUP)]


@pytest.mark.parametrize(("host", "number"), CAUGHT)
def test_a_signal_flushes_files_and_ends_a_busy_program(host, number, tmp_path):
    source = f"""{REPORT} val () = TextIO.output (TextIO.stdOut, "held")
                 val () = TextIO.closeOut (TextIO.openOut "first")
                 val () = (TextIO.output (report, "more"); TextIO.output (TextIO.stdOut, " too"))
                 val _ = TextIO.openOut "ready"
                 fun spin n = spin (n mod 5 + 1) val () = spin 0"""
    with started(host, source, tmp_path) as process:
        while not (tmp_path / "ready").exists() and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.05)
        process.send_signal(number)
        assert process.communicate() == (b"held too", b"")
        assert process.returncode == -number
    assert (tmp_path / "report").read_text() == "result\nmore"


@pytest.mark.parametrize("host", HOSTS)
def test_a_signal_flushes_files_while_the_program_waits(host, tmp_path):
    source = f'{REPORT} val () = print "?" val _ = TextIO.inputLine TextIO.stdIn'
    with started(host, source, tmp_path, stdin=subprocess.PIPE) as process:
        assert process.stdout.read(1) == b"?"
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert (tmp_path / "report").read_text() == "result\n"


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("write", ['print "line"', 'TextIO.output (TextIO.stdOut, "line")'])
def test_a_closed_pipe_flushes_files_and_ends_quietly(host, write, tmp_path):
    source = f"{REPORT} fun chatter () = ({write}; chatter ()) val () = chatter ()"
    with started(host, source, tmp_path) as process:
        process.stdout.close()
        assert process.wait() in (-signal.SIGPIPE, 128 + signal.SIGPIPE)
        assert process.stderr.read() == b""
    assert (tmp_path / "report").read_text() == "result\n"


@pytest.mark.parametrize("host", HOSTS)
def test_a_full_heap_flushes_files(host, tmp_path):
    source = f"{REPORT} fun grow items = grow (ref 0 :: items) val _ = grow []"
    with started(host, source, tmp_path, {"max_heap": 1 << 23}) as process:
        assert process.wait() == 3
    assert (tmp_path / "report").read_text() == "result\n"


@pytest.mark.parametrize("host", HOSTS)
def test_a_failed_write_in_a_hot_loop_raises_io(host, tmp_path):
    with (
        open(tmp_path / "out", "wb") as out,
        started(host, FLOOD, tmp_path, stdout=out, preexec_fn=limit_files_to(50000)) as process,
    ):
        assert b'Io {cause = SysErr ("File too large"' in process.stderr.read()
        assert process.wait() == 1
    assert (tmp_path / "out").read_bytes() == FLOODED[:50000]


@pytest.mark.parametrize("host", HOSTS)
def test_a_write_that_fails_at_the_very_end_is_reported(host, tmp_path):
    source = f"{REPORT} val () = OS.Process.terminate OS.Process.success"
    with started(host, source, tmp_path, preexec_fn=limit_files_to(3)) as process:
        assert process.stderr.read() == b"error: cannot write the output: File too large\n"
        assert process.wait() == 1


def test_luajit_knows_whether_a_read_would_wait(tmp_path):
    source = """fun ask () = print (Bool.toString (isSome (TextIO.canInput (TextIO.stdIn, 1))))
                fun wait () = if isSome (TextIO.canInput (TextIO.stdIn, 1)) then () else wait ()
                val () = (ask (); wait (); ask ())"""
    with started("luajit", source, tmp_path, stdin=subprocess.PIPE) as process:
        assert process.stdout.read(5) == b"false"
        assert process.communicate(b"x") == (b"true", b"")


@pytest.mark.parametrize("host", HOSTS)
def test_descriptors_that_do_not_block(host, tmp_path):
    (given, to_input), (from_output, taken) = os.pipe(), os.pipe()
    os.set_blocking(given, False)
    os.set_blocking(taken, False)
    source = f'val () = print "?" val () = print (TextIO.inputAll TextIO.stdIn) {FLOOD}'
    with started(host, source, tmp_path, stdin=given, stdout=taken) as process:
        os.close(given)
        os.close(taken)
        with open(from_output, "rb") as output:
            assert output.read(1) == b"?"
            for part in (b"half a ", b"line\n"):
                os.write(to_input, part)
                time.sleep(0.02)
            os.close(to_input)
            time.sleep(0.3)  # The pipe fills.
            assert output.read() == b"half a line\n" + FLOODED
        assert process.wait() == 0


@pytest.mark.parametrize("host", HOSTS)
def test_unreachable_files_are_flushed_and_closed(host, tmp_path):
    source = """val kept = TextIO.openIn "program"
                fun touch n = (TextIO.inputLine (TextIO.openIn "program");
                               TextIO.output (TextIO.openAppend "report", "x"))
                val _ = List.tabulate (300, touch)
                val () = print (Int.toString (size (TextIO.inputN (kept, 5))))"""

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))

    with started(host, source, tmp_path, preexec_fn=limit) as process:
        assert process.communicate() == (b"5", b"")
    assert (tmp_path / "report").read_text() == "x" * 300


@pytest.mark.parametrize("host", HOSTS)
def test_the_working_directory_may_be_renamed(host, tmp_path):
    source = """open OS.FileSys
                val () = (mkDir "it's"; chDir "it's"; rename {old = "../it's", new = "../final"})
                val () = TextIO.closeOut (TextIO.openOut "notes")
                val _ = (print (OS.Path.file (getDir ())); OS.Process.system "ls; pwd")
                val () = (chDir "notes" handle OS.SysErr (why, _) => print why; chDir "..")
                val () = print (Bool.toString (isDir "final"))"""
    with started(host, source, tmp_path) as process:
        printed = process.stdout.read().decode()
    assert printed == f"finalnotes\n{tmp_path.resolve()}/final\nNot a directorytrue"
