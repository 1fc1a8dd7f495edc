"""The example needs all of the contract: overwrites, steps and options, from every mutator."""

import json
import shutil
import subprocess
import sys

import pytest

from support import ROOT, gvm

# Each round hangs a new list on old holders, and drops it in one of the ways that a store can.
# Only counting frees those lists, since the program ends before the first trace that it needs.
PROGRAM = """
val cell = ref [0]
val items = Array.array (3, [0])
val empty = Array.array (3, [] : int list)
fun churn 0 = () | churn n = (cell := !cell @ []; ignore (Array.array (100, n)); churn (n - 1))
fun fulls () = #fullCollections (Gc.statistics ())
fun dies (hang, drop) =
  let
    val weak = let val list = List.tabulate (20, fn n => n) in hang list; MLton.Weak.new list end
    val held = (churn 2000; isSome (MLton.Weak.get weak))
  in drop (); churn 2000; held andalso not (isSome (MLton.Weak.get weak)) end
fun inArray list = Array.update (items, 1, list)
val other = ref [0]
val ways =
  [(fn list => other := list, fn () => other := []),
   (inArray, fn () => Array.update (items, 1, [])),
   (inArray, fn () => Array.update (items, 1, [1])),
   (inArray, fn () => Array.copy {src = empty, dst = items, di = 0})]
val earlier = (Gc.collect (); fulls ())
val () = app (fn way => print (Bool.toString (dies way) ^ " ")) ways
val () = print (Int.toString (fulls () - earlier + length (!other) + length (Array.sub (items, 1))))
"""
CYCLES = """
datatype ring = End | Link of ring ref * string
fun ring () =
  let val next = ref End in next := Link (next, CharVector.tabulate (200, chr)); next end
val kept = Array.tabulate (500, fn _ => ring ())
fun loop n = if n < 50000 then (Array.update (kept, n mod 500, ring ()); loop (n + 1)) else ()
fun letter (Link (_, text)) = substring (text, 65, 1) | letter End = ""
val () = (loop 0; print (letter (!(Array.sub (kept, 7)))))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counting")
    source = shutil.copy(ROOT / "examples/collector/reference_counting.pyx", folder)
    subprocess.run([sys.executable, "-m", "gvm.gc.build_plugin", source], check=True)
    return folder


def run(folder, program, *options):
    return gvm("run", "-", "--gc=reference_counting", *options, stdin=program, cwd=folder)


def test_it_conforms(folder):
    command = [sys.executable, "-m", "gvm.gc.conformance", "--seeds=1", "reference_counting"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (result.returncode, result.stdout.count("... ok")) == (0, 8)


@pytest.mark.parametrize("mutator", ["--jit=off", "--jit=eager", "--backend=c"])
def test_each_kind_of_overwrite_frees_the_old_value(folder, mutator):
    assert run(folder, PROGRAM, mutator) == (0, "true true true true 0", "")


def test_cycles_are_collected(folder):
    assert run(folder, CYCLES, "--max-heap=2M") == (0, "A", "")


def test_a_small_budget_spreads_the_freeing_over_steps(folder):
    def steps(budget):
        assert run(folder, PROGRAM, f"--gc-option=budget={budget}", "--gc-log=log").status == 0
        lines = (folder / "log").read_text().splitlines()
        return [json.loads(line)["kind"] for line in lines].count("step")

    assert steps("1M") == 0 < steps("16")
    assert "budget=8 to 1G" in run(folder, "", "--gc-option=nursery=1M").err


def test_machine_code_gets_the_new_barrier_when_the_collector_changes(folder):
    definitions, checks = PROGRAM.split("val earlier")
    lines = f"{definitions};\n:gc reference_counting\nval earlier{checks};\n"
    assert "true true true true 0" in gvm("repl", "--jit=eager", stdin=lines, cwd=folder).out
