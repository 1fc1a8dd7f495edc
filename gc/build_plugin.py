"""Compiles a collector, written as one Cython file, into a module that lies beside it.

If it defines `gvm_plugin_collector`, an object file for executables is made there too.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib.util
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

# The contract's inline functions are written for these.
_DIRECTIVES = "cdivision=True,boundscheck=False"
_FLAGS = ["-O2", "-g0", "-fno-strict-aliasing"]
# With a static initialiser, the compiler drops it and with it every reference to Python.
_WITHOUT_PYTHON = ["-DPyMODINIT_FUNC=static PyObject*", "-ffunction-sections", "-fdata-sections"]


def _clear_literals(c_file: Path) -> None:
    """Cython leaves the members that `Collector(...)` omits undefined. They must be zero."""
    literal = re.compile(r"^(  struct \w+_Collector __pyx_t_\d+);$", re.MULTILINE)
    c_file.write_text(literal.sub(r"\1 = {0};", c_file.read_text("utf-8")), "utf-8")


def _compile_for_executables(c_file: str, output: Path) -> int:
    output.unlink(missing_ok=True)
    if "*gvm_plugin_collector(void)" not in Path(c_file).read_text("utf-8"):
        return 0
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
    flags = [*_FLAGS, *_WITHOUT_PYTHON, "-fPIC", "-w", f"-I{sysconfig.get_path('include')}"]
    return subprocess.call([*compiler, *flags, "-c", c_file, "-o", str(output)])


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m gvm.gc.build_plugin", description=__doc__)
    parser.add_argument("source", type=Path, metavar="FILE.pyx")
    source = parser.parse_args().source.resolve()
    if source.suffix != ".pyx" or not source.stem.isidentifier() or not source.is_file():
        parser.error(f"{source} is not a file named like my_collector.pyx")
    if not all(map(importlib.util.find_spec, ("Cython", "setuptools"))):
        parser.error("this needs Cython and setuptools: pip install cython setuptools")

    from setuptools import Extension, setup

    # In an empty folder, setuptools finds no project's settings to apply.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        # Cython finds a .pxd file by its path, and in a checkout gc/ does not lie inside gvm/.
        package = Path(folder, "gvm")
        package.mkdir()
        (package / "__init__.py").touch()
        (package / "gc").symlink_to(Path(__file__).resolve().parent)
        c_file = f"{folder}/{source.stem}.c"
        cython = [sys.executable, "-m", "cython", "-3", "-X", _DIRECTIVES, "-I", folder]
        if subprocess.call([*cython, str(source), "-o", c_file]):
            return 1
        _clear_literals(Path(c_file))
        extension = Extension(source.stem, [c_file], extra_compile_args=_FLAGS)
        setup(
            name=source.stem,
            ext_modules=[extension],
            script_args=["--quiet", "build_ext", "-b", str(source.parent), "-t", folder],
        )
        return _compile_for_executables(c_file, source.with_suffix(".o"))


if __name__ == "__main__":
    sys.exit(main())
