import json
import subprocess
from itertools import pairwise

import pytest

import gvm as api
from support import gvm, run_sml

PROGRAM = """
fun build (0, items) = items | build (n, items) = build (n - 1, n :: items)
val kept = build (300000, [])
val () = Gc.collect ()
val () = print (Int.toString (#collections (Gc.statistics ()) + 0 * length kept))
"""


def read_log(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def check_log(pauses, collections):
    """For PROGRAM, in which all of a nursery of 64K survives."""
    minor = [pause for pause in pauses if pause["kind"] == "minor"]
    assert len([pause for pause in pauses if pause["kind"] != "refill"]) == collections
    assert len(minor) > 60
    assert {(p["cause"], p["promoted_bytes"], p["survival"]) for p in minor[1:]} == {
        ("allocation", 64 << 10, 1.0)
    }
    last = pauses[-1]
    assert (last["kind"], last["cause"], last["full"]) == ("full", "request", True)
    assert 4_800_000 <= last["survived_bytes"] == last["live_bytes"] < last["heap_bytes"]
    for pause, following in pairwise(pauses):
        assert 0 <= pause["cpu_seconds"] <= pause["seconds"] <= following["start"] - pause["start"]


@pytest.mark.parametrize("words", [["run"], ["run", "--backend=c"], ["run", "--sandbox"], ["heap"]])
def test_each_pause_has_a_line(words, tmp_path):
    log = tmp_path / 'é "log".jsonl'
    result = gvm(*words, "-", f"--gc-log={log}", "--gc-option", "nursery=64K", stdin=PROGRAM)
    assert (result.status, result.err) == (0, "")
    check_log(read_log(log), int(result.out[:2]))


def test_an_executable_has_defaults_that_the_environment_overrides(tmp_path):
    built = ["--gc-option=nursery=64K", '--gc-log=a"\\.log', "-o", "main"]
    assert gvm("build", "-", "--backend=c", *built, stdin=PROGRAM, cwd=tmp_path).status == 0

    def run(**variables):
        return subprocess.run("./main", cwd=tmp_path, env=variables, capture_output=True, text=True)

    collections = int(run().stdout)
    check_log(read_log(tmp_path / 'a"\\.log'), collections)
    assert int(run(GVM_GC_OPTIONS="nursery=1M,growth=4", GVM_GC_LOG="b").stdout) < 10
    assert read_log(tmp_path / "b")[0]["promoted_bytes"] > 1_000_000
    assert run(GVM_GC="cheney").returncode == 0  # It has no nursery.
    for wrong, message in [("GVM_GC_OPTIONS", "nursery=1K to 1G"), ("GVM_GC_LOG", "cannot write")]:
        result = run(**{wrong: "no/such"})
        assert (result.returncode, result.stdout) == (2, "")
        assert message in result.stderr


@pytest.mark.parametrize(
    "option",
    ["size=1M", "nursery", "nursery=", "nursery=1Q", "growth=1", "growth=nan", "pause=1", "", "é"],
)
def test_a_wrong_option_lists_what_is_accepted(option):
    result = run_sml('print "ran"', "--gc=incremental", "--gc-option", option)
    assert (result.status, result.out) == (2, "")
    for accepted in ("nursery=1K to 1G", "growth=1.1 to 100", "pause=50us to 10s"):
        assert accepted in result.err


@pytest.mark.parametrize("collector", ["generational", "incremental", "cheney", "mark-sweep"])
def test_more_growth_makes_full_collections_rarer(collector):
    def full_collections(growth):
        with api.Session(gc=collector, gc_options={"growth": growth}) as session:
            session.eval("length (List.tabulate (1000000, SOME))")
            return session.heap().full_collections

    assert full_collections(1.2) > 2 * full_collections(8)


@pytest.mark.parametrize("log", ["main.sml", "no/such/folder", ""])
def test_a_log_that_would_do_harm_or_fail_is_refused(log, tmp_path):
    (tmp_path / "main.sml").write_text(PROGRAM)
    result = gvm("run", "main.sml", f"--gc-log={log}", cwd=tmp_path)
    assert (result.status, result.out, result.err[:6]) == (2, "", "error:")
    assert (tmp_path / "main.sml").read_text() == PROGRAM


def test_the_log_goes_on_when_the_collector_changes(tmp_path):
    lines = "Gc.collect ();\n:gc cheney\nGc.collect ();\n"
    assert gvm("repl", "--gc-log=log", stdin=lines, cwd=tmp_path).err == ""
    assert [pause["cause"] for pause in read_log(tmp_path / "log")].count("request") >= 2
