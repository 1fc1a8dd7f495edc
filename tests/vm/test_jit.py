"""Machine code does all that the interpreter does, and the interpreter carries on without it."""

import marshal
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import gvm as api
from gvm.vm.jit import numbers, objects
from gvm.vm.opcodes import FALLS, OPCODES
from support import COLLECTORS, COMMAND, ROOT, decode, gvm, run_sml

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.uname().machine not in ("x86_64", "aarch64"),
    reason="the JIT is for Linux on x86-64 and arm64",
)

PROGRAMS = sorted(
    path.with_suffix(".sml")
    for folder in ("golden", "control")
    for path in (ROOT / "tests" / folder).rglob("*.out")
)
ENDLESS = {
    "loop": "fun spin n = spin ((n + 1) mod 1000) val () = spin 0",
    "recursion": "fun fib n = if n < 2 then n else fib (n - 1) + fib (n - 2) val _ = fib 90",
    "tail calls": """
        fun ping n = if n > 5 then pong 0 else pong (n + 1)
        and pong n = if n < 0 then (ping n; ping 1; ()) else if n > 9 then ping 1 else ping n
        val () = if null (CommandLine.arguments ()) then ping 0 else pong 0
    """,
}
SUM = """
    fun sum (0, total) = total | sum (n, total) = sum (n - 1, (total + n) mod 1000003)
    val () = print (Int.toString (sum (5000000, 0)))
"""
DIGEST_BYTES = 24  # Saved code follows its checksum and its image's digest.
SUMMED = str(5000000 * 5000001 // 2 % 1000003)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def start(text, folder):
    (folder / "program.sml").write_text(text)
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder), "FOLDER_OF_TEST": str(folder)}
    return subprocess.Popen([*COMMAND, "run", "program.sml"], cwd=folder, env=environment)


def helpers_of(folder):
    return [
        process
        for process in psutil.process_iter(["cmdline", "environ"])
        if (process.info["environ"] or {}).get("FOLDER_OF_TEST") == str(folder)
        if "gvm.vm.jit.helper" in " ".join(process.info["cmdline"] or [])
    ]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_golden_program(program, tmp_path):
    turn = PROGRAMS.index(program)
    options = [f"--gc={COLLECTORS[turn % len(COLLECTORS)]}", *["--gc-stress"] * (turn % 3 == 0)]
    loud = {"GVM_VERIFY_IR": "1"}  # Or else a helper that failed would go unnoticed.
    result = gvm("run", "--jit=eager", *options, program, cwd=tmp_path, env=loud, timeout=120)
    assert "Traceback" not in result.err and "LLVM" not in result.err
    assert (result.status, result.out) == (0, decode(program.with_suffix(".out").read_bytes()))


def test_only_rare_opcodes_are_left_to_the_interpreter():
    in_translation = "move call apply primitive pass receive catch trace big_add big_sub big_mul"
    known = {*in_translation.split(), *objects.MEANINGS, *numbers.VALUES}
    known |= {f"{sense}_{test}" for sense in ("if", "unless", "is") for test in numbers.TESTS}
    left = {
        name
        for name, opcode in OPCODES.items()
        if opcode.flow == FALLS and not known & {name, name.rstrip("0123456789")}
    }
    assert left - {"if_equal", "unless_equal"} == {
        *("set_cell", "uncaught", "mark", "packed", "set_packed")
    }


@pytest.mark.parametrize("kind", ENDLESS)
def test_running_code_is_compiled_and_still_stops_for_ctrl_c(kind, tmp_path):
    process = start(ENDLESS[kind], tmp_path)
    try:
        wait_until(lambda: list(tmp_path.rglob("*-jit")))
        time.sleep(0.05)
        maps = [each.perms for each in psutil.Process(process.pid).memory_maps(grouped=False)]
        assert not [perms for perms in maps if "w" in perms and "x" in perms]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    finally:
        process.kill()


def test_no_helper_outlives_its_program_or_is_its_child(tmp_path):
    process = start(ENDLESS["loop"], tmp_path)
    try:
        wait_until(lambda: any(each.name() != "sh" for each in helpers_of(tmp_path)))
        for helper in helpers_of(tmp_path):
            assert helper.name() == "sh" or helper.ppid() != process.pid
    except psutil.NoSuchProcess:
        pass
    finally:
        process.kill()
    wait_until(lambda: not helpers_of(tmp_path))


