"""What a program sees of its command line, environment, standard input and time zone."""

import os
import random
import resource
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from gvm.backends.memory import available_memory
from gvm.session import Session
from support import COLLECTORS, COMMAND, gvm, output_of

BACKENDS = pytest.mark.parametrize("backend", ["--backend=vm", "--backend=reference"])


def run_file(tmp_path, text, *words, **settings):
    (tmp_path / "main.sml").write_text(text)
    result = gvm("run", "main.sml", *words, cwd=tmp_path, **settings)
    assert (result.status, result.err) == (0, "")
    return result.out


@BACKENDS
def test_arguments_and_settings_are_bytes(backend, tmp_path):
    text = """fun show text = print ("[" ^ String.toString text ^ "]")
              val () = app show (CommandLine.arguments ())
              val () = app (fn name => show (getOpt (OS.Process.getEnv name, "unset")))
                         ["GVM_A", "GVM_EMPTY", "GVM_", "GVM_A=b", ""]"""
    settings = {"GVM_A": "b=\udcff", "GVM_EMPTY": ""}
    out = run_file(tmp_path, text, backend, "--", "", "a b", "é\udcff", "-e", env=settings)
    assert out == r"[][a b][\195\169\255][-e][b=\255][][unset][unset][unset]"


@pytest.mark.parametrize(
    "step",
    [
        "TextIO.input TextIO.stdIn",
        "TextIO.inputAll TextIO.stdIn",
        "TextIO.inputN (TextIO.stdIn, 70001)",
        'getOpt (TextIO.inputLine TextIO.stdIn, "")',
        'getOpt (Option.map str (TextIO.input1 TextIO.stdIn), "")',
    ],
)
def test_standard_input_is_copied_exactly(step, tmp_path):
    data = random.Random(1).randbytes(300_000) + b"\n"
    text = (
        f'fun copy () = case {step} of "" => () | text => (print text; copy ()); val () = copy ()'
    )
    assert run_file(tmp_path, text, stdin=data).encode("utf-8", "surrogateescape") == data


@pytest.mark.parametrize("collector", COLLECTORS)
def test_a_large_file_is_read_in_pieces_of_any_size(collector, tmp_path):
    data = random.Random(2).randbytes(500_003)
    (tmp_path / "data").write_bytes(data)
    text = """val stream = TextIO.openIn "data"
              val pieces = map (fn count => TextIO.inputN (stream, count)) [70001, 3, 200000]
              val all = pieces @ [TextIO.inputAll stream]
              val () = app print (List.filter (fn text => text = implode (explode text)) all)"""
    out = run_file(tmp_path, text, f"--gc={collector}")
    assert out.encode("utf-8", "surrogateescape") == data


def test_a_whole_file_is_held_only_once(tmp_path):
    (tmp_path / "data").write_bytes(bytes(20_000_000))
    text = """val text = TextIO.inputAll (TextIO.openIn "data")
              val () = print (Int.toString (#allocatedBytes (Gc.statistics ()) div size text))"""
    assert run_file(tmp_path, text) == "1"


def test_posix_sees_the_environment_and_the_terminal():
    text = """val () = app (fn setting => print (setting ^ "\\n"))
                (List.filter (String.isPrefix "GVM_A") (Posix.ProcEnv.environ ()))
              val () = app (print o Bool.toString o Posix.ProcEnv.isatty)
                [Posix.FileSys.stdin, Posix.FileSys.stdout]"""
    controller, terminal = os.openpty()
    with open(controller), open(terminal) as keyboard:
        process = subprocess.run(
            [*COMMAND, "run", "-e", f"let {text} in 1 end"],
            stdin=keyboard,
            capture_output=True,
            env=os.environ | {"GVM_A": "b=c"},
            check=True,
        )
    assert process.stdout == b"GVM_A=b=c\ntruefalse1\n"


