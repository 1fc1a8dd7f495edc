import re
import sys

import pytest

from gvm.perf import __main__ as pages
from gvm.perf import basis, compiling, harness
from gvm.perf.measure import environment, measure
from support import ROOT, gvm

MB = 1 << 20


def python(text):
    return [sys.executable, "-c", text]


def test_peak_rss_is_the_childs_own():
    ballast = b"x" * (100 * MB)
    small = measure(python("pass"))
    large = measure(python(f"b'x' * {len(ballast) // 2}"))
    assert small.peak_rss < 30 * MB
    assert 50 * MB < large.peak_rss < 80 * MB


def test_status_and_streams_come_back():
    result = measure(python("import sys; print('x' * 200000); sys.exit('no')"))
    assert (result.status, len(result.output), result.errors) == (1, 200001, b"no\n")


@pytest.mark.parametrize("text", ["print(2)", "print(1); raise SystemExit(3)"])
def test_a_wrong_or_failed_run_is_not_timed(text):
    commands = {"ocaml": python("print(1)"), "gvm": python(text)}
    with pytest.raises(harness.Failure):
        harness.take_turns(commands, 1)


def test_every_program_has_a_twin_and_type_checks():
    sources = sorted(harness.PROGRAMS.glob("*.sml"))
    assert [path.with_suffix(".ml") for path in sources] == sorted(harness.PROGRAMS.glob("*.ml"))
    assert gvm("check", *map(str, sources)) == (0, "", "")


def test_the_compilers_input_does_nothing_when_run(monkeypatch):
    monkeypatch.setattr(compiling, "_COPIES", 1)
    assert gvm("run", "-", stdin=compiling.benchmarks_never_run()) == (0, "", "")


@pytest.mark.parametrize("group", basis.GROUPS)
def test_every_kernel_of_the_basis_reports_a_time(group, tmp_path):
    source = tmp_path / "kernels.sml"
    source.write_text(text := basis.program(group))
    settings = {"ONLY": "", "PERCENT": "1", "SECONDS": "0", "SCRATCH": str(tmp_path / "scratch")}
    run = harness.succeed([*harness.GVM, "run", str(source)], environment() | settings)
    assert list(basis.least_nanoseconds([run])) == re.findall(r'= kernel \("(.*?)"', text)


def test_a_tables_mean_leaves_out_text(capsys):
    table = harness.Table("Name", "A", "B")
    table.add("one", 2, "")
    table.add("two", 800, 0.05)
    table.add_mean()
    assert capsys.readouterr().out.splitlines()[1:] == [
        "| Name | A | B |",
        "|---|--:|--:|",
        "| one | 2.00 |  |",
        "| two | 800 | 0.050 |",
        "| **geometric mean** | 40.0 | 0.050 |",
    ]


def test_only_the_chosen_tables_of_a_page_are_replaced(monkeypatch):
    monkeypatch.setattr(pages, "output_of", lambda name: f"new {name}\n")
    page = "a\n<!-- python -m gvm.perf.x -->\nold\n<!-- end -->\nb\n"
    other = page.replace(".x", ".y")
    assert pages.remeasured(page + other, ["x"]) == page.replace("old", "new x\n") + other


def test_the_performance_page_names_harnesses_that_exist():
    page = (ROOT / "docs" / "performance.md").read_text("utf-8")
    names = [found[2] for found in pages.SECTION.finditer(page)]
    assert names and all((ROOT / "perf" / f"{name}.py").exists() for name in names)


def test_the_pause_programs_run():
    command = [sys.executable, "-m", "gvm.perf.pauses", "--size=1", "--backends=vm", "--no-peers"]
    result = measure([*command, "stack"], environment())
    assert result.status == 0, result.complaint()
    assert re.search(rb"\| stack, `vm`( \| [\d.,]+){5} ", result.output)
