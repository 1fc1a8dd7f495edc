"""The collectors and the primitives link into a C program without Python."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from gvm import built
from gvm.buildglue.toolchain import COMPILER
from gvm.gc.registry import BUILT_IN
from support import ROOT

MAIN = "int run(const char*); int main(int count, char** words) { return run(words[1]); }\n"


def call(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def executable(tmp_path_factory):
    folder = tmp_path_factory.mktemp("native")
    (folder / "gvm").mkdir()
    (folder / "gvm/__init__.py").touch()
    for name in ("gc", "runtime"):
        (folder / "gvm" / name).symlink_to(ROOT / name)
    (folder / "main.c").write_text(MAIN)
    source = Path(__file__).with_name("native_main.pyx")
    cython = [sys.executable, "-m", "cython", "-3", "-Xcdivision=True", "-I", folder]
    call(*cython, source, "-o", folder / "run.c")

    library = built.path("libgvm.a")
    # Asking for every entry point keeps the linker from dropping one that needs Python.
    symbols = re.findall(r" T (_?gvm_\w+)$", call("nm", "-g", library), re.MULTILINE)
    assert len(symbols) > 50
    call(
        *(*COMPILER, "-O1", "-w", f"-I{sysconfig.get_path('include')}"),
        *("-ffunction-sections", "-fdata-sections", "-DPyMODINIT_FUNC=static PyObject*"),
        "-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections",
        *(f"-Wl,-u,{symbol}" for symbol in symbols),
        *("main.c", "run.c", library, "-lm", "-o", "program"),
        cwd=folder,
    )
    return folder / "program"


def test_no_python_symbol_is_needed(executable):
    assert not re.findall(r"\b_*Py\w+", call("nm", "-u", executable))


@pytest.mark.parametrize("collector", BUILT_IN)
def test_primitives_run_on_the_collector(executable, collector):
    text, collections = call(executable, collector).split()
    assert text == "".join(map(str, range(3000)))
    assert (int(collections) > 0) == (collector != "arena")