def test_a_damaged_or_foreign_entry_is_never_run(tmp_path):
    process = start(ENDLESS["loop"], tmp_path)
    try:
        wait_until(lambda: list(tmp_path.rglob("*-jit")))
    finally:
        process.kill()
    (foreign,) = (path.read_bytes() for path in tmp_path.rglob("*-jit"))
    cache = {"XDG_CACHE_HOME": str(tmp_path / "other")}
    (tmp_path / "sum.sml").write_text(SUM)
    gvm("run", "--jit=off", "sum.sml", cwd=tmp_path, env=cache)
    (entry,) = (path for path in (tmp_path / "other").rglob("*") if path.is_file())
    for content in (foreign, foreign[:40], b""):
        entry.with_name(entry.name + "-jit").write_bytes(content)
        assert gvm("run", "sum.sml", cwd=tmp_path, env=cache) == (0, SUMMED, "")


def saved_pieces(folder):
    return [
        piece
        for path in folder.glob("gvm/*/*-jit")
        for piece in marshal.loads(path.read_bytes()[2 * DIGEST_BYTES :])[1]
    ]


def test_a_program_that_ends_before_its_helper_gets_code_in_a_later_run(tmp_path):
    (tmp_path / "sum.sml").write_text(SUM.replace("5000000", "20000000"))
    expected = (0, str(20000000 * 20000001 // 2 % 1000003), "")
    cache = {"XDG_CACHE_HOME": str(tmp_path)}
    wait_until(
        lambda: gvm("run", "sum.sml", cwd=tmp_path, env=cache) != expected or saved_pieces(tmp_path)
    )
    assert gvm("run", "sum.sml", cwd=tmp_path, env=cache) == expected
    assert saved_pieces(tmp_path)


def test_a_gap_that_becomes_hot_is_compiled(tmp_path):
    text = """
        val isLate = ref false
        fun late n = if (n * 7 + 1) mod 1001 * 3 mod 11 * n mod 13 = 2 then n + 1 else n * 3 mod 97
        fun step n = if !isLate then late n else n mod 5 + 1
        fun repeat (0, n) = n | repeat (count, n) = repeat (count - 1, step n)
        fun forever n = (isLate := OS.FileSys.access ("late", []); forever (repeat (100000, n)))
        val () = forever 0
    """
    process = start(text, tmp_path)
    try:
        wait_until(lambda: saved_pieces(tmp_path))
        gaps = {op for piece in saved_pieces(tmp_path) for op in piece[-1]}
        (tmp_path / "late").touch()
        wait_until(lambda: any(gaps.intersection(piece[0]) for piece in saved_pieces(tmp_path)))
    finally:
        process.kill()


def test_functions_of_many_inputs_call_each_other_after_some_are_unloaded():
    with api.Session(jit="eager") as session:
        for turn in range(4):
            session.eval(f"fun f 0 = {turn} | f n = (if n > 0 then f (n - 1) else f 0) + 1")
            session.eval("fun g 0 = 0 | g n = f n + g (n - 1)")
            assert session["g"](100) == 5050 + 100 * turn


def test_the_interpreter_carries_on_if_the_helper_fails(tmp_path):
    (tmp_path / "llvmlite.py").write_text("import os; os.abort()")
    broken = {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ["PYTHONPATH"]])}
    assert run_sml(SUM, "--jit=eager", env=broken) == (0, SUMMED, "")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("fun sum [] = raise Empty | sum (x :: r) = x + sum r val _ = sum [1, 2, 3, 4, 5]", []),
        ("fun power n = 1 + power (n * 3) val _ = power 1 handle Div => 0", []),
        ("fun deep n = 1 + deep n val _ = deep 0", ["--max-stack=1M"]),
        ("fun grow xs = grow (1 :: xs) val () = grow []", ["--max-heap=4M"]),
    ],
)
def test_a_failure_is_reported_as_the_interpreter_reports_it(text, options):
    interpreted = run_sml(text, "--jit=off", *options)
    assert interpreted.status in (1, 3)
    assert run_sml(text, "--jit=eager", *options) == interpreted


def test_recursion_ten_million_deep():
    text = "fun depth 0 = 0 | depth n = 1 + depth (n - 1); depth 10000000"
    assert gvm("run", "--jit=eager", "-e", text).out == "10000000\n"


def test_a_session_times_out_in_machine_code_and_goes_on():
    with api.Session(jit="eager") as session:
        session.eval(
            "fun count (n, limit) = if n = limit then n else count ((n + 1) mod 99, limit)"
        )
        session.timeout = 0.05
        with pytest.raises(api.Timeout):
            session["count"](0, -1)
        session.timeout = None
        assert session["count"](0, 50) == 50


def test_the_dump_is_llvm():
    result = gvm("dump", "--stage=llvm", "-", stdin=ENDLESS["recursion"])
    assert "@llvm.sadd.with.overflow.i64" in result.out
