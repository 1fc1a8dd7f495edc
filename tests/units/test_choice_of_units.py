"""What an edit compiles again, and when a program is compiled whole instead."""

from pathlib import Path

import pytest
from unit_support import count_compilations, request_for, run

from gvm.backends.settings import Settings
from gvm.session import runner

FILES = ["a.sml", "b.sml", "c.sml"]
A = "structure A = struct fun small x = x + {} fun large 0 = {} | large n = n + large (n - 1) end"


@pytest.fixture(autouse=True)
def project():
    Path("a.sml").write_text(A.format(1, 0))
    Path("b.sml").write_text("val () = print (Int.toString (A.small 1))")
    Path("c.sml").write_text("val () = print (Int.toString (A.large 3))")


def compiled():
    return runner.compiled(request_for(FILES), in_units=True)


@pytest.mark.parametrize(
    ("constants", "shown", "expected"), [((1, 2), "28", ["a.sml"]), ((5, 0), "66", FILES[:2])]
)
def test_an_edit_reaches_those_that_inlined_it(constants, shown, expected, capfd, monkeypatch):
    compiled()
    sources = count_compilations(monkeypatch)
    Path("a.sml").write_text(A.format(*constants))
    assert (run(FILES, capfd, True)[1], sources) == (shown, expected)


def test_a_long_run_is_followed_by_a_whole_program(capfd, monkeypatch):
    monkeypatch.setattr(runner, "COMPILED_BYTES_A_SECOND", float("inf"))
    with runner.ImageRunner(compiled(), Settings(jit="off")) as first:
        first.run()
        first.finish_compiling(False)
    assert not compiled().units
    assert run(FILES, capfd, True)[1] == "2626"
    sources = count_compilations(monkeypatch)
    Path("c.sml").write_text("val () = print (Int.toString (A.large 4))")
    assert (run(FILES, capfd, True)[1], sources) == ("210", ["c.sml"])


def test_huge_interfaces_are_not_written(capfd):
    values = " ".join(f"val x{n} : t" for n in range(200))
    parts = " ".join(f"structure S{n} : S" for n in range(200))
    signatures = f" signature S = sig type t {values} end signature T = sig {parts} end"
    Path("a.sml").write_text(A.format(1, 0) + signatures)
    assert not compiled().units
    assert run(FILES, capfd, True)[1] == "26"
