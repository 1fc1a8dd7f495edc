import csv
import html
import json
import random
import re
import subprocess

import pytest

from gvm.cli.options import SUITE
from gvm.gc.registry import BUILT_IN
from gvm.perf import bench
from gvm.perf.bench import GRAPH_FIB, Bench, fib_workload, suite_workload
from gvm.perf.estimates import Utilisation, margin_of_mean, student_t
from gvm.reports.units import duration, percentile, size
from support import gvm, page_in_browser
from support import program as installed

KB = 1 << 10
MB = 1 << 20
FREEING = [name for name in BUILT_IN if name != "arena"]


def bench_json(*words, status=0):
    result = gvm("bench", "--json", "--runs=1", *words)
    assert result.status == status, result.err
    return json.loads(result.out)


def program(tmp_path, text, name="program.sml"):
    (tmp_path / name).write_text(text)
    return str(tmp_path / name)


def test_the_arena_meets_its_limit_while_the_others_stay_flat():
    rows = bench_json("--n=20,28", "--max-heap=8M")["rows"]
    by_name = {(row["workload"], row["collector"]): row for row in rows}
    assert len(rows) == 2 * len(BUILT_IN)
    assert by_name["fib(20)", "arena"]["result"] == "ok"
    assert by_name["fib(28)", "arena"]["result"] == "heap full"
    for collector in FREEING:
        small, large = by_name["fib(20)", collector], by_name["fib(28)", collector]
        assert (small["result"], large["result"]) == ("ok", "ok")
        assert large["peak_heap"] < 1.5 * small["peak_heap"] < 8 * MB < large["allocated"]
        assert 0 < large["median_pause"] <= large["p99_pause"] <= large["longest_pause"]
        assert 0 < large["baseline_rss"] <= large["peak_rss"]


def test_every_call_of_fib_is_a_heap_node():
    """Below the root, a call is a ref, a Call and at last a Number; each pair has a Sum."""
    small, large = bench_json("--n=12,15", "--gc=arena")["rows"]
    more_calls = (2 * 987 - 1) - (2 * 233 - 1)  # fib n makes 2 fib (n + 1) - 1 calls.
    assert large["allocated"] - small["allocated"] == more_calls * 8 * 4


@pytest.mark.parametrize("collector", FREEING)
def test_graph_reduction_runs_in_850k(collector):
    assert gvm("run", GRAPH_FIB, f"--gc={collector}", "--max-heap=850K", "--", "30") == (
        0,
        "832040\n",
        "",
    )


def test_the_tables_fit_80_columns_and_keep_a_name_as_text(tmp_path):
    text = "val () = print (Int.toString (length (List.tabulate (300000, SOME))))"
    file = program(tmp_path, text, "[bold]é.sml")
    result = gvm("bench", file, "--runs=2", "--max-heap=4M", env={"COLUMNS": "80"})
    assert (result.status, result.err) == (0, "")
    assert max(map(len, result.out.splitlines())) <= 80
    assert "* [bold]é.sml with arena: heap full at its limit of 4.00M" in result.out
    assert result.out.count("generational") == 4
    for title in ("Time", "Pauses", "Memory"):
        assert f"{title} of [bold]é.sml, on the interpreter" in result.out


def test_the_sweep_finds_the_least_heap(tmp_path):
    file = program(
        tmp_path,
        "val kept = Array.array (50000, 0)\n"
        "val () = print (Int.toString (Array.sub (kept, length (CommandLine.arguments ()))))",
    )
    cheney, sweeping = bench_json(file, "--sweep", "--gc=cheney,mark-sweep")["sweeps"]
    assert 400_000 < sweeping["least_heap"] < 500_000
    assert 800_000 < cheney["least_heap"] < 900_000
    heaps = sweeping["heaps"]
    assert heaps == cheney["heaps"] == [row["max_heap"] for row in sweeping["rows"]]
    assert (heaps[0], heaps[-1]) == (sweeping["least_heap"], 8 * sweeping["least_heap"])
    fitting = [(heap, "ok") for heap in heaps if heap >= cheney["least_heap"]]
    assert [(row["max_heap"], row["result"]) for row in cheney["rows"]] == fitting


