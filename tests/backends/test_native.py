"""Executables from the C back end: their meaning, their limits, and how they are built."""

import json
import os
import re
import shlex
import signal
import subprocess

import pytest

from support import COLLECTORS, ROOT, Result, decode, gvm, program, run_sml

GOLDEN = ROOT / "tests/golden"
PROGRAMS = sorted(path.with_suffix(".sml") for path in GOLDEN.rglob("*.out"))
STRICT = "-Wall -Werror"
SANITISED = f"{STRICT} -fsanitize=undefined -fsanitize-undefined-trap-on-error"

# What it does depends on its argument, so one build serves many tests.
MODES = r"""
fun hidden x = Array.sub (Array.fromList [x], 0)
fun show n = print (Int.toString n ^ "\n")
fun even (0, _, _, _, _, _, _, h) = ()
  | even (n, b, c, d, e, f, g, h) = odd (n - 1, c, d, e, f, g, h, b, 1.5)
and odd (0, _, _, _, _, _, _, _, _) = ()
  | odd (n, b, c, d, e, f, g, h, x) =
      if x < 0.0 then (odd (1, b, c, d, e, f, g, h, 0.0); even (2, b, c, d, e, f, g, h); show b)
      else even (n - 1, b, c, d, e, f, g, h)
datatype step = Step of step * int -> int
fun bounce (self as Step next, n) = if n = 0 then 7 else next (hidden (self, n - 1))
fun spiral (n, x) = if n = 0 then x else if n > 2 andalso x < 9 then back (n, x) else back (n, 1)
and back (n, x) = if x = 99 then spiral (n - 2, x) + back (n - 1, x) else spiral (n - 1, x + 1)
fun depth 0 = 0
  | depth n = let val cell = hidden (ref n) in depth (n - 1) + (!cell - n + 1) end
fun endless n = 1 + endless (n + 1)
fun fill items = if null items then 0 else fill (0 :: items)
fun spin n = if n < 0 then n else spin (n mod 7 + 1)
fun consume (0, _) = 0
  | consume (n, big) =
      size (hidden big) + consume (n - 1, CharVector.tabulate (100000, fn _ => #"x"))
fun third items = if length items > 5 then third (tl items) + 1 else List.nth (items, hidden 2)
exception Mine of int * string list
val () = print "start\n"
val () =
  case CommandLine.arguments () of
    ["tail"] => (even (hidden 3000000, 1, 2, 3, 4, 5, 6, 7);
                 hidden odd (3000001, 1, 2, 3, 4, 5, 6, 7, 0.0);
                 spiral (hidden 3000000, 0); hidden back;
                 show (bounce (Step bounce, 3000000)))
  | ["deep"] => show (depth 10000000)
  | ["stack"] => show (endless 0)
  | ["heap"] => show (fill [1])
  | ["space"] => show (consume (500, ""))
  | ["raise"] => (OS.Process.atExit (fn () => print "last\n"); raise Mine (3, ["x"]))
  | ["overflow"] => show (hidden 4611686018427387903 + 1)
  | ["open"] => TextIO.closeIn (TextIO.openIn "no/such/file")
  | ["nth"] => show (third [1] + third [])
  | ["size"] => show (Array.length (Array.array (hidden ~1, 0)))
  | ["far"] => show (Vector.sub (hidden (vector [1]), 4611686018427387903))
  | ["exit"] => OS.Process.exit OS.Process.failure
  | ["spin"] => (TextIO.output (TextIO.stdErr, "ready\n"); show (spin 1))
  | ["flood"] => while true do print "line\n"
  | _ => ()
"""

IMPORTS = r"""
val cos = _import "cos" : real -> real;
val strlen = _import "strlen" : string -> Word64.word;
val qsort = _import "qsort" :
  Int32.int array * Word64.word * Word64.word * (MLton.Pointer.t * MLton.Pointer.t -> int) -> unit;
fun at pointer = Int32.toInt (MLton.Pointer.getInt32 (pointer, 0))
fun sort compare items =
  let val array = Array.fromList (map Int32.fromInt items)
  in qsort (array, Word64.fromInt (length items), 0w4, fn (a, b) => compare (at a, at b));
     String.concatWith "," (map Int32.toString (Array.foldr op:: [] array)) end
fun nested (a, b) = size (sort (fn (x, y) => y - x) [a, b, 10]) * (a - b)
val () = print (String.concatWith " " [Real.toString (cos 0.0), Word64.toString (strlen "hello"),
  sort nested [3, 1, 2], sort (fn _ => raise Fail "stop") [2, 1] handle Fail why => why])
"""


def build(source, output, *options, **env):
    result = gvm("build", str(source), "--backend=c", "-o", str(output), *options, env=env)
    assert result.status == 0, result.err
    return result


def execute(*command, cwd=None, **env):
    process = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        cwd=cwd,
        env={**os.environ, **env},
        timeout=120,
    )
    return Result(process.returncode, decode(process.stdout), decode(process.stderr))


