"""The hint for each common mistake, and going on after a syntax error."""

import pytest

from gvm.compile import large_stack
from gvm.compile.pipeline import FrontEnd
from gvm.frontend.diagnostics import StaticError
from gvm.program import Request, Text
from support import gvm


@pytest.fixture(scope="module")
def errors():
    front = FrontEnd()

    def check(program):
        with pytest.raises(StaticError) as caught:
            large_stack.call(lambda: front.check(Request([Text("a.sml", program.encode())])))
        return caught.value.diagnostics()

    return check


@pytest.mark.parametrize(
    ("program", "advice"),
    [
        ("type color = Red | Green", "with `datatype`"),
        ("val s = {age = 3} val n = s.age", "`#age s`"),
        ("val xs = [1] val n = xs.length", "`length xs`"),
        ("fun len [] = 0 | len [x :: xs] = 1 + len xs", "write `(x :: xs)`"),
        ("fun f x = match x with _ -> 2", "write `case value of"),
        ("// a comment\nval x = 1", "(* like this *)"),
        ("/* a comment */\nval x = 1", "(* like this *)"),
        ("val x = 7 // 2", "`div`"),
        ("val f = fn x when x > 0 => 1", "no guard"),
        ("fun sign n | n > 0 = 1", "no guard"),
        ("val add = fn x y => x + y", "fn x => fn y"),
        ("val x = 1 val add = fn x y => x + y", "fn x => fn y"),
        ("val f = fn x, y => x + y", "fn (x, y)"),
        ("val f = fun x => x + 1", "`fn x => ...`"),
        ("val f = \\x -> x + 1", "`fn x => ...`"),
        ("fun f x = x + y where y = 2", "let val"),
        ("fun f (x : int) : int { x + 1 }", "no braces"),
        ("val r = {a : 1}", "label = value"),
        ("val xs = 1 : [2]", "`::`"),
        ("val xs = [1..10]", "List.tabulate"),
        ("fun square x = x ^ 2", "`Math.pow"),
        ("val t = (1, 2) val a = t[0]", "`#1`"),
        ("val x = not 1 = 2", "`not (a = b)`"),
        ('val n = String.length "abc"', "`size`"),
        ("val x = throw Div", "`raise`"),
        ("val a = fst (1, 2)", "`#1`"),
        ("datatype value = Closure of env\ntype env = value list", "withtype"),
        ("datatype a = A of bs\ndatatype bs = B of a", "with `and`"),
        ("fun take 0 xs = [] | take (n, xs) = xs", "a tuple `(a, b)` is one argument"),
        ("fun f 0 = 0 | f SOME x = x", "as in `(SOME x)`"),
        ("val x = RunCall.unsafeCast", "a structure of Poly/ML"),
    ],
)
def test_advises(program, advice, errors):
    (hint,) = errors(program)[0].hints
    assert advice in hint


def test_does_not_advise_a_conversion_that_is_already_there(errors):
    assert not errors("fun run k = 0 val s : string = run Int.toString")[0].hints


def test_another_compilers_member_is_not_taken_for_a_typo(errors):
    (missing,) = errors("val x = PolyML.makestrings")
    assert "gvm does not provide the value `PolyML.makestrings`" in missing.message
    assert "Poly/ML" in missing.message
    assert "did you mean" not in missing.render()
    (typo,) = errors("structure PolyML = struct val size = 1 end val x = PolyML.sise")
    assert typo.hints == ["did you mean `size`?"]


@pytest.mark.parametrize(
    "program",
    [
        "fun f x = x) (*!*)\nval y = 1\nval z = [1,] (*!*)",
        """
        structure S = struct
          fun f x = x) (*!*)
          fun g x =
            let val a = (1 + ) (*!*)
                val b = 2
                val c = fn x -> x (*!*)
            in c end
          val d = let
            val e = 1
          in e e , end (*!*)
          val f = [1,] (*!*)
        end
        signature T = sig
          val x : -> int (*!*)
          type t
          val y int (*!*)
        end
        val last = ) (*!*)
        """,
        "structure S = struct\nval a = ) (*!*)\nend\nsignature T = sig end\nval b = ) (*!*)",
        "signature T = sig\n  end x : int (*!*)\n  val y : int\nend",
        "local\n  val a = ) (*!*)\nin\n  val b = 1\nend\nval c = ) (*!*)",
    ],
)
def test_reports_each_independent_syntax_error(program, errors):
    marked = [number for number, line in enumerate(program.split("\n"), 1) if "(*!*)" in line]
    assert [each.span.source.position(each.span.start)[0] for each in errors(program)] == marked


def test_a_hidden_type_is_explained_at_the_top_level_too():
    inputs = """
        structure M :> sig type ('k, 'v) t val none : ('k, 'v) t end =
          struct type ('k, 'v) t = ('k * 'v) list val none = [] end;
        (1, 2) :: M.none;
    """
    assert "the signature of `M` hides what `t` is" in gvm(stdin=inputs).err
