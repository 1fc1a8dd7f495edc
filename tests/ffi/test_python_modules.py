"""ML files as Python modules: imports, exception classes, pickles and signatures."""

import importlib
import inspect
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest

import gvm

LIBRARY = Path(__file__).with_name("library.sml")
ROOT = Path(__file__).parents[2]


def python(script, cwd):
    variables = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=cwd, env=variables, text=True, timeout=300)


@pytest.fixture(scope="module")
def importable(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    shutil.copy(LIBRARY, folder / "ml_library.sml")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patch.setattr(sys, "meta_path", sys.meta_path[:])
        patch.syspath_prepend(folder)
        gvm.enable_imports()
        yield folder


@pytest.fixture(scope="module", params=["loaded", "imported"])
def lib(request, importable):
    if request.param == "loaded":
        return gvm.load(LIBRARY, gc_stress=True)
    return importlib.import_module("ml_library")


def raised_by(function, *arguments):
    with pytest.raises(gvm.MLException) as caught:
        function(*arguments)
    return caught.value


def test_members_work(lib):
    assert lib.total(lib.Node(lib.Leaf, np.int64(2), lib.Node(lib.Leaf, 3, lib.Leaf))) == 5
    assert lib.Queue.list(lib.Queue.push(lib.Queue.empty, "a")) == ["a"]
    assert (lib.same("a", "a"), lib.same([1], [2]), lib.magnitude(-3)) == (True, False, 3)
    assert (lib.twice(lambda n: n * n, 3), lib.area(w=2, h=3)) == (81, 6)
    lib.sizes.clear()
    assert lib.sizes == [1, 2]
    assert "Json" in dir(lib) and not hasattr(lib, "absent")


def test_each_exception_has_a_class_of_its_own(lib):
    try:
        lib.Json.fail(7)
    except lib.Syntax:
        pytest.fail("another exception of the same name and type caught it")
    except lib.Json.Syntax as error:
        assert isinstance(error, gvm.MLException)
        assert (error.name, error.value) == ("Syntax", ("bad", 7))
    with pytest.raises(lib.Json.Empty):
        lib.Json.fail(0)


def test_python_raises_them_for_ml_to_handle(lib):
    def raising(error):
        def call():
            raise error

        return call

    assert lib.catching(raising(lib.Json.Syntax("why", 1))) == "why"
    assert lib.catching(raising(lib.Json.Empty)) == "empty"
    assert lib.catching(raising(gvm.MLException(lib.Json.Syntax("old", 1)))) == "old"
    with pytest.raises(lib.Syntax):
        lib.catching(raising(lib.Syntax("other", 1)))
    with pytest.raises(TypeError):
        lib.Json.Syntax(1, 1)


def test_classes_and_errors_are_values_of_type_exn():
    with gvm.Session() as ml:
        assert ml["map"](ml["exnName"], [ml["Div"], ml["Fail"]("x")]) == ["Div", "Fail"]
        assert [each.value for each in ml["map"](ml["Fail"], ["a"])] == ["a"]
        assert ml["rev"]([ml["Div"]])[0].name == "Div"
        make = ml.eval("fn () => let exception Local in raise Local end")
        kinds = {type(raised_by(make)) for _ in range(2)}
        assert len(kinds) == 2


def test_functions_have_names_signatures_and_comments(lib):
    assert (lib.Json.nest.__name__, lib.Json.nest.__qualname__) == ("nest", "Json.nest")
    assert (lib.Json.nest.__doc__, lib.scale.__doc__) == ("Nests a value.", "Multiplies each item.")
    assert lib.Json.Syntax.__doc__ == 'The text is "no" JSON.'
    assert list(inspect.signature(lib.Json.nest).parameters) == ["depth", "value"]
    assert str(inspect.signature(lib.area)) == "(*, h: 'int', w: 'int') -> 'int'"
    expected = "(factor: 'real', items: 'real list', /) -> 'real list'"
    assert str(inspect.signature(lib.scale)) == expected


def test_one_call_converts_a_whole_value(lib):
    json = lib.Json
    value = json.Obj([("a", json.Arr([json.Num(1.5), json.Null])), ("b", json.Bool(True))])
    plain = ("Obj", [("a", ("Arr", [("Num", 1.5), "Null"])), ("b", ("Bool", True))])
    assert gvm.to_python(value) == plain
    bare = dict.fromkeys(["Arr", "Num", "Bool", "Null"])
    assert gvm.to_python([value], Obj=dict, **bare) == [{"a": [1.5, None], "b": True}]
    options = [None, gvm.Some(None), gvm.Some(1)]
    figures = (lib.Box(w=1, h=2), lib.Tag(options), lib.Node(lib.Leaf, "x", lib.Leaf), lib.Leaf)
    plain = (("Box", {"w": 1, "h": 2}), ("Tag", options), ("Node", ("Leaf", "x", "Leaf")), "Leaf")
    assert gvm.to_python(figures) == plain
    with pytest.raises(ZeroDivisionError):
        gvm.to_python(value, Num=lambda _: 1 / 0)


def test_a_deep_value_converts(importable):
    json = importlib.import_module("ml_library").Json
    value, depth = gvm.to_python(json.nest(200_000, json.Null), Arr=None), 0
    while value != "Null":
        value, depth = value[0], depth + 1
    assert depth == 200_000


def test_values_and_errors_can_be_pickled(lib):
    tree = lib.Node(lib.Leaf, 4, lib.Leaf)
    data = [tree, lib.corner(1), gvm.Some(None), lib.Json.Null, lib.Box(w=1, h=2)]
    assert pickle.loads(pickle.dumps(data)) == data
    assert pickle.loads(pickle.dumps(lib.total))(pickle.loads(pickle.dumps(tree))) == 4
    error = pickle.loads(pickle.dumps(raised_by(lib.Json.fail, 1)))
    assert type(error) is lib.Json.Deep and error.value == lib.Json.Arr([lib.Json.Num(1.0)])
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(lib.Queue.empty)


def test_a_process_pool_passes_functions_values_and_errors(importable):
    json = importlib.import_module("ml_library").Json
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(json.nest, 1, json.Null).result(120) == json.Arr([json.Null])
        with pytest.raises(json.Syntax, match="bad"):
            pool.submit(json.fail, 2).result(120)


def test_the_cache_needs_no_compiler_and_notices_an_edit(importable):
    (importable / "project.mlb").write_text("$(SML_LIB)/basis/basis.mlb project.sml")
    script = (
        "import gvm, sys; gvm.enable_imports(); from project import answer;"
        "print(answer, 'gvm.compile.pipeline' in sys.modules)"
    )
    (importable / "project.sml").write_text("val answer = 1")
    assert [python(script, cwd=importable) for _ in range(2)] == ["1 True\n", "1 False\n"]
    (importable / "project.sml").write_text("val answer = 2")
    assert importlib.import_module("project").answer == 2


def test_a_failed_import_says_why(importable):
    (importable / "mistyped.sml").write_text('val x = 1 + "a"')
    (importable / "raising.sml").write_text("val x = 1 div 0")
    with pytest.raises(gvm.StaticError, match=r"mistyped\.sml"):
        importlib.import_module("mistyped")
    with pytest.raises(gvm.MLException, match="Div"):
        importlib.import_module("raising")
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("no_such_module")
