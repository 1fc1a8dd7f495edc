"""The top level with its input from a pipe."""

import re

import pytest

from support import COLLECTORS, gvm


def answers(text, *options, **settings):
    result = gvm("repl", *options, stdin=text, **settings)
    assert result.status == 0, result.err
    assert "Traceback" not in result.err
    return result.out.splitlines(), result.err


def test_plain_gvm_answers_each_input():
    assert gvm(stdin="1 + 1;\n") == (0, "val it = 2 : int\n", "")


def test_shows_each_kind_of_binding():
    out, err = answers(
        """\ufefffun f 0 = 1\r
          | f n = n * f (n - 1); f 5; (* ; *) ";(*"; "a\\
            \\;";
        infixr 5 ++; datatype t = N | ++ of int * t; SOME (1 ++ 2 ++ N); op ++ (1, N) :: [];
        type 'a stack = 'a list; val s : int stack = [1]; exception E of t;
        structure S = struct type p = int * int val x : p = (1, 2); end; S.x;
        signature G = sig eqtype t end;
        datatype c = C of c ref | D; val r = ref D; val () = r := C r; r;
        let val x = 1; in x; x end"""
    )
    assert err == ""
    assert out == [
        "val f = fn : int -> int",
        "val it = 120 : int",
        'val it = ";(*" : string',
        'val it = "a;" : string',
        "infixr 5 ++",
        "datatype t = N | ++ of int * t",
        "val it = SOME (1 ++ 2 ++ N) : t option",
        "val it = [1 ++ N] : t list",
        "type 'a stack = 'a list",
        "val s = [1] : int stack",
        "exception E of t",
        *("structure S : sig", "  type p = int * int", "  val x : p", "end"),
        "val it = (1, 2) : S.p",
        *("signature G = sig", "  eqtype t", "end"),
        "datatype c = C of c ref | D",
        "val r = ref D : c ref",
        "val it = ref (C ...) : c ref",
        "val it = 1 : int",
    ]


def test_huge_values_are_cut_and_fit_the_width():
    out, _ = answers(
        """(List.tabulate (100000, fn i => i), Array.array (1000000, 0), true);
        datatype t = L | N of t * t;
        fun big 0 = L | big n = let val t = big (n - 1) in N (t, t) end;
        big 100;
        foldl (fn (_, t) => N (L, t)) L (List.tabulate (100000, ignore));""",
        env={"COLUMNS": "60"},
    )
    text = " ".join(line.strip() for line in out)
    assert "498, 499, ... (* 99500 more *)], fromList[0, " in text
    assert "... (* 999500 more *)], true) : int list * int array * bool" in text
    assert max(len(line.rstrip(")")) for line in out) <= 60
    assert len(out) < 3000


def test_the_limits_on_printing_can_be_set():
    out, _ = answers(
        """Control.Print.printLength := 2; Control.Print.stringDepth := 3;
        Control.Print.intinfDepth := ~1; Control.Print.printDepth := 2;
        ([1, 2, 3], "abcde", [[1]], 7 : IntInf.int);
        Control.Print.printLength := valOf Int.maxInt; List.tabulate (5000, fn i => i);""",
        env={"COLUMNS": "200"},
    )
    text = " ".join(line.strip() for line in out)
    assert '([1, 2, ... (* 1 more *)], "abc"... (* 2 more *), [...], ... (* 1 more *))' in text
    assert "4998, 4999]" in text


def test_every_failure_leaves_the_bindings():
    out, err = answers(
        """val kept = ref [1, 2]; fun deep n = 1 + deep n; fun grow xs = grow (xs :: [hd xs]);
        fun grow xs = grow (0 :: xs);
        val kept = 1 +; val kept = not 1; val kept = 0 val _ = raise Fail "no";
        val kept = deep 0; val kept : int = grow [];
        val kept = let val x = 1 in x;
        val kept = 2;
        !kept;""",
        "--max-heap=8M",
        "--max-stack=1M",
    )
    assert out[-1] == "val it = [1, 2] : int list"
    for reason in ("syntax error", "`not` cannot", 'exception Fail "no"', "stack is", "heap is"):
        assert reason in err


@pytest.mark.parametrize("stress", [[], ["--gc-stress"]])
def test_switching_collector_keeps_every_binding(stress):
    switches = "".join(
        f":gc {one}\nstep ();\n:gc {other}\nstep ();\n"
        for one in COLLECTORS
        for other in COLLECTORS
    )
    out, err = answers(
        f"""exception E of string; val r = ref 0; val twin = (r, r, 1e300, Array.array (100, [r]));
        val big = IntInf.pow (10, 30); val log = Array.array (99, "");
        fun step () = (Array.update (log, !r, Int.toString (!r)); r := !r + 1);
        {switches}
        (#1 twin = #2 twin, !(hd (Array.sub (#4 twin, 99))), #3 twin, big, Array.sub (log, 17));
        (raise E "x") handle E s => s;""",
        *stress,
    )
    assert err == ""
    steps = 2 * len(COLLECTORS) ** 2
    assert out[-2].startswith(f'val it = (true, {steps}, 1E300, {10**30}, "17") :')
    assert out[-1] == 'val it = "x" : string'


