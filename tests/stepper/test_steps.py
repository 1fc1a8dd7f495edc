"""Reductions as a textbook would write them."""

import pytest
from stepping_support import lines, pictures

from gvm.backends.stepper import stepper

# Each is a whole reduction, whose first line is the expression.
BY_VALUE = r"""
fact 2
2 * fact (2 - 1)
2 * fact 1
2 * (1 * fact (1 - 1))
2 * (1 * fact 0)
2 * (1 * 1)
2 * 1
2

append (primes, [5])
append ([2, 3], [5])
2 :: append ([3], [5])
2 :: 3 :: append ([], [5])
2 :: 3 :: [5]
[2, 3, 5]

member (2, [2]) andalso not false
(2 = 2 orelse member (2, [])) andalso not false
(true orelse member (2, [])) andalso not false
true andalso not false
not false
true

(fn x => fn y => x - y) 1 2
(fn y => 1 - y) 2
1 - 2
~1

let val f = add 1 val (a, b) = (f 2, 4) in a * b end
let val (a, b) = (add 1 2, 4) in a * b end
let val (a, b) = (1 + 2, 4) in a * b end
let val (a, b) = (3, 4) in a * b end
3 * 4
12

let fun go (0, a) = a | go (n, a) = go (n - 1, a) in go (1, 7) end
go (1, 7)
go (1 - 1, 7)
go (0, 7)
7

1 + check ~2 handle Div => 0 | Negative n => n
1 + (if ~2 < 0 then raise Negative ~2 else ~2) handle Div => 0 | Negative n => n
1 + (if true then raise Negative ~2 else ~2) handle Div => 0 | Negative n => n
1 + (raise Negative ~2) handle Div => 0 | Negative n => n
(raise Negative ~2) handle Div => 0 | Negative n => n
~2

[1 div 0 handle Overflow => 0]
[(raise Div) handle Overflow => 0]
[raise Div]
raise Div
error: uncaught exception Div

let val r = ref 1 in r := !r + 1; !r end
let val r = ref 1 in r := 1 + 1; !r end
let val r = ref 1 in r := 2; !r end
let val r = ref 2 in (); !r end
let val r = ref 2 in !r end
2

foldl op+ 0 (map square (List.filter (fn x => x > 1) [1, 2, 3]))
foldl op+ 0 (map square [2, 3])
foldl op+ 0 [4, 9]
13

(print "a\n"; map check [1, ~1])
(* prints "a\n" *)
((); map check [1, ~1])
map check [1, ~1]
raise Negative ~1
error: uncaught exception Negative ~1

(fn f => fn square => f square) square 3
(fn square' => square square') 3
square 3
3 * 3
9

Shape.double Shape.Dot
2 * Shape.area Shape.Dot
2 * (raise Shape.Flat)
raise Shape.Flat
error: uncaught exception Shape.Flat

Chars.max (#"a", #"b")
if Char.compare (#"a", #"b") = LESS then #"b" else #"a"
if LESS = LESS then #"b" else #"a"
if true then #"b" else #"a"
#"b"

let val {size, ...} = {name = "é", size = 0.1} in {z = size + 0.2, a = explode "b"} end
{z = 0.1 + 0.2, a = explode "b"}
{z = 0.30000000000000004, a = explode "b"}
{z = 0.30000000000000004, a = [#"b"]}

map (fn n => let fun f x = x + n in f end) [1, 2]
let fun f x = x + 1 fun f' x = x + 2 in [f, f'] end

Substring.getc (Substring.full "ab")
SOME (#"a", Substring.full "b")

(Time.toSeconds (Time.fromSeconds 3), Real.class 1.0)
(3, Real.class 1.0)
(3, IEEEReal.NORMAL)

(~(1 + 1), op* )
(~ 2, op* )
(~2, op* )
"""

BY_NEED = """
square (square (1 + 2))
let val x = square (1 + 2) in x * x end
let val x' = 1 + 2 val x = x' * x' in x * x end
let val x = 3 * 3 in x * x end
9 * 9
81

(fn (a, b) => a) (1, 1 div 0)
1

length [1 div 0, fact ~1]
2

hd (map square (take (1, from 3)))
hd (map square (take (1, 3 :: from (3 + 1))))
hd (map square (3 :: take (1 - 1, from (3 + 1))))
hd [square 3]
square 3
3 * 3
9

let val x = 1 + 1 in map (fn y => x + y) [1, 5] end
let val x = 1 + 1 in [(fn y => x + y) 1, (fn y => x + y) 5] end
let val x = 1 + 1 in [x + 1, (fn y => x + y) 5] end
[2 + 1, (fn y => 2 + y) 5]
[3, (fn y => 2 + y) 5]
[3, 2 + 5]
[3, 7]
"""


def reductions(text):
    cases = [case.split("\n") for case in text.strip().split("\n\n")]
    return pytest.mark.parametrize("expected", cases, ids=[case[0][:30] for case in cases])


@reductions(BY_VALUE)
def test_by_value(expected):
    assert lines(expected[0]) == expected