def test_the_sweep_is_plotted(tmp_path):
    words = ["--sweep", "--n=12", "--gc=cheney", "--runs=1", "--max-heap=40K", "--html=sweep.html"]
    result = gvm("bench", *words, cwd=tmp_path)
    assert "CPU time by the limit on the heap" in (tmp_path / "sweep.html").read_text()
    assert result.status == 0, result.err
    assert "1.25x" in result.out
    assert "█" in result.out


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("val () = raise Subscript", "uncaught exception Subscript"),
        ("val () = OS.Process.exit OS.Process.failure", "exit status 1"),
        (
            "val () = print (LargeInt.toString (Time.toMicroseconds (Time.now ())))",
            "the output differs",
        ),
    ],
)
def test_a_failed_program_is_a_row_and_status_1(tmp_path, text, verdict):
    rows = bench_json(program(tmp_path, text), "--gc=arena,cheney", status=1)["rows"]
    assert rows[1]["result"] == verdict


def test_a_limit_too_small_to_start_in_is_a_full_heap():
    rows = bench_json("--n=5", "--max-heap=1K")["rows"]
    assert {row["result"] for row in rows} == {"heap full"}


def test_a_static_error_is_reported_once(tmp_path):
    result = gvm("bench", program(tmp_path, "val x = y"))
    assert (result.status, result.out, result.err.count("program.sml:1:9")) == (1, "", 1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--gc=cheney,nothing"], "arena, mark-sweep, cheney, generational"),
        (["--n=ten"], "whole number"),
        (["--n=91"], "from 0 to 90"),
        (["--runs=0"], "whole number"),
        (["--max-heap=lots"], "850K"),
        (["-"], "standard input"),
        (["a.sml", "--n=5"], "--n is for the built-in program"),
        (["--suite", "--n=5"], "--suite has its own programs"),
        (["--suite", "--workloads=tree"], "choose from trees, cache"),
        (["--live=1M"], "only for --suite"),
        (["--gc-option", "nursery=1"], "nursery="),
        (["--csv=missing/rows.csv"], "its folder does not exist"),
        (["--csv=same", "--html=same"], "different files"),
    ],
)
def test_wrong_usage(words, message):
    result = gvm("bench", *words)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_figures_are_rounded_for_reading():
    assert [size(n) for n in (0, 999, 1000, 850 * KB, MB - 1, 1 << 30)] == [
        "0",
        "999",
        "0.98K",
        "850K",
        "1.00M",
        "1.00G",
    ]
    assert [duration(s) for s in (0, 4e-7, 0.01234, 0.9999, 1500)] == [
        "-",
        "0.40us",
        "12.3ms",
        "1.00s",
        "1500s",
    ]
    assert [percentile(list(range(200, 0, -1)), part) for part in (0.5, 0.99, 1)] == [100, 198, 200]


@pytest.mark.parametrize("backend", ["vm", "c"])
def test_a_library_is_linked(tmp_path, backend):
    (tmp_path / "seven.c").write_text("int seven(void) { return 7; }")
    library = str(tmp_path / "libseven.so")
    subprocess.run(["cc", "-shared", "-o", library, tmp_path / "seven.c"], check=True)
    file = program(tmp_path, 'val seven = _import "seven" : unit -> Int32.int; val 7 = seven ()')
    words = [file, "--gc=cheney", f"--backend={backend}"]
    assert bench_json(*words, "--link", library)["rows"][0]["result"] == "ok"
    result = gvm("bench", *words)
    assert result.status == 1 and "no C function `seven`" in result.err


@pytest.mark.parametrize("name", SUITE)
def test_a_workload_keeps_what_it_is_asked_to_and_prints_what_poly_does(name):
    workload = suite_workload(name, 256 * KB)
    result = gvm("heap", "--json", *workload.files, "--gc=mark-sweep", "--", *workload.arguments)
    assert 200 * KB < json.loads(result.out)["totals"]["peak_live"] < 400 * KB
    uses = [word for file in workload.files for word in ("--use", file)]
    command = [installed("poly"), "-q", "--error-exit", *uses, *workload.arguments]
    peer = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    assert result.err == peer.stdout


PLOT_PROBE = """<!doctype html><iframe src="page.html" width="1100"></iframe><script>
onload = () => {
  const view = frames[0], page = view.document, curves = [...page.querySelectorAll(".curve")];
  document.title = JSON.stringify({
    widths: curves.map(curve => curve.getBoundingClientRect().width),
    colours: curves.map(curve => view.getComputedStyle(curve).stroke),
    text: page.body.innerText,
    outside: view.performance.getEntriesByType("resource").length + page.scripts.length,
  });
}</script>"""


