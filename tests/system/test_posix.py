"""Posix, Unix and sockets, on everything that has them. Sockets stay on the loopback interface."""

import os
import pty
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from gvm import Session, Timeout
from support import COMMAND, gvm, output_of, run_sml

PROGRAMS = Path(__file__).with_name("programs")
CHECKS = {"files": 20, "processes": 18, "sockets": 15, "terminal": 5}
FILES = [str(PROGRAMS / f"{name}.sml") for name in ("checks", *CHECKS)]


@pytest.mark.parametrize(
    "command",
    ["run", "run --gc-stress", "run --backend=c", "run --backend=reference", "repl"],
)
def test_the_structures_follow_the_specification(command, tmp_path):
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb", buffering=0), open(terminal):
        ending = tmp_path / "ending.sml"
        ending.write_text("val () = OS.Process.exit OS.Process.success")
        process = subprocess.run(
            [*COMMAND, *command.split(), *FILES, ending],
            cwd=tmp_path,
            stdin=terminal,
            capture_output=True,
            text=True,
            timeout=180,
        )
    assert process.stdout == "".join(f"{name}: {count} checks\n" for name, count in CHECKS.items())
    assert process.returncode == 0


def test_a_child_does_not_repeat_buffered_output(tmp_path):
    text = """val log = TextIO.openOut "log"
              val () = (TextIO.output (log, "once"); TextIO.output (TextIO.stdOut, "once"))
              val () = if isSome (Posix.Process.fork ())
                       then ignore (Posix.Process.wait ()) else ()"""
    assert output_of(text, cwd=tmp_path) == "once"
    assert (tmp_path / "log").read_text() == "once"


def test_the_databases_agree_with_python():
    def known(look_up, *key):
        try:
            return f"SOME {look_up(*key)}"
        except OSError:  # A small system may have no such table.
            return "NONE"

    text = """(Option.map NetProtDB.protocol (NetProtDB.getByName "tcp"),
               Option.map NetServDB.port (NetServDB.getByName ("ssh", SOME "tcp")),
               Option.map (size o NetServDB.name) (NetServDB.getByPort (22, NONE)),
               isSome (NetProtDB.getByName "no such protocol"),
               length (Posix.ProcEnv.getgroups ()))"""
    expected = (
        known(socket.getprotobyname, "tcp"),
        known(socket.getservbyname, "ssh", "tcp"),
        known(lambda: len(socket.getservbyport(22))),
        "false",
        str(len(os.getgroups())),
    )
    assert gvm("run", "-e", text).out == f"({', '.join(expected)})\n"


def test_a_file_descriptor_is_not_an_iodesc():
    assert "expected: OS.IO.iodesc" in run_sml("val x : OS.IO.iodesc = Posix.FileSys.stdin").err


def test_a_session_serves_a_python_client_and_can_be_timed_out():
    with Session() as session:
        session.eval("""
            val server : Socket.passive INetSock.stream_sock = INetSock.TCP.socket ()
            val () = Socket.bind (server,
                                  INetSock.toAddr (valOf (NetHostDB.fromString "127.0.0.1"), 0))
            val () = Socket.listen (server, 1)
            fun echo () =
              let val (peer, _) = Socket.accept server
              in Socket.sendVec (peer, Word8VectorSlice.full (Socket.recvVec (peer, 9)))
              end""")
        port = session.eval("#2 (INetSock.fromAddr (Socket.Ctl.getSockName server))")
        session.timeout = 30
        server = threading.Thread(target=session.eval, args=("echo ()",))
        server.start()
        with socket.create_connection(("127.0.0.1", port), timeout=30) as client:
            client.sendall(b"ping")
            assert client.recv(9) == b"ping"
        server.join(60)
        session.timeout = 0.05
        with pytest.raises(Timeout):
            session.eval("echo ()")


def test_a_program_can_lower_its_limit_on_files():
    text = """
        open MLton.Rlimit
        val () = set (numFiles, {soft = RLim.castFromSysWord 0w50, hard = #hard (get numFiles)})
        val () = print (SysWord.toString (RLim.castToSysWord (#soft (get numFiles))) ^ " ")
        val _ = OS.Process.system "ulimit -n" """
    assert output_of(text) == "32 50\n"
