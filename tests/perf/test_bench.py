import json
import subprocess

import pytest

from gvm.gc.registry import BUILT_IN
from gvm.perf.bench import GRAPH_FIB, percentile
from gvm.reports.units import duration, size
from support import gvm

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
    assert result.out.count("generational") == 3


def test_the_sweep_finds_the_least_heap(tmp_path):
    file = program(
        tmp_path,
        "val kept = Array.array (50000, 0)\n"
        "val () = print (Int.toString (Array.sub (kept, length (CommandLine.arguments ()))))",
    )
    cheney, sweeping = bench_json(file, "--sweep", "--gc=cheney,mark-sweep")["sweeps"]
    assert 400_000 < sweeping["least_heap"] < 500_000
    assert 800_000 < cheney["least_heap"] < 900_000
    assert [row["result"] for row in cheney["rows"]] == ["ok"] * 7


def test_the_sweep_is_plotted():
    result = gvm("bench", "--sweep", "--n=12", "--gc=cheney", "--runs=1", "--max-heap=40K")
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