def test_other_compilers_names_do_their_work():
    text = """val sum = op + (PolyML.print (1, 2))
              fun collections () = #fullCollections (Gc.statistics ())
              val start = collections ()
              val () = (PolyML.fullGC (); MLton.GC.collect (); SMLofNJ.Internals.GC.doGC 1)
              val () = print (PolyML.makestring (sum, collections () >= start + 3))"""
    assert output_of(text) == "(1, 2)\n(3, true)"


@BACKENDS
def test_a_name_with_a_nul_is_refused_and_not_cut(backend, tmp_path):
    text = """val _ = (TextIO.openOut "a\\000b"; ()) handle IO.Io _ => print "refused "
              val () = print (Bool.toString (OS.FileSys.access ("a", [])))"""
    assert run_file(tmp_path, text, backend) == "refused false"


@BACKENDS
def test_running_out_of_descriptors_is_an_ordinary_exception(backend):
    leak = 'List.tabulate (100, fn _ => TextIO.openIn "/dev/null")'
    process = subprocess.run(
        [*COMMAND, "run", backend, "-e", leak],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert 'uncaught exception Io {cause = SysErr ("Too many open files"' in process.stderr
    assert "Traceback" not in process.stderr


@BACKENDS
def test_polling_reports_only_what_is_ready(backend, tmp_path):
    text = """
        val _ = OS.Process.system "mkfifo pipe; true >pipe &"
        val source = TextIO.openIn "pipe"
        val sink = TextIO.openOut "pipe"
        fun show truth = print (Bool.toString truth ^ " ")
        val () = show (TextIO.canInput (source, 1) = NONE)
        val (TextPrimIO.RD {ioDesc = SOME pipe, close, ...}, _) =
          TextIO.StreamIO.getReader (TextIO.getInstream source)
        val request = OS.IO.pollIn (valOf (OS.IO.pollDesc pipe))
        val () = show (OS.IO.kind pipe = OS.IO.Kind.pipe)
        val () = show (null (OS.IO.poll ([request], SOME (Time.fromMilliseconds 5))))
        val () = (TextIO.output (sink, "x"); TextIO.flushOut sink)
        val () = app (fn info => show (OS.IO.isIn info andalso not (OS.IO.isOut info)))
                   (OS.IO.poll ([request], NONE))
        val () = (close (); ignore (OS.IO.poll ([request], NONE)))
          handle OS.SysErr _ => show true"""
    assert output_of(text, backend, cwd=tmp_path) == "true " * 5


@BACKENDS
def test_local_dates_follow_summer_time(backend):
    text = """
        fun show seconds =
          let val date = Date.fromTimeLocal (Time.fromSeconds seconds)
          in print (Date.fmt "%d %H:%M %Z " date ^ Time.fmt 0 (Date.toTime date) ^ "\\n")
          end
        val () = app show [1615705199, 1615705200, 1636263000, 1636266600]
        val noon = Date.date {year = 2021, month = Date.Jul, day = 1, hour = 12, minute = 0,
                              second = 0, offset = NONE}
        val () = print (Date.toString (Date.fromTimeUniv (Date.toTime noon)))"""
    assert output_of(text, backend, env={"TZ": "EST5EDT,M3.2.0,M11.1.0"}).splitlines() == [
        "14 01:59 EST 1615705199",
        "14 03:00 EDT 1615705200",
        "07 01:30 EDT 1636263000",
        "07 01:30 EST 1636266600",
        "Thu Jul 01 16:00:00 2021",
    ]


def test_the_calendar_agrees_with_python():
    choose = random.Random(2)
    instants = [choose.randrange(-30_000_000_000, 250_000_000_000) for _ in range(1000)]
    pattern = "%a %b %d %H %I %j %m %M %p %S %U %w %W %y %Y %c"
    text = f"""
        fun show seconds =
          let val date = Date.fromTimeUniv (Time.fromSeconds seconds)
          in print (Date.fmt "{pattern} " date ^ Time.fmt 0 (Date.toTime date) ^ "\\n")
          end
        val () = app show {str(instants).replace("-", "~")}"""
    epoch = datetime(1970, 1, 1, tzinfo=UTC)
    assert output_of(text).replace("~", "-").splitlines() == [
        f"{epoch + timedelta(seconds=seconds):{pattern}} {seconds}" for seconds in instants
    ]


def test_each_machine_has_its_own_directory_and_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inner").mkdir()
    write = 'val out = TextIO.openOut "log" val () = TextIO.output (out, "{}")'
    with Session() as moved, Session() as stayed:
        moved.execute('val () = OS.FileSys.chDir "inner"')
        moved.execute(write.format("moved"))
        stayed.execute(write.format("stayed"))
        moved.execute("val () = TextIO.closeOut out")
        stayed.execute('val () = TextIO.output (out, " open")')
    assert Path("inner/log").read_text() == "moved"
    assert Path("log").read_text() == "stayed open"


@BACKENDS
def test_reading_the_wrong_end_of_a_pipe_fails(backend):
    text = '(TextIO.input TextIO.stdIn; "read") handle IO.Io _ => "failed"'
    ends = os.pipe()
    command = [*COMMAND, "run", backend, "-e", text]
    result = subprocess.run(command, stdin=ends[1], capture_output=True, timeout=60, check=True)
    for end in ends:
        os.close(end)
    assert result.stdout == b'"failed"\n'


@pytest.mark.parametrize("given", [None, "POSIX", "C.UTF-8"])
def test_the_locale_is_as_it_was_given(given):
    settings = {name: text for name, text in os.environ.items() if name[:3] not in ("LC_", "LAN")}
    settings |= {"LC_CTYPE": given} if given else {}
    text = '(OS.Process.system "echo ${LC_CTYPE-unset}"; OS.Process.getEnv "LC_CTYPE")'
    process = subprocess.run(
        [*COMMAND, "run", "-e", text], env=settings, capture_output=True, timeout=60, check=True
    )
    assert process.stdout.decode() == (f'{given}\nSOME "{given}"\n' if given else "unset\nNONE\n")


@BACKENDS
def test_the_working_directory_may_be_renamed(backend, tmp_path):
    text = """val () = (OS.FileSys.mkDir "draft"; OS.FileSys.chDir "draft")
              val () = OS.FileSys.rename {old = "../draft", new = "../final"}
              val () = TextIO.closeOut (TextIO.openOut "notes")
              val () = print (OS.Path.file (OS.FileSys.getDir ()) ^ "\\n")
              val _ = OS.Process.system "ls" """
    assert output_of(text, backend, cwd=tmp_path) == "final\nnotes\n"


def test_joining_adds_no_second_separator():
    text = """val () = app (fn dir => print (OS.Path.joinDirFile {dir = dir, file = "a"} ^ " "))
                         ["out", "out/", "/", ""]"""
    assert output_of(text) == "out/a out/a /a a "


@pytest.mark.parametrize(
    ("groups", "limits"),
    [
        ("0::/a/b", {"a/memory.max": 1 << 20, "a/b/memory.max": "max", "c/memory.max": 1}),
        ("0::/a/b", {"memory.max": 1 << 20}),
        ("5:cpu:/c\n4:cpuset,memory:/a", {"memory/a/memory.limit_in_bytes": 1 << 20}),
    ],
)
def test_default_limits_follow_the_control_groups_around_the_process(groups, limits, tmp_path):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in {"proc/self/cgroup": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert available_memory(str(tmp_path)) == 1 << 20


def test_a_native_run_sees_the_user_s_variables_and_none_of_gvm_s():
    text = 'List.filter (String.isPrefix "GVM_") (Posix.ProcEnv.environ ())'
    seen = [
        gvm("run", backend, "-e", text, env={"GVM_GC": "cheney"}).out
        for backend in ("--backend=vm", "--backend=c")
    ]
    assert seen[0] == seen[1]
    assert "GVM_GC=cheney" in seen[0]
