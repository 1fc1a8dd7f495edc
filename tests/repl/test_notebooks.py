"""The Jupyter kernel, driven by nbclient."""

import nbformat
import pytest
from nbclient import NotebookClient

from support import gvm


@pytest.fixture
def kernel_folders(tmp_path, monkeypatch):
    for name in ("JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    result = gvm("kernel", "install")
    assert result.status == 0 and str(tmp_path) in result.out


def streamed(cell, name="stdout"):
    return "".join(output.text for output in cell.outputs if output.get("name") == name)


def failure(cell):
    return "".join(output.evalue for output in cell.outputs if output.output_type == "error")


def test_a_notebook_runs(kernel_folders):
    sources = [
        'fun square x = x * x\nval pair = (square 3, SOME "a");\nprint "caf\\195\\169\\n"',
        "val kept = 1; square 1.5; val kept = 2",
        "fun first (x :: _) = x",
        "first [] : int",
        "val n = 2\n:step square 2\n:type map",
        ":heap",
        "while true do ()",
        "OS.Process.exit OS.Process.failure : unit",
        "kept",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in sources])
    client = NotebookClient(
        notebook,
        kernel_name="gvm",
        allow_errors=True,
        interrupt_on_timeout=True,
        timeout_func=lambda cell: 1 if cell.source.startswith("while") else 60,
    )
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        completed = client.wait_for_reply(client.kc.complete("1 + List.fol", 12))["content"]
    bound, wrong, doubtful, raising, commands, heap, endless, exiting, last = notebook.cells
    assert streamed(bound).splitlines() == [
        "val square = fn : int -> int",
        'val pair = (9, SOME "a") : int * string option',
        "café",
        "val it = () : unit",
    ]
    assert "`square` cannot take this argument" in failure(wrong)
    assert "not exhaustive" in streamed(doubtful, "stderr") and not failure(doubtful)
    assert "uncaught exception Match" in failure(raising)
    assert streamed(commands).splitlines()[1:4] == ["square 2", "2 * 2", "4"]
    assert streamed(commands).endswith("map : ('a -> 'b) -> 'a list -> 'b list\n")
    assert heap.outputs[0].data["text/html"].startswith("<iframe")
    assert failure(endless) == "interrupted"
    assert failure(exiting) == "the program exited with status 1"
    assert streamed(last) == "val it = 1 : int\n"
    assert {"foldl", "foldr"} <= set(completed["matches"]) and completed["cursor_start"] == 9
