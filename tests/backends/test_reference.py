"""The reference interpreter's control flow, limits and reports. Golden programs test the rest."""

import pytest

from gvm.backends.reference.interpreter import Interpreter
from gvm.primitives import PRIMITIVES
from support import output_of, run_sml

REFERENCE = "--backend=reference"


def test_every_primitive_has_a_twin():
    interpreter = Interpreter()
    assert [name for name in PRIMITIVES if not callable(interpreter.find_primitive(name))] == []
    interpreter.close()


@pytest.mark.parametrize(
    "step",
    [
        "loop (n - 1)",
        "let val m = n - 1 in (); loop m end",
        "(case SOME n of SOME m => loop (m - 1) | NONE => false)",
        "n > 0 andalso (n < 0 orelse loop (n - 1))",
        "((raise Div) handle Div => loop (n - 1))",
        "(loop o op -) (n, 1)",
    ],
)
def test_tail_calls_take_no_stack(step):
    program = f"fun loop 0 = true | loop n = {step}; print (Bool.toString (loop 20000));"
    assert output_of(program, REFERENCE, "--max-stack=64K") == "true"


def test_deep_recursion_and_deep_values():
    program = """
        fun nest 0 = [] | nest n = n :: nest (n - 1)
        val () = print (Bool.toString (nest 100000 = nest 100000))
    """
    assert output_of(program, REFERENCE) == "true"


@pytest.mark.parametrize(
    ("program", "limit", "message"),
    [
        ("fun f n = 1 + f n val _ = f 0 handle _ => 0", "--max-stack=256K", "stack overflow"),
        ('fun f s = f (s ^ s) val _ = f "a" handle _ => 0', "--max-heap=1M", "out of memory"),
        ("fun f l = f (Array.array (99, 0) :: l) val _ = f []", "--max-heap=1M", "out of memory"),
    ],
)
def test_a_limit_ends_the_run_past_any_handler(program, limit, message):
    result = run_sml('val () = print "before"\n' + program, REFERENCE, limit)
    assert (result.status, result.out) == (3, "before")
    assert message in result.err
    assert "Traceback" not in result.err


def test_an_uncaught_exception_gives_its_value_and_the_calls():
    program = (
        "exception E of int list\n"
        "fun inner x = raise E [x]\n"
        "fun outer x = 1 + inner x\n"
        "val _ = outer 7 handle Div => 0\n"
    )
    result = run_sml(program, REFERENCE)
    assert result.status == 1
    assert "uncaught exception E [7]" in result.err
    calls = [line.strip() for line in result.err.splitlines() if " at " in line]
    assert [(call.split(" at ")[0], call.split(":", 1)[1]) for call in calls] == [
        ("raised in `inner`", "2:15"),
        ("called from `outer`", "3:19"),
        ("called from the top level", "4:9"),
    ]
