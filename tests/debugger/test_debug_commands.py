"""`gvm debug` on the terminal."""

import re
import shlex
from pathlib import Path

import pexpect
import pytest

from support import COMMAND, ROOT, decode, gvm

HERE = Path(__file__).parent


def session(commands, *words, cwd=HERE):
    """What each command printed, without the lines of source; and standard error."""
    lines = "".join(line.strip() + "\n" for line in commands.strip().splitlines())
    result = gvm("debug", *(words or ["course.sml"]), stdin=lines, cwd=cwd)
    assert "Traceback" not in result.err, result.err
    answers = [each.splitlines()[1:] for each in result.out.split("(gvm) ")[1:]]
    source = re.compile(r" +\d+ \|")
    return ["\n".join(x for x in each if not source.match(x)) for each in answers], result.err


def check(script, *words, cwd=HERE):
    """Each line is a command, perhaps with `==>` and the end of its answer, `;;` for a newline."""
    pairs = [line.partition(" ==> ")[::2] for line in script.strip().splitlines()]
    answers, errors = session("\n".join(command for command, _ in pairs), *words, cwd=cwd)
    for (command, expected), answer in zip(pairs, answers, strict=True):
        assert answer.endswith(expected.replace(" ;; ", "\n")), (command, answer, errors)
    return errors


def program(tmp_path, text):
    (tmp_path / "a.sml").write_text(text)
    return {"cwd": tmp_path}


@pytest.mark.parametrize("options", [[], ["--gc-stress", "--gc=cheney"], ["--jit=eager"]])
def test_breakpoints_frames_and_steps(options):
    script = """
        break fact if n = 1 ==> breakpoint 1 in fact, at course.sml:18 if n = 1
        run ==> breakpoint 1, in fact (n = 1) at course.sml:18
        where 2 ==> #1 fact (n = 2) at course.sml:18 ;;   ... and 3 more
        up 2 ==> #2 fact (n = 3) at course.sml:18
        print map fact [n, n + 1] ==> [6, 24] : int list
        print calls := 100 ==> () : unit
        frame 0
        step ==> in fact at course.sml:16
        step ==> returned 1 : int ;; in fact (n = 1) at course.sml:18
        next ==> in fact (n = 1) at course.sml:19
        locals ==> n = 1 : int ;; rest = 1 : int
        up 2
        finish ==> returned 6 : int ;; in main at course.sml:27
        globals ==> calls = ref 103 : int ref
        next ==> in main at course.sml:28
        next ==> in main at course.sml:30
    """
    assert check(script, "course.sml", *options) == ""


def test_abstract_polymorphic_and_functor_types_are_seen_through():
    errors = check("""
        break Stack.push
        break Ints.insert if x = 1
        break 21 if x > 3.0
        run ==> in Stack.push (x = "\\195\\169", items = []) at course.sml:5
        finish ==> returned S ["\\195\\169"] : string Stack.t ;; in main at course.sml:24
        delete 1
        continue ==> in Set.insert (x = 1, l = Leaf, y = 2, r = Leaf) at course.sml:11
        print insert (x + 4, r) ==> Node (Leaf, 5, Leaf) : tree
        continue
        continue ==> breakpoint 2, in Set.insert (x = "b") at course.sml:9
        continue ==> breakpoint 3, in len (x = 3.5, r = []) at course.sml:21
    """)
    assert "the breakpoint's condition failed" in errors  # `"b" = 1` has no type.


def test_the_types_of_libraries_are_seen_through_but_still_checked(tmp_path):
    text = "val queue = Fifo.enqueue (Fifo.empty, 1234)\nval _ = queue"
    answers, _ = session("break 2\nrun\nglobals", "a.sml", **program(tmp_path, text))
    assert "1234" in answers[2]
    text = "structure S :> sig type t val x : t end = struct type t = int val x = 1 end; S.x + 1"
    assert gvm("debug", "a.sml", stdin="run\n", **program(tmp_path, text))[:2] == (1, "")


def test_stops_at_a_raise_and_after_an_uncaught_exception():
    errors = check("""
        catch Empty
        run ==> raising Empty ;; in main at course.sml:30
        continue ==> 6 ;; in main at course.sml:31
        print (n, length lengths) ==> (6, 2) : int * int
        continue ==> the program has ended with status 1
        step
        catch off
        run ==> in main at course.sml:31
    """)
    assert "uncaught exception Subscript" in errors and "index 6, length 2" in errors
    assert "called from the top level at course.sml:33" in errors
    assert "the program is not running" in errors


def test_failed_matches_stop_with_their_variables(tmp_path):
    text = """fun pick (SOME x) y = x + y
        fun first l = let val n = length l
                          val x :: _ = l in x end
        val a = pick NONE 4 handle Match => 0
        val b = first ([] : int list)
    """
    script = """
        catch
        run ==> unmatched arguments: NONE, 4 ;; in pick at a.sml:1
        continue ==> unmatched value: [] ;; in first (l = []) at a.sml:3
        locals ==> n = 0 : int
    """
    check(script, "a.sml", **program(tmp_path, text))


