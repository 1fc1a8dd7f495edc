"""Each program spins until it has had some CPU time, so there are samples on any machine.

What is asserted holds for every sample, or for nearly all of them by construction.
"""

import json
import signal
import subprocess

import pytest

from support import COLLECTORS, COMMAND, gvm, run_sml

SPIN = """\
fun count (0, sum) = sum | count (n, sum) = count (n - 1, (sum + n) mod 1009)
fun repeat ms work =
  let val timer = Timer.startCPUTimer ()
      fun used () = let val {usr, sys} = Timer.checkCPUTimer timer in Time.+ (usr, sys) end
  in while Time.toMilliseconds (used ()) < ms do work () end
val sink = ref 0
fun spin ms = repeat ms (fn () => sink := count (100000, !sink))
"""
FIRST = SPIN.count("\n") + 1


def profile_of(text, *options, status=0):
    result = run_sml(SPIN + text, "--profile", "--json", *options)
    assert result.status == status, result.err
    return json.loads(result.out)


def share(profile, table, column, **wanted):
    rows = [row for row in profile[table] if wanted.items() <= row.items()]
    running = profile["seconds"] - profile["collecting_seconds"]
    return sum(row[f"{column}_seconds"] for row in rows) / running


def test_time_is_split_as_it_was_spent():
    profile = profile_of("val _ = spin 100\nval _ = spin 300\n")
    assert share(profile, "lines", "total", line=FIRST) == pytest.approx(0.25, abs=0.1)
    assert share(profile, "lines", "total", line=FIRST + 1) == pytest.approx(0.75, abs=0.1)
    assert share(profile, "functions", "self", name="count", line=1) > 0.8
    assert share(profile, "functions", "self") == pytest.approx(1)


def test_inlined_functions_keep_their_names_and_their_callers():
    text = """\
fun outer n =
  let fun loop (0, sum) = sum
        | loop (i, sum) = loop (i - 1, (sum * 7 + i) mod 1009)
  in loop (n, 0) + 1 end
val _ = repeat 150 (fn () => sink := outer 100000)
"""
    assert "loop#" not in gvm("dump", "-", "--stage=bytecode", stdin=SPIN + text).out
    profile = profile_of(text)
    assert share(profile, "functions", "self", name="loop", line=FIRST + 1) > 0.7
    assert share(profile, "functions", "total", name="outer") > 0.7
    assert share(profile, "lines", "total", line=FIRST + 3) > 0.7


def test_functions_of_one_name_are_told_apart():
    twin = "val _ = let fun go 0 = () | go n = (spin 40; go (n - 1)) in go 3 end\n"
    names = [(row["name"], row["line"]) for row in profile_of(twin * 2)["functions"]]
    assert ("go", FIRST) in names
    assert ("go", FIRST + 1) in names


def test_the_basis_is_charged_to_the_line_that_called_it():
    profile = profile_of("""\
val big = IntInf.pow (3, 20000)
fun square () =
  let val product = big * big
  in sink := IntInf.sign product end
val _ = repeat 200 square
""")
    assert share(profile, "lines", "self", line=FIRST + 2) > 0.7
    assert share(profile, "functions", "self", kind="user") < 0.3
    assert {row["file"] for row in profile["lines"]} == {"<stdin>"}


@pytest.mark.parametrize("collector", [name for name in COLLECTORS if name != "arena"])
def test_collecting_is_shown_apart(collector):
    text = "val kept = List.tabulate (100000, ref)\nval _ = repeat 200 Gc.collect\n"
    profile = profile_of(text + "val _ = sink := length kept\n", f"--gc={collector}")
    assert profile["collecting_seconds"] > 0.5 * profile["seconds"]


def test_callers_are_seen_beneath_a_deep_stack_and_not_after_it():
    profile = profile_of(
        """\
fun down 0 = (spin 200; 0) | down n = 1 + down (n - 1)
val _ = sink := down 1000000
val _ = spin 200
""",
        "--gc=arena",
    )
    deep, after = (share(profile, "lines", "total", line=FIRST + n) for n in (1, 2))
    assert min(deep, after) > 0.2
    assert 0.9 < deep + after < 1.001
    assert share(profile, "functions", "total", name="down") <= deep + 0.001


@pytest.mark.parametrize(
    ("ending", "status", "outcome"),
    [
        ("val _ = OS.Process.exit OS.Process.failure", 1, "exited"),
        ("val _ = raise Div", 1, "uncaught"),
        ("fun f x = 1 + f x; val _ = f 0", 3, "stack"),
        ("fun f xs = if null xs then 0 else f (hd xs :: xs); val _ = f [1]", 3, "heap"),
    ],
)
def test_it_reports_however_the_program_ends(ending, status, outcome):
    limits = ["--max-heap=4M", "--max-stack=1M"]
    profile = profile_of(f"val _ = spin 200\n{ending}\n", *limits, status=status)
    assert profile["outcome"] == outcome
    assert share(profile, "lines", "total", line=FIRST) > 0


def test_exit_actions_are_profiled_too():
    profile = profile_of(
        'val _ = spin 60\nval _ = OS.Process.atExit (fn () => (spin 99; print ""))'
    )
    assert share(profile, "lines", "total", line=FIRST + 1) > 0.3


def test_it_reports_after_ctrl_c(tmp_path):
    path = tmp_path / "endless.sml"
    ready = 'val _ = (spin 60; print "ready\\n"; TextIO.flushOut TextIO.stdOut)\n'
    path.write_text(SPIN + ready + "fun forever () = forever ()\nval _ = forever ()\n")
    command = [*COMMAND, "run", "--profile", str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(signal.SIGINT)
        _, report = process.communicate(timeout=60)
    assert process.returncode == -signal.SIGINT
    assert b"The program was interrupted." in report
    assert b"endless.sml:1" in report


def test_the_report_leaves_the_output_alone_and_quotes_source_as_text(tmp_path):
    (tmp_path / "spin.sml").write_text(SPIN)
    (tmp_path / "[b].sml").write_text('(* [/red]\x1b[2J *) val _ = spin 80\nval _ = print "hi\\n"')
    (tmp_path / "all.mlb").write_text('$(SML_LIB)/basis/basis.mlb spin.sml "[b].sml"')
    words = ["run", "all.mlb", "-e", "1 + 1"]
    settings = {"cwd": tmp_path, "env": {"COLUMNS": "80"}}
    assert gvm(*words, **settings) == (0, "hi\n2\n", "")
    for _ in ("compiled", "cached"):
        result = gvm(*words, "--profile", **settings)
        assert (result.status, result.out) == (0, "hi\n2\n")
        assert "[b].sml:1" in result.err
        assert "(* [/red]\ufffd[2J *)" in result.err
        assert max(map(len, result.err.splitlines())) <= 80


def test_a_short_run_says_so():
    assert "too short" in gvm("run", "--profile", "-e", "1").err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "--profile", "--backend=c"], "leave out --backend=c"),
        (["run", "--json"], "only with --profile"),
        (["check", "--profile"], "only for run"),
    ],
)
def test_wrong_usage(words, message):
    result = gvm(*words, "-e", "1")
    assert result.status == 2
    assert message in result.err
