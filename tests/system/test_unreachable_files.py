"""A file that nothing can reach is flushed and closed, and one that something can reach is not."""

import os
import resource
import subprocess

import pytest

from gvm import Session
from support import COLLECTORS, COMMAND, gvm, output_of

# Each kept item holds its descriptor in another way, while the rest run out many times over.
LEAK = """
    val kept = TextIO.openOut "kept"
    val (TextPrimIO.WR {writeVec = SOME write, ...}, _) =
      TextIO.StreamIO.getWriter (TextIO.getOutstream (TextIO.openOut "writer"))
    fun descriptorOf path =
      case TextIO.StreamIO.getReader (TextIO.getInstream (TextIO.openIn path)) of
        (TextPrimIO.RD {ioDesc, ...}, _) => valOf ioDesc
    val () = (TextIO.output (kept, "abc"); TextIO.flushOut kept)
    val described = descriptorOf "."
    val bare = valOf (Posix.FileSys.iodToFD (descriptorOf "kept"))
    val (left, right) : Socket.active UnixSock.stream_sock * Socket.active UnixSock.stream_sock =
      UnixSock.Strm.socketPair ()

    fun leak 0 = ()
      | leak n =
          (TextIO.output (TextIO.openAppend "log", "x");
           ignore (TextIO.inputLine (TextIO.openIn "/dev/null"));
           TextIO.closeIn (TextIO.openIn "/dev/null");
           ignore (UnixSock.DGrm.socket ());
           leak (n - 1))
    val () = (leak 300; Gc.collect ())

    val () = (TextIO.output (kept, "d"); TextIO.closeOut kept)
    val _ = Socket.sendVec (left, Word8VectorSlice.full (Posix.IO.readVec (bare, 9)))
    val () = app (fn text => print (text ^ " "))
      [Position.toString (OS.FileSys.fileSize "log"),
       Int.toString (write (CharVectorSlice.full "ab")),
       Bool.toString (OS.IO.kind described = OS.IO.Kind.dir),
       Byte.bytesToString (Socket.recvVec (right, 9))]"""
TARGETS = [*(f"--gc={name}" for name in COLLECTORS), "--gc-stress", "--backend=reference"]


def run_leak(tmp_path, *command):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))

    process = subprocess.run(
        command, cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True, timeout=120
    )
    assert (process.stdout, process.stderr) == ("300 2 true abcd ", "")


@pytest.mark.parametrize("target", TARGETS)
def test_running_out_of_descriptors_collects_first(target, tmp_path):
    (tmp_path / "main.sml").write_text(LEAK)
    run_leak(tmp_path, *COMMAND, "run", target, "main.sml")


def test_executables_collect_too(tmp_path):
    (tmp_path / "main.sml").write_text(LEAK)
    assert gvm("build", "--backend=c", "main.sml", "-o", "main", cwd=tmp_path).status == 0
    for collector in COLLECTORS:
        run_leak(tmp_path, "env", f"GVM_GC={collector}", "./main")
        (tmp_path / "log").unlink()


def test_minor_collections_close_young_files_and_spare_old_ones(tmp_path):
    text = """
        fun count () = #collections (Gc.statistics ())
        val cell = ref []
        fun churn stop = if count () >= stop then () else (cell := [stop]; churn stop)
        fun size name = print (Position.toString (OS.FileSys.fileSize name))
        val old = TextIO.openOut "old"
        val () = (TextIO.output (old, "ab"); churn (count () + 2))
        val () = (TextIO.output (TextIO.openOut "young", "abc"); churn (count () + 2))
        val () = (size "young"; size "old"; TextIO.closeOut old; size "old")
        val () = print (Int.toString (#fullCollections (Gc.statistics ())))"""
    assert output_of(text, "--gc=generational", cwd=tmp_path) == "3020"


def test_an_unreachable_file_that_cannot_be_flushed_is_reported():
    text = '(TextIO.output (TextIO.openOut "/dev/full", "x"); Gc.collect ())'
    result = gvm("run", "-e", text)
    assert result.status == 1
    assert "No space left on device" in result.err


def test_a_session_closes_a_file_whose_handle_has_gone():
    def open_files():
        return len(os.listdir("/proc/self/fd"))

    with Session() as session:
        open_in, collect = session.eval("TextIO.openIn"), session.eval("Gc.collect")
        before = open_files()
        stream = open_in("/dev/null")
        collect()
        assert open_files() == before + 1
        del stream
        collect()
        assert open_files() == before
