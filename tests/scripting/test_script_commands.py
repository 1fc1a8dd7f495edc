"""`gvm run` on each host, and how a program meets its process."""

import subprocess
import sys
import threading

import pytest
from hosts import assert_prints, build, execute, results_on_hosts

from gvm.backends.settings import SCRIPTS
from support import ROOT, gvm, program, run_sml


@pytest.mark.parametrize("backend", SCRIPTS)
def test_run_passes_arguments_input_environment_and_status(backend, tmp_path):
    program({"lua": "lua5.4", "luajit": "luajit", "js": "node"}[backend])
    (tmp_path / "é.sml").write_text("""
    val words = CommandLine.name () :: CommandLine.arguments ()
    val () = print (String.concatWith "|" (words @ [valOf (OS.Process.getEnv "WORD")]))
    val () = print (valOf (TextIO.inputLine TextIO.stdIn) ^ TextIO.inputAll TextIO.stdIn)
    val () = OS.Process.atExit (fn () => print "bye")
    val () = TextIO.output (TextIO.stdErr, "note")
    val _ = OS.Process.exit (OS.Process.system "exit 7")
    """)
    words = ["run", f"--backend={backend}", "é.sml", "--", "-e", "", "a b", "\udce9"]
    text = "one\0\udcff\r\n" + "x" * 70000
    result = gvm(*words, stdin=text, cwd=tmp_path, env={"WORD": "a=\né\udcff"})
    assert result == (7, f"é.sml|-e||a b|\udce9|a=\né\udcff{text}bye", "note")
    assert gvm("run", f"--backend={backend}", "-e", "[1.5]") == (0, "[1.5]\n", "")


@pytest.mark.parametrize(
    ("backend", "package"), [("lua", "lua5.4"), ("luajit", "luajit"), ("js", "nodejs")]
)
def test_a_missing_host_says_what_to_install(backend, package, tmp_path):
    result = run_sml("val x = 1", f"--backend={backend}", env={"PATH": str(tmp_path)})
    assert result.status == 2
    assert f"apt install {package}" in result.err


def test_a_file_refuses_the_wrong_lua(tmp_path):
    for backend in ("lua", "luajit"):
        build(
            "val _ = print (Int.toString (size (CommandLine.name ()) div 3))",
            backend,
            tmp_path / backend,
        )
    assert "needs Lua 5.3 or 5.4" in execute("luajit", tmp_path / "lua").err
    assert "needs LuaJIT 2.1" in execute("lua5.4", tmp_path / "luajit").err


@pytest.mark.parametrize(
    ("source", "place", "shown"),
    [
        ('val _ = raise Fail "no"', "2:9", 'Fail "no"'),
        ('val _ = ("é", 1 div length (CommandLine.arguments ()))', "2:15", "Div"),
        ("fun f 0 = raise Size | f n = 1 + f (n - 1) handle Div => 0 val _ = f 9", "2:11", "Size"),
        ("val _ = (raise Div) handle Div => ()\nval _ = List.nth ([1], 2)", "3:9", "Subscript"),
        ("exception E of int list val _ = raise E [1, 2]", "2:33", "E [1, 2]"),
        (
            'val _ = TextIO.openIn "x"',
            "2:9",
            'Io {cause = SysErr ("No such file or directory", ...), '
            'function = "TextIO.openIn", name = "x"}',
        ),
    ],
)
def test_an_uncaught_exception_is_shown_after_the_exit_actions(source, place, shown, tmp_path):
    source = f'val () = OS.Process.atExit (fn () => print "bye")\n{source}'
    for result in results_on_hosts(source, tmp_path).values():
        assert result == (1, "bye", f"test.sml:{place}: error: uncaught exception {shown}\n")