def test_the_suite_as_json_csv_and_a_page(tmp_path):
    words = ["--suite", "--workloads=queue,trees", "--live=1M", "--gc=mark-sweep,incremental"]
    words += ["--runs=2", "--gc-option=nursery=64K", "--json", "--csv=rows.csv", "--html=page.html"]
    result = gvm("bench", *words, cwd=tmp_path)
    assert result.status == 0, result.err
    rows = json.loads(result.out)["rows"]
    assert [row["gc_options"] for row in rows] == [[], ["nursery=64K"]] * 2
    with (tmp_path / "rows.csv").open(newline="") as file:
        lines = list(csv.DictReader(file))
    for row, line in zip(rows, lines, strict=True):
        first, second = row["run_seconds"]
        assert row["cpu_margin"] == pytest.approx(12.706 * abs(first - second) / 2, rel=1e-3)
        for window, share in row["utilisation"]:
            assert 0 <= share <= max(0, 1 - row["longest_pause"] / window) + 1e-9
        assert (line["tier"], line["collector"]) == ("interpreter", row["collector"])
        assert float(line["clock_seconds"]) == row["clock_seconds"] > 0
        assert float(line["mmu_1000us"]) == dict(row["utilisation"])[0.001]

    (tmp_path / "probe.html").write_text(PLOT_PROBE)
    title = re.search(r"<title>(.*)</title>", page_in_browser(tmp_path / "probe.html"))[1]
    seen = json.loads(html.unescape(title))
    assert len(seen["widths"]) == 4 and min(seen["widths"]) > 200
    assert (len(set(seen["colours"])), seen["outside"]) == (2, 0)
    for words in ("The whole suite, on the interpreter", "incremental had nursery=64K"):
        assert words in seen["text"]


def test_a_name_stays_text_in_the_page_and_in_a_spreadsheet(tmp_path):
    program(tmp_path, "", "=<b>.sml")
    words = ["=<b>.sml", "--gc=arena", "--runs=1", "--csv=rows.csv", "--html=page.html"]
    assert gvm("bench", *words, cwd=tmp_path).status == 0
    assert "interpreter,'=<b>.sml,arena" in (tmp_path / "rows.csv").read_text()
    assert "<b>" not in (tmp_path / "page.html").read_text()


def test_the_jit_is_named_as_the_tier():
    figures = bench_json("--n=5", "--gc=cheney", "--jit=auto")
    assert (figures["tier"], figures["rows"][0]["result"]) == ("jit", "ok")


@pytest.mark.parametrize(
    ("arrivals", "tier", "results"),
    [
        ([False, True], "interpreter", ["ok", "ok"]),
        ([True, False], "jit", ["ok", "the JIT gave no machine code"]),
    ],
)
def test_tiers_are_never_mixed_if_the_jit_fails(monkeypatch, arrivals, tier, results):
    def run_on_vm(workload, settings, *rest):
        has_code = arrivals.pop(0) and settings.jit == "eager"
        settings.jit = "off"
        trial = real(workload, settings, *rest)
        trial.tier = "jit" if has_code else trial.tier
        return trial

    real = bench.run_on_vm
    monkeypatch.setattr(bench, "run_on_vm", run_on_vm)
    runner = Bench({"arena": [], "cheney": []}, 1, MB, MB, "jit", print, print)
    assert ([row.result for row in runner.rows(fib_workload(5))], runner.tier) == (results, tier)


def test_confidence_intervals_match_the_published_table():
    table = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 9: 2.262, 30: 2.042, 999: 1.962}
    assert {freedom: round(student_t(freedom), 3) for freedom in table} == table
    assert margin_of_mean([1.0]) is None
    assert margin_of_mean([1.0, 2.0, 3.0]) == pytest.approx(4.303 / 3**0.5, rel=1e-3)


def test_minimum_utilisation_agrees_with_trying_every_window():
    generator = random.Random(5)
    for _ in range(200):
        ticks = "".join(generator.choice("p..") * generator.randint(1, 5) for _ in range(12))
        pauses = [(run.start(), len(run[0])) for run in re.finditer("p+", ticks)]
        window = generator.randint(1, len(ticks))
        starts = range(len(ticks) - window + 1)
        least = min(ticks[start : start + window].count(".") for start in starts)
        assert Utilisation(pauses, len(ticks)).minimum(window) == pytest.approx(least / window)
