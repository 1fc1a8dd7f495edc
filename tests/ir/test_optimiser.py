"""What the optimiser is meant to remove is gone from its output."""

import re

import pytest

from support import gvm, output_of


def dump(text, stage="opt"):
    result = gvm("dump", "-", f"--stage={stage}", stdin=text)
    assert result.status == 0, result.err
    return result.out


def function(listing, name):
    return re.search(rf"^function {name}_\d+\(.*?\n\n", listing, re.MULTILINE | re.DOTALL).group()


def optimised(definitions):
    """The code of `subject`, which is kept from being inlined."""
    keep = "val cell = ref NONE val () = cell := SOME subject"
    return function(dump(f"{definitions}\n{keep}"), "subject")


def test_a_functor_builds_a_block_from_the_fields_of_its_argument():
    listing = dump(
        "functor Swap (S : sig val a : int val b : int end) = struct val a = S.b val b = S.a end",
        "ir",
    )
    argument = re.search(r"functor Swap_\d+\((\w+)\)", listing).group(1)
    second = re.search(rf"(\w+) = field 1 \({argument}\)", listing).group(1)
    first = re.search(rf"(\w+) = field 0 \({argument}\)", listing).group(1)
    assert f"block structure ({second}, {first})" in listing


@pytest.mark.parametrize(
    "definitions",
    [
        "fun subject xs = foldl (fn (x, sum) => sum + x) 0 xs",
        "fun subject n = let val i = ref 0 in while !i < n do i := !i + 2; !i end",
        "fun subject xs = #1 (foldl (fn (x, (a, b)) => (b + x, a)) (0, 1) xs)",
        "fun subject (a, b) = case Int.compare (a, b) of LESS => 1 | EQUAL => 2 | GREATER => 3",
        "fun half n = if n mod 2 = 0 then SOME (n div 2) else NONE\n"
        "fun subject n = case half n of SOME m => m | NONE => n",
        "functor F (val f : int -> int) = struct fun twice x = f (f x) end\n"
        "structure S = F (fun f x = x + 1) fun subject x = S.twice x",
        "fun subject n = let fun even 0 = true | even k = odd (k - 1)\n"
        "and odd 0 = false | odd k = even (k - 1) in even n end",
        "fun subject (x :: xs, y :: ys) = if x < y then x :: xs else y :: ys | subject _ = []",
        "datatype t = A of string | B fun subject (A s) = A s | subject B = B",
        "fun subject xs = case List.find (fn x => x = hd xs) xs of SOME x => x | NONE => hd xs",
    ],
)
def test_leaves_no_call_and_no_allocation(definitions):
    assert not re.search(r"\b(call|apply|closure|block|wrap|ref_new)\b", optimised(definitions))


def test_map_is_specialised_to_its_function():
    listing = dump("fun f xs = map (fn x => x * 3) xs val r = ref NONE val () = r := SOME f")
    assert "int_mul" in listing
    assert "apply" not in listing


def test_equality_with_a_new_tuple_compares_fields():
    assert "block" not in optimised("fun subject (x, y, p) = if (x + 1, y) = p then 1 else 2")


def test_word32_arithmetic_is_masked_once():
    code = optimised("fun subject (a : Word32.word, b) = (a + b) * 0w31 + Word32.<< (a, 0w3)")
    assert code.count("word_and") == 1


@pytest.mark.parametrize(
    ("definition", "operation", "count"),
    [
        ("fun subject (a, i) = Array.sub (a, i - 1) * Array.sub (a, i - 1)", "array_get", 1),
        ("fun subject (r, n) = (r := n + 1; !r * 2)", "ref_get", 0),
        ("fun subject (r, s) = !r + (s := 1; !r)", "ref_get", 2),
        ("fun subject w = Word.toInt (Word.andb (w, 0w255))", "int_less", 0),
        ("fun subject (a, b) = a ^ b ^ (a ^ b) ^ a", "string_append", 0),
        (
            "fun f n = fn k => if n = 0 then k else f (n - 1) (k + n) fun subject n = f n 0",
            "clos",
            0,
        ),
    ],
)
def test_does_no_work_twice_or_in_vain(definition, operation, count):
    assert optimised(definition).count(operation) == count


def test_unused_code_is_not_linked():
    assert "unused" not in dump('fun unused x = Real.toString x val () = print "hello"')


def test_an_unused_operation_that_may_raise_stays():
    assert "int_div" in optimised("fun subject n = (1 div n; 0)")


def test_parameters_have_the_representation_of_their_type():
    code = optimised("fun subject (a, x, w, s) = (a + 1, x * 2.0, w + (0w1 : Word64.word), s)")
    assert re.search(r"\(a_\d+: int, x_\d+: real, w_\d+: word64, s_\d+\):", code)
    assert re.search(r"word64_add \(w_\d+, 0wx1\)", code)


@pytest.mark.parametrize(
    ("operand", "tests"),
    [
        ("string", ["string_equal"]),
        ("Word64.word", ["word64_equal"]),
        ("string * int", ["identical", "string_equal"]),
        ("int option", ["identical", "identical"]),
        ("''a", ["equal"]),
    ],
)
def test_equality_is_specialised_by_type(operand, tests):
    listing = dump(f"fun f (a : {operand}, b) = a = b val r = ref [f] val () = r := []")
    calls = re.findall(r"function (?:f|=)_\d+.*?\n\n", listing, re.DOTALL)
    assert re.findall(r"= (\w*equal|identical) ", "".join(calls)) == tests


@pytest.mark.parametrize("backend", ["vm", "c"])
def test_equality_of_long_values_needs_no_stack(backend):
    program = """
        datatype snoc = Start | Snoc of snoc * int
        datatype tree = Leaf | Node of tree * tree
        fun times (0, _, x) = x | times (n, f, x) = times (n - 1, f, f x)
        fun list () = times (300000, fn rest => "item" :: rest, [])
        fun snoc () = times (300000, fn rest => Snoc (rest, 1), Start)
        fun tree () = times (300000, fn rest => Node (rest, Leaf), Leaf)
        val () = print (Bool.toString (list () = list () andalso snoc () = snoc ()
                                       andalso tree () = tree ()))
    """
    assert output_of(program, f"--backend={backend}", "--max-stack=256K") == "true"


@pytest.mark.parametrize(
    "expression", ["real 9007199254740993", "real n", "1.0 / 3.0", "x / 3.0", "Math.sqrt x"]
)
def test_real_arithmetic_is_not_folded_shared_or_moved_across_a_change_of_rounding(expression):
    program = f"""
        open IEEEReal
        fun differ (n, x) =
          let val low = (setRoundingMode TO_NEGINF; ({expression}, n))
              val high = (setRoundingMode TO_POSINF; {expression})
          in setRoundingMode TO_NEAREST; n > 0 andalso #1 low < high end
        val (n, x) = Array.sub (Array.fromList [(9007199254740993, 2.0)], 0)
        val () = setRoundingMode TO_NEGINF
        val low = {expression}
        val () = setRoundingMode TO_POSINF
        val high = {expression}
        val () = print (Bool.toString (low < high) ^ " " ^ Bool.toString (differ (n, x)))
    """
    assert output_of(program) == "true true"