@pytest.mark.parametrize("backend", SCRIPTS)
def test_all_that_was_printed_arrives_while_the_program_runs(backend, tmp_path):
    host = program({"lua": "lua5.4", "luajit": "luajit", "js": "node"}[backend])
    source = """val _ = List.tabulate (3000, fn _ => print "a\\n") val () = print "b\\n"
                fun spin () = spin () val () = spin ()"""
    build(source, backend, tmp_path / "program")
    with subprocess.Popen([host, tmp_path / "program"], stdout=subprocess.PIPE) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        printed = process.stdout.read(6002)
        watchdog.cancel()
        process.kill()
    assert printed == b"a\n" * 3000 + b"b\n"


def test_clocks(tmp_path):
    source = """
    val timer = Timer.startRealTimer ()
    val () = OS.Process.sleep (Time.fromMilliseconds 30)
    val () = print (Bool.toString (Time.toMilliseconds (Timer.checkRealTimer timer) >= 29))
    val () = print (Bool.toString (Date.year (Date.fromTimeLocal (Time.now ())) > 2020))
    val {usr, ...} = Timer.checkCPUTimer (Timer.totalCPUTimer ())
    val () = print (Bool.toString (Time.toReal usr < 60.0))
    """
    assert_prints(source, "truetruetrue", tmp_path)


def test_c_imports_get_a_warning(tmp_path):
    source = 'val cos = _import "cos" : real -> real; val _ = cos 1.0 handle OS.SysErr _ => 0.0'
    program("lua5.4")
    result = run_sml(source, "--backend=lua")
    assert result.status == 0
    assert "--backend=lua lacks _import" in result.err


def test_what_a_host_lacks_is_reported_at_each_use(tmp_path):
    source = """val () = IEEEReal.setRoundingMode IEEEReal.TO_NEAREST
fun set mode = IEEEReal.setRoundingMode mode
val () = app set [IEEEReal.TO_ZERO]
val () = IEEEReal.setRoundingMode IEEEReal.TO_POSINF"""
    (warning,) = build(source, "js", tmp_path / "program")
    places = [line.split(" ")[0] for line in warning.splitlines() if line.startswith("test.sml")]
    assert places == ["test.sml:2:16:", "test.sml:4:10:"]


@pytest.mark.parametrize("options", [[], ["--no-cache"]])
def test_endless_allocation_on_node_has_status_3(options, tmp_path):
    program("node")
    endless = "let fun grow items = grow (ref 0 :: items) in grow [] : int end"
    result = gvm("run", "--backend=js", "--max-heap=8M", *options, "-e", endless, cwd=tmp_path)
    assert result.status == 3
    assert result.err.endswith("error: out of memory: the heap is full\n")


@pytest.mark.parametrize("backend", SCRIPTS)
def test_the_environment_is_the_users_own(backend):
    program({"lua": "lua5.4", "luajit": "luajit", "js": "node"}[backend])
    source = """val () = app (fn each => print (each ^ "\\n")) (Posix.ProcEnv.environ ())
                val _ = OS.Process.system "env"
                val date = Date.fromTimeLocal (Time.fromSeconds 1719792000)
                val () = print (Date.fmt "%H %Z" date)"""
    result = run_sml(source, f"--backend={backend}", env={"TZ": "Europe/Berlin"})
    assert result.out.count("TZ=Europe/Berlin\n") == 2
    assert "GVM_PROGRAM_NAME" not in result.out
    assert result.out.endswith("02 CEST")


def test_node_without_room_to_start_has_status_3():
    program("node")
    limited = ["sh", "-c", 'ulimit -c 0; ulimit -v 400000; exec "$@"', "sh"]
    command = [*limited, sys.executable, "-m", "gvm", "run", "--backend=js", "-e", "1"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=120, check=False)
    assert result.returncode == 3
    assert b"error: out of memory" in result.stderr


def test_what_a_host_lacks_can_be_handled(tmp_path):
    source = """val () = IEEEReal.setRoundingMode IEEEReal.TO_ZERO
                  handle OS.SysErr _ => print "refused" """
    build(source, "js", tmp_path / "program")
    assert execute("node", tmp_path / "program").out == "refused"
