"""The members of MLton and SMLofNJ that reach the machine."""

import os

import pytest

from support import output_of

PIPELINE = r"""
open MLton.Process
val upper = create {path = "/bin/sh", args = ["-c", "tr a-z A-Z; echo $MARK"], env = NONE,
                    stdin = Param.pipe, stdout = Param.pipe, stderr = Param.null}
val sorter = create {path = "/bin/sh", args = ["-c", "sort; exit 3"], env = NONE,
                     stdin = Param.child (getStdout upper), stdout = Param.pipe,
                     stderr = Param.self}
val feed = Child.textOut (getStdin upper)
val () = (TextIO.output (feed, "b\na\n"); TextIO.closeOut feed)
val () = print (TextIO.inputAll (Child.textIn (getStdout sorter)))
val () = print (PolyML.makestring [reap upper, reap sorter, reap sorter])
val _ = Param.child (getStdout upper) handle DoublyRedirected => (print " twice"; Param.null)
"""


@pytest.mark.parametrize("backend", ["vm", "reference"])
def test_processes_chain_and_see_the_environment(backend):
    text = 'val () = MLton.ProcEnv.setenv {name = "MARK", value = "C"}' + PIPELINE
    statuses = "[W_EXITED, W_EXITSTATUS 0wx3, W_EXITSTATUS 0wx3]"
    assert output_of(text, f"--backend={backend}") == f"A\nB\nC\n{statuses} twice"


def test_temporary_files_and_descriptors(tmp_path):
    text = """
        val (name, out) = MLton.TextIO.mkstemps {prefix = "t", suffix = ".txt"}
        val again = MLton.TextIO.newOut (Posix.IO.dup (MLton.TextIO.outFd out), name)
        val () = (TextIO.output (out, "a"); TextIO.closeOut out)
        val () = (TextIO.output (again, "b"); TextIO.closeOut again; print name)
        val true = MLton.TextIO.inFd TextIO.stdIn = Posix.FileSys.stdin
    """
    file = tmp_path / output_of(text, cwd=tmp_path)
    assert (file.name[0], file.suffix, file.read_text()) == ("t", ".txt", "ab")
    assert file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("backend", ["vm", "reference"])
def test_size_counts_what_is_shared_once(backend):
    text = """
        val big = Array.array (100000, 0)
        val (one, two) = (MLton.size big, MLton.size [big, big])
        val () = print (Bool.toString (800000 <= one andalso one < two andalso two < 800200))
    """
    assert output_of(text, f"--backend={backend}") == "true"


def test_the_platform_is_named():
    text = "val () = print (MLton.Platform.OS.toString MLton.Platform.OS.host)"
    assert output_of(text) == output_of("val () = print (SMLofNJ.SysInfo.getOSName ())")
    assert output_of(text) == os.uname().sysname
