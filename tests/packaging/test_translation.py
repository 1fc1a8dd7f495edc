"""The translation of annotated Python to Cython keeps its meaning, or fails loudly."""

import importlib.util
from pathlib import Path

import pytest
import sample_pass

from gvm.buildglue import checkout, passes
from gvm.compile import large_stack
from gvm.frontend.diagnostics import LimitError


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    texts = {"frontend/sample.py": Path(sample_pass.__file__).read_text()}
    passes.compile_passes("sample", texts, folder)
    path = folder / f"frontend/sample{checkout.EXTENSION_SUFFIX}"
    spec = importlib.util.spec_from_file_location("gvm.frontend.sample", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.parametrize("case", [name for name in dir(sample_pass) if name.startswith("case_")])
def test_same_result_as_python(compiled, case):
    assert repr(getattr(compiled, case)()) == repr(getattr(sample_pass, case)())


def test_a_wrong_annotation_is_an_exception(compiled):
    with pytest.raises(TypeError):
        compiled.Pair("left", "right")
    with pytest.raises(OverflowError):
        compiled.doubled(2**62)


USES = "read_field write_field update_field call_method call_final_method index_list slice_text"


@pytest.mark.parametrize("use", USES.split())
def test_none_in_place_of_an_object_is_an_exception(compiled, use):
    with pytest.raises((AttributeError, TypeError), match="None"):
        getattr(compiled, use)(None)


def test_endless_recursion_does_not_overflow_the_stack(compiled, monkeypatch):
    monkeypatch.setattr(large_stack, "_MAX_STACK_BYTES", 4 << 20)
    with pytest.raises(LimitError, match="nested too deeply"):
        large_stack.call(lambda: compiled.endless(compiled.Node()))