def test_a_collector_without_room_is_refused():
    out, err = answers(
        "val a = Array.array (700000, 7);\n:gc cheney\n:gc nope\nArray.sub (a, 699999);\n:gc",
        "--gc=mark-sweep",
        "--max-heap=8M",
    )
    assert "cheney has no room" in err and "nope" in err
    assert out[-2] == "val it = 7 : int"
    assert out[-1].startswith("the collector is mark-sweep")


BIG = "Array.array (1000000, 7)"  # Two of these do not fit in the heap.


@pytest.mark.parametrize(
    "shadowing",
    [
        f"{BIG}; 0;",
        f"val a = {BIG}; val n = Array.length a; val a = 0;",
        f"val a = {BIG}; fun f i = Array.sub (a, i); val g = [f]; val (a, f, g) = (0, 0, 0);",
        f"structure S = struct val a = {BIG} end; structure S = List;",
        f"val a = {BIG}; val r = ref (fn i => Array.sub (a, i)); val a = 0; r := ~; val r = 0;",
        f"val a = {BIG} val _ = raise Div;",
        f"exception E of int array; raise E ({BIG});",
    ],
)
def test_shadowed_values_are_collected(shadowing):
    out, err = answers(f"{shadowing} Array.length ({BIG});", "--gc=mark-sweep", "--max-heap=12M")
    assert "heap is full" not in err
    assert out[-1] == "val it = 1000000 : int"


def test_shadowed_values_live_while_code_can_read_them():
    out, _ = answers(
        """val r = ref (fn () => 0); val s = ref (fn () => 0); fun mk n = Array.array (100000, n);
        val a = mk 1; fun named () = Array.sub (a, 0);
        val a = mk 20; fun inner () = Array.sub (a, 0); val h = ref inner;
        r := (fn () => !h ()); val (h, inner) = (0, 0);
        val a = mk 300; (s := (fn () => Array.sub (a, 0)); raise Div);
        val a = mk 4000; val pair = (a, 0); functor F () = struct val x = Array.sub (a, 0) end;
        val a = 0;
        :gc cheney
        structure S = F (); named () + !r () + !s () + Array.sub (#1 pair, 0) + S.x;""",
        "--gc-stress",
    )
    assert out[-1] == "val it = 8321 : int"


def test_loads_files(tmp_path):
    (tmp_path / "a b.sml").write_text("val a = 1")
    (tmp_path / "c.sml").write_text("val c = a + 1")
    (tmp_path / "again.sml").write_text('val _ = app use ["again.sml"]')
    out, err = answers(
        """use "c.sml";
        val file = TextIO.openOut "c.sml"; TextIO.output (file, "val c = 9"); TextIO.closeOut file;
        :reload
        :load "a b.sml" c.sml
        app use ["a b" ^ ".sml"];
        :load absent.sml
        use "again.sml";""",
        "a b.sml",
        cwd=tmp_path,
    )
    values = [line.split(" : ")[0] for line in out if re.match("val [ac] ", line)]
    assert values == [
        f"val {each}" for each in ("a = 1", "c = 2", "c = 9", "a = 1", "c = 9", "a = 1")
    ]
    assert "cannot read `absent.sml`" in err and "more than 100 deep" in err


def test_use_can_be_redefined_and_refuses_a_bad_name():
    out, err = answers('app use ["a\\000"]; fun use x = x ^ "!"; use "a";')
    assert out[-1] == 'val it = "a!" : string'
    assert "zero byte" in err


def test_commands():
    out, err = answers(
        """fun twice x = 2 * x; val xs = List.tabulate (5000, SOME);
        :type (print "ran"; map twice)
        :t map (fn x => x)
        :time length (List.tabulate (1000, twice))
        :dump opt fn y => twice y
        :step twice 2
        :heap
        :help
        :type nope
        :type
        :nope
        :quit
        print "tardy";"""
    )
    text = "\n".join(out)
    assert out[2:5] == [
        '(print "ran"; map twice) : int list -> int list',
        "map (fn x => x) : 'a list -> 'a list",
        "val it = 1000 : int",
    ]
    assert int(re.search(r"allocated ([\d,]+) bytes", out[5])[1].replace(",", "")) >= 16000
    assert "function " in text and "twice 2\n2 * 2\n4" in text and ":reload" in text
    assert re.search(r"5,000 .* SOME", text) and "tardy" not in text
    assert "unbound value `nope`" in err and "usage: :type EXPR" in err and "`:nope`" in err


@pytest.mark.parametrize(
    ("ending", "status"), [("", 0), ("OS.Process.exit OS.Process.failure;", 1)]
)
def test_runs_exit_actions(ending, status):
    result = gvm(stdin=f'val () = OS.Process.atExit (fn () => print "bye"); {ending}')
    assert result[:2] == (status, "bye")


def test_habits_from_other_top_levels_get_a_hint(tmp_path):
    (tmp_path / "a.sml").write_text("val a = 1")
    text = "quit;\nfun help () = (); help 1;\n:load ~/a.sml\n"
    out, err = answers(text, env={"HOME": str(tmp_path)})
    assert "`:quit`" in err and ":help" not in err
    assert out[-1] == "val a = 1 : int"
