"""What the passes over the low IR promise, on each back end that reads it."""

import pytest

from gvm.backends.settings import Settings
from gvm.session import Session
from support import gvm, output_of

MACHINES = ["--backend=vm", "--backend=c"]

COPYING = """
    datatype tree = Leaf | Node of tree * int * tree
    fun upto (i, n) = if i > n then [] else i :: upto (i + 1, n)
    fun evens [] = [] | evens (x :: xs) = if x mod 2 = 0 then x :: evens xs else evens xs
    fun zigzag 0 = Leaf
      | zigzag n =
          if n mod 2 = 0 then Node (zigzag (n - 1), n, Leaf) else Node (Leaf, n, zigzag (n - 1))
    fun sum (Leaf, total) = total
      | sum (Node (Leaf, n, t), total) = sum (t, total + n)
      | sum (Node (t, n, _), total) = sum (t, total - n)
    val n = 200000 + length (CommandLine.arguments ())
    val answer = (foldl op+ 0 (evens (upto (1, n))), sum (zigzag n, 0))
"""
# 2 + 4 + ... + 200000; and 1 - 2 + 3 - ... - 200000.
COPIED = "(10000100000, ~100000)"


@pytest.mark.parametrize("backend", MACHINES)
def test_recursion_under_a_constructor_uses_no_stack(backend):
    text = COPYING + "val () = print (PolyML.makestring answer)"
    assert output_of(text, backend, "--max-stack=256K") == COPIED


def test_a_list_is_built_without_stack_even_among_other_recursion():
    text = """
        datatype item = One of int | Two of item list * item list
        fun flat [] = []
          | flat (One n :: rest) = n :: flat rest
          | flat (Two (a, b) :: rest) = flat a @ flat b @ flat rest
        val n = 200000 + length (CommandLine.arguments ())
        val items = Two ([One 1], [One 2]) :: List.tabulate (n, One)
        val () = print (Int.toString (length (flat items)))
    """
    assert output_of(text, "--max-stack=256K") == "200002"


def test_it_uses_none_in_a_session_either():
    with Session(Settings(max_stack=256 << 10)) as session:
        assert session.execute(COPYING).kind == "finished"
        assert session.evaluate("answer").result == COPIED.encode()
        assert session.evaluate("length (upto (1, 300000))").result == b"300000"


@pytest.mark.parametrize("backend", MACHINES)
def test_a_tuple_that_is_taken_apart_at_once_is_never_made(backend):
    text = """
        fun fibs 0 = (0, 1, 0.5)
          | fibs n = let val (a, b, r) = fibs (n - 1) in (b, (a + b) mod 1000, r + 1.0) end
        fun repeat (0, total) = total
          | repeat (n, total) =
              let val (a, b, r) = fibs (20 + n mod 2) in repeat (n - 1, total + a + b + floor r) end
        val start = #allocatedBytes (Gc.statistics ())
        val total = repeat (10000, 0)
        val made = #allocatedBytes (Gc.statistics ()) - start
        val () = print (PolyML.makestring (total, made < 1000))
    """
    # Fibonacci numbers 20 to 22 end in 765, 946 and 711.
    assert output_of(text, backend) == f"({5000 * (765 + 2 * 946 + 711 + 20 + 21)}, true)"


@pytest.mark.parametrize("backend", MACHINES)
def test_a_bare_result_with_the_bits_of_the_failure_marker_is_a_result(backend):
    text = """
        fun count (0, w : Word64.word) = w | count (n, w) = 0w1 + count (n - 1, w)
        fun try n = print (Word64.toString (count (n, 0wx2F0)) ^ " ") handle Div => ()
        val () = app try (List.tabulate (3, fn n => 12 + n + length (CommandLine.arguments ())))
    """
    assert output_of(text, backend) == "2FC 2FD 2FE "


def test_a_later_unit_calls_a_function_that_has_its_own_convention():
    with Session() as session:
        session.execute("""
            fun halves (0, x : real) = (x, x)
              | halves (n, x) = let val (a, b) = halves (n - 1, x / 2.0) in (a + b, b) end
        """)
        assert session.evaluate("map halves [(1, 8.0), (2, 8.0)]").result == (
            b"[(8.0, 4.0), (6.0, 2.0)]"
        )


def test_the_dump_shows_representations():
    text = "fun area r = if r < 1.0 then r else area (r / 2.0) * 4.0; area 9.0"
    assert ": real) -> real\n" in gvm("dump", "--stage=low", "-e", text).out


def test_a_long_routine_reaches_the_c_compiler_in_short_parts(tmp_path):
    fields = ", ".join(f"f{n} = (check (x, {n}) handle Found k => ~k)" for n in range(450))
    source = tmp_path / "long.sml"
    source.write_text(f"""
        exception Found of int
        fun check (x, n) = if x = n then raise Found n else if x > 999 then 1 + check (0, n) else n
        fun make x = {{{fields}}}
        val made = map make [7, 449 + length (CommandLine.arguments ())]
        val () = print (PolyML.makestring (map (fn r => (#f7 r, #f449 r)) made))
    """)
    assert gvm("build", "--backend=c", source, "-o", tmp_path / "long.c").status == 0
    functions = (tmp_path / "long.c").read_text().split("\n}\n")
    assert max(text.count("catch()") for text in functions) < 100
    assert gvm("run", "--backend=c", source).out == "[(~7, 449), (7, ~449)]"