def test_mistakes_cost_nothing():
    mistakes = {
        "locals": "the program is not running",
        "break nowhere": "no function named `nowhere`",
        "break 999": "nothing runs at or after line 999",
        "break other.sml:1": "runs no code from other.sml",
        "break fact if m = 1": "unbound value `m`",
        "break fact if n": "must be a `bool`",
        "break len if (": "expected",
        "delete 7": "no breakpoint 7",
        "start": "",
        "fly": "no command `fly`",
        "up 5": "the frames go from 0 to 0",
        "where x": "expected a number",
        "print 1 div 0": "uncaught exception Div",
        "print let fun f n = 1 + f n in f 0 end": "stack overflow",
        "print val x = 1": "expected an expression",
        "break 31": "",
        "continue": "",
        "print n": "",
    }
    answers, errors = session("\n".join(mistakes), "course.sml", "--max-stack=1M")
    assert answers[-1] == "6 : int"
    for message in mistakes.values():
        assert message in errors


def test_a_heap_that_is_too_small_and_an_input_that_cannot_be_read():
    for option, status, message in [
        ("--max-heap=1K", 3, "heap is full"),
        ("--stdin=.", 2, "stdin"),
    ]:
        result = gvm("debug", "course.sml", option, stdin="run\n", cwd=HERE)
        assert result.status == status and message in result.err and "Traceback" not in result.err


def test_a_variable_of_unknown_type_cannot_be_misused(tmp_path):
    text = """fun keep x =
          x
        structure S = struct val SOME a = SOME keep end
        val _ = S.a 8
    """
    answers, errors = session("break 2\nrun\np x\np size x", "a.sml", **program(tmp_path, text))
    assert answers[2] == "? : 'a" and "size" in errors


def test_loops_take_no_stack_and_deep_stacks_can_be_read(tmp_path):
    text = """fun loop 0 = 0 | loop n = loop (n - 1)
        fun through k 0 = k 0 | through k n = k n
        fun again 0 = 0 | again n = through again (n - 1)
        fun deep 0 =
              0
          | deep n = 1 + deep (n - 1)
        val _ = loop 3000000 + again 3000000 + deep 50000
    """
    script = """
        break 5
        run
        where 1 ==> ... and 50,001 more
        frame 50000 ==> deep (n = 50000) at a.sml:6
    """
    check(script, "a.sml", "--max-stack=8M", "--max-heap=16M", **program(tmp_path, text))


def test_a_project_with_input_arguments_and_an_entry(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/é.sml").write_bytes(
        b"\xef\xbb\xbfstructure A = struct\r\nval base = 10\r\nfun add n =\r\n  n + base\r\nend"
    )
    (tmp_path / "main.sml").write_text("""fun main (_, [word]) =
        let val line = valOf (TextIO.inputLine TextIO.stdIn)
        in print (Int.toString (A.add (size line + size word))); OS.Process.failure end""")
    (tmp_path / "a.mlb").write_text('$(SML_LIB)/basis/basis.mlb "lib/é.sml" main.sml')
    (tmp_path / "in").write_text("four\n")
    script = """
        break é.sml:3 ==> é.sml:4
        run ==> in A.add (n = 7) at lib/é.sml:4
        up
        print (line, A.add A.base) ==> ("four\\n", 20) : string * int
        continue ==> 17the program has ended with status 1
    """
    check(script, "a.mlb", "--entry=main", "--stdin=in", "--", "ab", cwd=tmp_path)


def test_ctrl_c_pauses_a_loop_and_ends_an_endless_expression(tmp_path):
    text = 'fun spin n = spin (n + 1)\nval _ = (print "going\\n"; spin 0)'
    words = [*COMMAND[1:], "debug", "a.sml"]
    child = pexpect.spawn(COMMAND[0], words, encoding="utf-8", **program(tmp_path, text))
    endless = 'p let fun f () = f () in print ("on" ^ "ward\\n"); f () end'
    for command, sign, answer in [
        ("run", "going", "paused in spin"),
        (endless, "onward", "interr"),
    ]:
        child.expect_exact("(gvm)", timeout=60)
        child.sendline(command)
        child.expect_exact(sign, timeout=60)
        child.sendintr()
        child.expect_exact(answer, timeout=60)
    child.expect_exact("(gvm)", timeout=60)
    child.sendline("quit")
    child.expect(pexpect.EOF, timeout=60)
    assert child.wait() == 0


@pytest.mark.parametrize(
    "source", sorted(ROOT.glob("tests/golden/language/*.out"))[::3], ids=lambda path: path.stem
)
def test_a_debugged_program_prints_what_it_would_anyway(source, tmp_path):
    result = gvm("debug", str(source.with_suffix(".sml")), stdin="run\n", cwd=tmp_path)
    ending = "the program has ended with status 0\n"
    assert result.out == f"(gvm) run\n{decode(source.read_bytes())}{ending}"


def test_the_session_in_the_manual(tmp_path):
    page = (ROOT / "docs/debugger.md").read_text("utf-8")
    (tmp_path / "grades.sml").write_text(re.findall(r"```sml\n(.*?)```", page, re.DOTALL)[0])
    command, expected = re.findall(r"```console\n\$ gvm (.*?)\n(.*?)```", page, re.DOTALL)[0]
    typed = "".join(re.findall(r"^\(gvm\) (.*\n)", expected, re.MULTILINE))
    assert gvm(*shlex.split(command), stdin=typed, cwd=tmp_path)[1:] == (expected, "")
