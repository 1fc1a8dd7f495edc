"""The report of an uncaught Match, Bind or Subscript says which value was at fault."""

import pytest

from gvm.session import Session
from support import run_sml

TREE = "datatype tree = Leaf | Node of tree * int * tree\n"
CASES = {
    "fun f 0 = 1; val _ = f 7": "Match\nunmatched value: 7",
    'fun f 0 "a" = 1; val _ = f 0 "b"': 'Match\nunmatched arguments: 0, "b"',
    "fun f (0, x) = x + 0.5; val _ = f (1, 2.5)": "Match\nunmatched value: (1, 2.5)",
    "fun f (x :: _) = x; val _ = f [] + 1": "Match\nunmatched value: []",
    "val _ = case {a = 1, b = true} of {b = false, ...} => 0": (
        "Match\nunmatched value: {a = 1, b = true}"
    ),
    "fun f x = fn 0 => x; val _ = f 1 2": "Match\nunmatched value: 2",
    TREE + "val Leaf = Node (Leaf, 3, Leaf)": "Bind\nunmatched value: Node (Leaf, 3, Leaf)",
    "fun f n = let val ([a], _) = ([n, n + 1], 0w1) in a end; val _ = f 1": (
        "Bind\nunmatched value: ([1, 2], 0wx1)"
    ),
    """val pick = ref (fn n => (n + 1, n))
       fun f n = case !pick n of (0, 1) => 0 | (1, 0) => 1
       val _ = f 0 + f 4""": "Match\nunmatched value: (5, 4)",
    "val _ = raise Match": "Match",
    "val _ = raise Subscript": "Subscript",
    "val _ = Array.sub (Array.array (3, 0), 3)": "Subscript\nindex 3, length 3",
    "val _ = Array.update (Array.array (20, 0.0), ~1, 1.0)": "Subscript\nindex ~1, length 20",
    "val _ = Vector.sub (Vector.fromList [] : int vector, 0)": "Subscript\nindex 0, length 0",
    'val _ = String.sub ("hello", 9)': "Subscript\nindex 9, length 5",
    'val _ = String.substring ("hello", 3, 4)': "Subscript\nstart 3, count 4, length 5",
    "val _ = List.nth ([1, 2], 2)": "Subscript\nindex 2, length 2",
    "val _ = List.nth ([1, 2], 5)": "Subscript\nindex 5, length 2",
    "val _ = List.take ([1, 2], 5)": "Subscript\nstart 0, count 5, length 2",
    "val _ = Array2.sub (Array2.array (2, 3, 0), 1, 4)": "Subscript\nindex 4, length 3",
    "val _ = ArraySlice.sub (ArraySlice.slice (Array.array (9, 0), 2, SOME 3), 3)": (
        "Subscript\nindex 3, length 3"
    ),
    # The exception keeps its own numbers while others come and go.
    """val v = Vector.fromList [1]
       val _ = Vector.sub (v, 4) handle e => (Vector.sub (v, 6) handle Subscript => raise e)""": (
        "Subscript\nindex 4, length 1"
    ),
}

LOOP = """
val items = Array.array (1000, 1)
fun sum (i, total) = sum (i + 1, total + Array.sub (items, i))
val _ = sum (0, 0)
"""


def test_each_kind_of_failure():
    with Session() as session:
        for text, expected in CASES.items():
            assert session.execute(text).kind == "uncaught", text
            assert session.show_uncaught_exception() == expected, text


@pytest.mark.parametrize("option", ["--jit=eager", "--gc-stress", "--backend=reference"])
def test_the_report_of_an_index(option):
    result = run_sml(LOOP, option)
    assert "^\n  index 1000, length 1000\n  raised in `sum`" in result.err


@pytest.mark.parametrize("option", ["--jit=eager", "--backend=reference"])
def test_the_report_of_a_value(option):
    result = run_sml('fun f 0 (1, "a") = 1; val _ = f 0 (1, "b")', option)
    assert '^\n  unmatched arguments: 0, (1, "b")\n  raised in `f`' in result.err


def test_an_executable_tells_what_the_basis_knows():
    result = run_sml("val _ = List.nth ([1], 4)", "--backend=c")
    assert "uncaught exception Subscript\nindex 4, length 1\n" in result.err


def test_handlers_and_messages_are_as_the_definition_has_them():
    text = "fun f 0 = 1; val _ = f 1 handle e as Match => (print (exnMessage e); 0)"
    assert run_sml(text).out == "Match"