def check_golden(source, folder, **env):
    build(source, folder / "program", **env)
    expected = decode(source.with_suffix(".out").read_bytes())
    settings = [{}, *({"GVM_GC": name, "GVM_GC_STRESS": "1"} for name in COLLECTORS)]
    for number, setting in enumerate(settings):
        (folder / str(number)).mkdir()
        result = execute(folder / "program", cwd=folder / str(number), **setting)
        assert result[:2] == (0, expected), (setting, result.err)


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: str(path.relative_to(GOLDEN)))
def test_golden_program_under_every_collector(source, tmp_path):
    check_golden(source, tmp_path, CFLAGS=f"{STRICT} {os.environ.get('CFLAGS', '')}")


@pytest.mark.parametrize("compiler", ["cc", "clang"])
def test_has_no_undefined_behaviour(compiler, tmp_path):
    source = GOLDEN / "language/native_forms.sml"
    check_golden(source, tmp_path, CC=program(compiler), CFLAGS=SANITISED)


# Enough further code that the program is optimised less.
BULK = "".join(
    f"val _ = hidden (fn x => {' + '.join(f'x * {k}' for k in range(n, n + 40))})\n"
    for n in range(40)
)


@pytest.fixture(scope="module", params=["cc", "clang", "cc in bulk"])
def modes(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("modes")
    compiler, _, in_bulk = request.param.partition(" ")
    (folder / "modes.sml").write_text(MODES + BULK * bool(in_bulk))
    # No flags of the user's may take the tail calls away.
    flags = f"{STRICT} -O0 -fno-optimize-sibling-calls"
    build(folder / "modes.sml", folder / "modes", CC=program(compiler), CFLAGS=flags)
    return folder / "modes"


def test_tail_calls_take_constant_space(modes):
    assert execute(modes, "tail", GVM_MAX_STACK="64K") == (0, "start\n7\n", "")


def test_recursion_ten_million_deep(modes):
    assert execute(modes, "deep") == (0, "start\n10000000\n", "")


def test_dead_locals_keep_nothing_alive(modes):
    assert execute(modes, "space", GVM_MAX_HEAP="4M") == (0, f"start\n{499 * 100000}\n", "")


@pytest.mark.parametrize("limit", ["stack", "heap"])
def test_a_limit_ends_the_run_with_output_flushed(modes, limit):
    result = execute(modes, limit, **{f"GVM_MAX_{limit.upper()}": "1.5M"})
    assert result[:2] == (3, "start\n")
    assert f"the {limit} is full (limit 1536K)" in result.err


def line_of(text):
    return MODES[: MODES.index(text)].count("\n") + 1


def test_an_uncaught_exception_is_shown_with_its_value_and_place(modes):
    result = execute(modes, "raise")
    assert result[:2] == (1, "start\nlast\n")
    assert f"modes.sml:{line_of('raise Mine')}:" in result.err
    assert 'uncaught exception Mine (3, ["x"])' in result.err
    assert "uncaught exception Overflow" in execute(modes, "overflow").err
    assert execute(modes, "exit") == (1, "start\n", "")


@pytest.mark.parametrize(
    ("mode", "call", "name"),
    [
        ("open", "TextIO.openIn", "Io"),
        ("nth", "List.nth", "Subscript"),
        ("size", "Array.array", "Size"),
        ("far", "Vector.sub", "Subscript"),
    ],
)
def test_an_exception_from_the_basis_is_placed_at_its_call(modes, mode, call, name):
    place = f"modes.sml:{line_of(call)}:"
    assert re.search(rf"{place}\d+: error: uncaught exception {name}", execute(modes, mode).err)


@pytest.mark.parametrize("setting", ["GVM_GC=best", "GVM_MAX_HEAP=1x", "GVM_MAX_STACK=nan"])
def test_a_bad_setting_is_refused(modes, setting):
    result = execute(modes, **dict([setting.split("=")]))
    assert result[:2] == (2, "")
    assert setting in result.err


def test_signals(modes):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([modes, "spin"], **pipes) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().startswith(b"start\n")
    assert process.returncode == -signal.SIGINT
    with subprocess.Popen([modes, "flood"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGPIPE


@pytest.mark.parametrize("compiler", ["cc", "clang"])
def test_imports_and_callbacks(compiler):
    env = {"CC": program(compiler), "CFLAGS": STRICT}
    result = run_sml(IMPORTS, "--backend=c", "--gc-stress", env=env)
    assert result == (0, "1.0 5 1,2,3 stop", "")


def test_a_missing_import_is_reported_at_its_place():
    result = run_sml('val f = _import "no_such_function" : int -> int;', "--backend=c")
    assert result.status == 1
    assert "<stdin>:1:" in result.err


def test_run_builds_once_and_passes_its_settings(tmp_path):
    (tmp_path / "a.sml").write_text(
        'val () = print (String.concatWith "|" (CommandLine.name () :: CommandLine.arguments ()'
        ' @ [getOpt (OS.Process.getEnv "GVM_GC", "unset")]))'
    )
    words = ["run", "a.sml", "--backend=c", "--", "x", "y z"]
    assert gvm(*words, cwd=tmp_path) == (0, "a.sml|x|y z|unset", "")
    assert gvm(*words, cwd=tmp_path, env={"PATH": ""}) == (0, "a.sml|x|y z|unset", "")
    small = gvm("run", "--max-heap=1K", *words[1:], cwd=tmp_path, env={"PATH": ""})
    assert small.status == 3
    assert gvm("run", "--backend=c", "--no-cache", "-e", "[1 + 1]") == (0, "[2]\n", "")


def test_writes_c_and_the_command_that_compiles_it(tmp_path):
    project = ROOT / "examples/calculator/calculator.mlb"
    command = build(project, tmp_path / "my prog.c", "--gc=cheney").out
    subprocess.run(shlex.split(command), check=True)
    assert execute(tmp_path / "my prog")[:2] == gvm("run", str(project))[:2]


def test_hello_world_is_small_and_has_its_settings_built_in(tmp_path):
    build(ROOT / "examples/hello.sml", tmp_path / "hello", "--max-heap=1K")
    assert (tmp_path / "hello").stat().st_size < 300_000
    assert execute(tmp_path / "hello").status == 3
    assert execute(tmp_path / "hello", GVM_MAX_HEAP="8M").status == 0


@pytest.mark.parametrize(
    ("text", "env", "status", "message"),
    [
        ("val x = 1 + true", {}, 1, "a.sml:1:"),
        ("val x = 1", {"CC": "no-such-cc"}, 2, "install GCC or Clang"),
        ("val x = 1", {"CC": "false"}, 2, "false failed"),
        ("val x = 1", {"LDFLAGS": "-lno_such_library"}, 2, "no_such_library"),
    ],
)
def test_a_failed_build_leaves_the_output_alone(tmp_path, text, env, status, message):
    (tmp_path / "a.sml").write_text(text)
    (tmp_path / "out").write_text("old")
    result = gvm("build", "a.sml", "--backend=c", "-o", "out", cwd=tmp_path, env=env)
    assert (result.status, message in result.err) == (status, True), result.err
    assert (tmp_path / "out").read_text() == "old"
    assert sorted(os.listdir(tmp_path)) == ["a.sml", "out"]


@pytest.mark.parametrize("output", ["a.sml", "other.sml", "used", "link", ".", "nowhere/out"])
def test_the_output_is_never_a_source(tmp_path, output):
    (tmp_path / "a.sml").write_text('use "used";')
    (tmp_path / "used").write_text("val x = 1")
    (tmp_path / "link").symlink_to("a.sml")
    result = gvm("build", "a.sml", "--backend=c", "-o", output, cwd=tmp_path)
    assert result.status == 2, result.err
    assert (tmp_path / "link").read_text() == 'use "used";'
    assert (tmp_path / "used").read_text() == "val x = 1"


def test_a_plug_in_collector_is_refused(tmp_path):
    (tmp_path / "my_collector.py").write_text("gvm_collector = None")
    result = gvm("run", "--backend=c", "--gc=my_collector", "-e", "1", cwd=tmp_path)
    assert result.status == 2
    assert "has no object file" in result.err


def test_bench_compares_collectors_on_native_code():
    result = gvm("bench", "--backend=c", "--n=22", "--runs=1", "--gc=arena,cheney", "--json")
    arena, cheney = json.loads(result.out)["rows"]
    assert (arena["result"], cheney["result"]) == ("ok", "ok")
    assert arena["collections"] == 0 < cheney["collections"]
    assert arena["allocated"] == cheney["allocated"] > 0


def test_large_functions_records_and_top_levels():
    count = 150  # More than a small block's fields, and than a part of the top level.
    names = [f"x{n}" for n in range(count)]
    values = " ".join(f"val {x} = hidden (Int.toString {n})" for n, x in enumerate(names))
    text = f"""
        fun hidden x = Array.sub (Array.fromList [x], 0)
        val hidden = fn s : string => hidden hidden s
        datatype t = {" | ".join(f"C{n}" + " of int" * (n % 2) for n in range(count))}
        fun number {" | number ".join(f"(C{n}{' _' * (n % 2)}) = {n}" for n in range(count))}
        fun crowded () = let {values}
          in (fn () => concat [{", ".join(names)}], ({", ".join(names)})) end
        {values}
        val (joined, record) = Array.sub (Array.fromList [crowded], 0) ()
        val () = print (concat [{", ".join(names)}, joined (), #100 record])
        val () = app (print o Int.toString o number) [C148, C149 0, C7 1]
    """
    expected = "".join(map(str, range(count))) * 2 + "99" + "1481497"
    assert run_sml(text, "--backend=c", "--gc-stress", env={"CFLAGS": STRICT}) == (0, expected, "")