@reductions(BY_NEED)
def test_by_need(expected):
    assert lines(expected[0], lazy=True) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1 - (2 - 3) - 4 * (5 + 6)",
        "fn x => (x :: []) :: [] :: []",
        "fn x => 1 ++ 2 + x ++ End",
        "fn 0 => (fn 1 => 2 | _ => 3) | _ => fn y => y",
        "fn 0 => if true then 1 else (case 1 of _ => 2) | _ => 3",
        "fn x => (if x then 1 else 2) handle Div => 3",
        "fn x => x andalso (x orelse x) orelse raise Div",
        "fn x => (raise Div) andalso x",
        "fn (all as (x, _) :: [_, _], ref (SOME y), #[z], (1 | 2)) => !(!x)",
        "fn r => while !r do (r := false; ())",
        "fn () => let datatype t = A | B exception E of int * t in map #1 [(1, A)] end",
    ],
)
def test_a_line_keeps_just_the_parentheses_that_it_needs(text):
    assert lines(text)[0] == text


def test_needless_parentheses_and_annotations_go():
    assert lines("((1 : int) + ((2 * 3)), (square (4)))")[0] == "(1 + 2 * 3, square 4)"


def test_the_next_redex_is_marked():
    shown, _ = pictures("let val x = 1 + 2 in [fact 0, x] end")
    marks = [each.line.text[each.line.start : each.line.end] for each in shown]
    assert marks == ["1 + 2", "val x = 3", "fact 0", ""]


def test_a_tree_draws_a_shared_node_once():
    shown, _ = pictures("square (1 + 2)", lazy=True, tree=True)
    assert [[line.text for line in each.tree] for each in shown[1:3]] == [
        ["*", "├─ «x» = +  <- next", "│  ├─ 1", "│  └─ 2", "└─ «x»"],
        ["*  <- next", "├─ «x» = 3", "└─ «x»"],
    ]


def test_a_tree_shows_that_append_shares_its_second_list():
    shown, _ = pictures("let val l = [2] in (append ([1], l), l) end", tree=True)
    drawn = [line.text for line in shown[-1].tree]
    assert drawn == ["(_, _)", "├─ ::", "│  ├─ 1", "│  └─ «l» = [2]", "└─ «l»"]


def test_a_cycle_has_a_finite_text_and_tree():
    program = "datatype t = Nil | Next of t ref"
    shown, _ = pictures("let val r = ref Nil in r := Next r; r end", program, tree=True)
    assert shown[-1].line.text == "let val r = ref (Next r) in r end"
    assert [line.text for line in shown[-1].tree] == ["«r» = ref", "└─ Next", "   └─ «r»"]


def test_a_hidden_name_is_not_taken_for_the_one_that_hides_it():
    program = "val n = 1 fun f x = length x + n val n = 2 fun g x = f x fun f _ = 0 val length = 0"
    assert lines("g [n]", program) == [
        "g [n]",
        "g [2]",
        "f' [2]",
        "List.length [2] + 1",
        "1 + 1",
        "2",
    ]


def test_only_the_declarations_that_matter_are_run():
    program = """
        val count = ref 0 fun bump () = count := !count + 1
        fun forever () = forever () val never : int = forever () val () = raise Div
        val () = (print "unseen"; bump ())
    """
    assert lines("!count", program) == ["!count  (* count = ref 1 *)", "1"]


def test_a_declaration_that_fails_is_named(tmp_path):
    problem = "error: cannot run the declaration at program.sml:1:5: it "
    assert lines("x", "val x = 1 div 0") == [problem + "raises Div"]
    victim = tmp_path / "kept"
    victim.write_text("text")
    assert lines("x", f'val x = TextIO.openOut "{victim}"')[0].startswith(problem + "would change")
    assert victim.read_text() == "text"


@pytest.mark.parametrize("limit", range(4))
def test_it_stops_at_the_limit_and_not_before(limit):
    whole = ["let val x = 1 in x + 1 + 1 end", "1 + 1 + 1", "2 + 1", "3"]
    shown = lines(whole[0], steps=limit)
    assert shown[: limit + 1] == whole[: limit + 1]
    assert [text[:20] for text in shown[limit + 1 :]] == ["error: stopped after"] * (limit < 3)


def test_a_loop_that_changes_nothing_still_counts():
    assert lines("f 1", "fun f x = f x", steps=2)[:-1] == ["f 1"] * 3


def test_endless_work_out_of_sight_is_stopped(monkeypatch):
    monkeypatch.setattr(stepper, "UNSEEN_STEPS", 2000)
    problem = "error: a call of the Basis takes more than 2,000 steps"
    problem += "\n  hint: a larger --steps=N allows more"
    assert lines("map fact [~1]")[-1] == lines("length (from 1)", lazy=True)[-1] == problem
    assert "nested 2,000 deep" in lines("f 0", "fun f x = hd (map f [x])", steps=10_000)[-1]


def test_by_need_a_value_may_depend_on_itself():
    text = "let val r = ref NONE val x = valOf (!r) + 1 in r := SOME x; x end"
    assert lines(text, lazy=True)[-1] == "error: a value is needed for its own computation"


def test_by_need_a_top_level_value_is_reduced_once_in_a_comment():
    shown, _ = pictures("(n, n)", "val n = 1 + 2", lazy=True)
    assert [each.line.text for each in shown] == ["(n, n)  (* n = 1 + 2 *)", "(3, 3)"]
    assert shown[0].line.text[shown[0].line.start : shown[0].line.end] == "1 + 2"


def test_huge_values_are_cut_short():
    assert lines("List.tabulate (5000, square)")[-1].endswith(", 39601, ...]")
    program = "datatype t = L | N of t * t fun pair t = N (t, t)"
    program += " fun grow 0 = L | grow n = pair (grow (n - 1))"
    assert len(lines("big", program + " val big = grow 60")[-1]) < 100_000
