import os
import subprocess
import sys

import pytest

from gvm.gc.inspect.mutator import Mutator
from gvm.gc.registry import CollectorError
from support import ROOT, gvm

EXAMPLE = (ROOT / "examples/collector/mark_compact.pyx").read_text()
# One build serves every test: the environment chooses a fault when the module is imported.
FAULTS = """
import os

cdef bint forgetful(Heap* heap, Value* slot) noexcept nogil:
    return False

# As source for version 1 of the contract may fill in its table.
table = Collector(
    version=CONTRACT_VERSION, state_bytes=sizeof(State), open=open_heap, close=close_heap,
    refill=refill, collect=collect, survived=survived, statistics=statistics,
)
if os.environ.get("FAULT") == "version":
    table.version += 1
elif os.environ.get("FAULT") == "incomplete":
    table.refill = NULL
elif os.environ.get("FAULT") == "forgetful":
    table.survived = forgetful
"""
TREES = """
datatype tree = Leaf | Node of tree * tree
fun make 0 = Leaf | make n = Node (make (n - 1), make (n - 1))
fun count Leaf = 0 | count (Node (a, b)) = 1 + count a + count b
val () = print (Int.toString (foldl op+ 0 (List.tabulate (100, fn _ => count (make 12)))))
"""


def python(*words, cwd):
    return subprocess.run([sys.executable, *words], cwd=cwd, capture_output=True, text=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plug-in")
    (folder / "their").mkdir()
    (folder / "their/compact.pyx").write_text(EXAMPLE + FAULTS)
    build = python("-m", "gvm.gc.build_plugin", "their/compact.pyx", cwd=folder)
    assert build.returncode == 0, build.stderr
    return folder


def conformance(folder):
    return python("-m", "gvm.gc.conformance", "--seeds=1", "their.compact", cwd=folder)


def test_the_example_conforms(folder):
    result = conformance(folder)
    assert (result.returncode, result.stdout.count("... ok")) == (0, 8)


def test_conformance_fails_a_faulty_collector(folder, monkeypatch):
    monkeypatch.setenv("FAULT", "forgetful")
    result = conformance(folder)
    assert result.returncode == 1
    assert "FAILED: `survived` lost a live object" in result.stdout


@pytest.mark.parametrize("option", ["--gc-stress", "--max-heap=200K"])
def test_a_program_runs_on_the_example(folder, option):
    assert gvm("run", "-", "--gc=their.compact", option, stdin=TREES, cwd=folder) == (
        0,
        "409500",
        "",
    )


@pytest.mark.parametrize(
    ("fault", "message"), [("version", "version 3 of the contract"), ("incomplete", "incomplete")]
)
def test_an_unfit_plugin_is_refused(folder, fault, message):
    result = gvm("run", "-", "--gc=their.compact", stdin=TREES, cwd=folder, env={"FAULT": fault})
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    "name", ["", "cheny", "mark sweep", "no.such", "json", "cheney\0", "é\udcff"]
)
def test_a_wrong_name_is_answered_with_the_right_ones(name):
    with pytest.raises(CollectorError, match="arena, mark-sweep, cheney, generational"):
        Mutator(name, 1, 1 << 20, False)


def test_a_plugin_that_fails_to_load_says_why(tmp_path, monkeypatch):
    (tmp_path / "needy.py").write_text("import absent_dependency")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CollectorError, match=r"failed to load.*absent_dependency"):
        Mutator("needy", 1, 1 << 20, False)


def test_unreachable_files_are_closed(folder, tmp_path):
    text = '(TextIO.output (TextIO.openOut "f", "abc"); Gc.collect (); OS.FileSys.fileSize "f")'
    settings = {"PYTHONPATH": os.pathsep.join([str(folder), *sys.path])}
    assert gvm("run", "--gc=their.compact", "-e", text, cwd=tmp_path, env=settings).out == "3\n"
