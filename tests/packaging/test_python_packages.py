"""What the author of a Python package in ML ships: a stub that mypy checks, and a wheel."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

from support import ROOT, missing

PACKAGE = ROOT / "examples/python/package"


def python(*words, cwd, path=()):
    folders = [*map(str, path), str(ROOT)]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(folders), "MYPYPATH": str(cwd)}
    command = [sys.executable, *map(str, words)]
    result = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


# With --strict, an `ignore` that hides no error is an error itself.
CLIENT = """
from __future__ import annotations
from typing import assert_never, assert_type
import ml_library as lib
from ml_library import Json, Queue

def size(value: Json.t) -> int:
    match value:
        case Json.Null | Json.Bool() | Json.Num():
            return 1
        case Json.Arr(items):
            return sum(map(size, items))
        case Json.Obj(fields):
            return sum(size(item) for _, item in fields)
        case _:
            assert_never(value)

def forgetful(tree: lib.tree[int]) -> int:  # type: ignore[return]
    match tree:
        case lib.Node(_, item, _):
            return item

size(Json.nest(2, Json.Arr([Json.Null, Json.Num(1)])))
lib.total(lib.Node(lib.Leaf, 1, lib.Leaf))
assert_type(lib.scale(2, [1.0]), list[float])
assert_type(lib.corner(1).y, str)
queue: Queue.t[str] = Queue.empty
assert_type(Queue.list(Queue.push(queue, "a")), list[str])
assert_type(lib.twice(lambda n: n + 1, lib.area(w=1, h=2) + lib.area({"w": 1, "h": 2})), int)
try:
    raise Json.Syntax("why", 1)
except Json.Syntax as error:
    assert_type(error.value, tuple[str, int])
lib.total(lib.Node(lib.Leaf, "a", lib.Leaf))  # type: ignore[arg-type]
Json.nest("2", Json.Null)  # type: ignore[call-overload]
lib.area(w=1)  # type: ignore[call-overload]
lib.corner(1).z  # type: ignore[attr-defined]
"""


def test_mypy_checks_calls_and_matches_with_the_stub(tmp_path):
    if not find_spec("mypy"):
        missing("mypy")
    shutil.copy(ROOT / "tests/ffi/library.sml", tmp_path / "ml_library.sml")
    python("-m", "gvm", "stubs", "ml_library.sml", cwd=tmp_path)
    (tmp_path / "client.py").write_text(CLIENT)
    # A checkout's layout is not the package's, so mypy gets the few classes that stubs name.
    (tmp_path / "gvm.pyi").write_text(
        "from typing import Any, Generic, TypeVar\nT = TypeVar('T')\n"
        "class Handle: ...\nclass Data(Handle): ...\n"
        "class MLException(Exception):\n    value: Any\n"
        "class Ref(Generic[T]): ...\nclass Some(Generic[T]): ...\n"
    )
    python("-m", "mypy", "--strict", "--no-site-packages", "client.py", cwd=tmp_path)


def test_the_example_package_works_as_an_installed_wheel(tmp_path):
    source = shutil.copytree(PACKAGE, tmp_path / "source")
    python("-m", "gvm", "stubs", "sudoku/solver.sml", "-o", tmp_path / "new.pyi", cwd=source)
    assert (tmp_path / "new.pyi").read_text() == (source / "sudoku/solver.pyi").read_text()
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--target", "site"]
    python("-m", "pip", "install", *offline, source, cwd=tmp_path)  # It builds a wheel first.
    assert (tmp_path / "site/sudoku/solver.pyi").exists()
    script = "import sudoku; print(sudoku.solve('0' * 81).value[:18], sudoku.solve('1' * 81))"
    output = python("-c", script, cwd=tmp_path, path=[tmp_path / "site"])
    assert output == "123456789456789123 Unsolvable\n"
