"""The verifier accepts what the passes make, and refuses each kind of malformed IR."""

import pytest

from gvm.compile import basis_image, large_stack, pipeline
from gvm.ir import nodes
from gvm.ir.compiler import build_library
from gvm.ir.nodes import Const, Functions, Joins, Jump, Switch, Var, append_let, new_body, new_join
from gvm.ir.verifier import MalformedIR, verify
from gvm.primitives.entry import REAL
from gvm.program import Request
from support import ROOT


def test_every_pass_keeps_the_basis_and_the_golden_programs_well_formed(monkeypatch):
    monkeypatch.setenv("GVM_VERIFY_IR", "1")
    assert large_stack.call(lambda: build_library(basis_image.declarations()))
    for path in sorted((ROOT / "tests/golden").rglob("*.out")):
        request = Request([str(path.with_suffix(".sml"))])
        assert large_stack.call(lambda request=request: pipeline.ClosedProgram(request)).main


def pair(body, tag=0):
    return append_let(body, nodes.BLOCK, [Const(1), Const(2)], tag, "").var


def switch(body, subject, keys, count, constants):
    arms = [new_body(), new_body()]
    arms[0].exit = arms[1].exit = body.exit
    body.exit = Switch(subject, keys, arms, count, constants)
    return arms


def declare(body, params):
    join = new_join(params)
    join.body.exit = body.exit
    body.statements.append(Joins([join], False))
    return join


def unbound_variable(body):
    append_let(body, nodes.FIELD, [Var("x")], 0, "")


def variable_of_another_arm(body):
    first, second = switch(body, Const(1), [1], 2, -1)
    append_let(second, nodes.FIELD, [pair(first)], 0, "")


def variable_bound_after_its_join(body):
    join = declare(body, [])
    append_let(join.body, nodes.FIELD, [pair(body)], 0, "")


def bound_twice(body):
    body.statements.append(pair(body).definition)


def join_of_another_function(body):
    inner = nodes.new_function("inner", [Var("")], 0)
    inner.body.exit = Jump(declare(body, []), [])
    body.statements.append(Functions([inner]))


def too_few_arguments(body):
    body.exit = Jump(declare(body, [Var("x")]), [])


def too_many_operands(body):
    append_let(body, nodes.PRIMITIVE, [Const(1), Const(2)], 0, "not")


def key_that_is_no_constructor(body):
    switch(body, Const(0), [2], 2, -1)


def record_as_a_constructor(body):
    switch(body, pair(body), [0], 2, 0b10)


def block_as_a_constant_constructor(body):
    switch(body, pair(body, 2), [0], 2, 0b10)


def missing_field(body):
    append_let(body, nodes.FIELD, [pair(body)], 2, "")


def integer_as_a_real(body):
    param = Var("x")
    param.representation = REAL
    body.exit = Jump(declare(body, [param]), [Const(1)])


def block_as_an_integer(body):
    append_let(body, nodes.PRIMITIVE, [pair(body), Const(1)], 0, "int_add")


def checked(change):
    function = nodes.new_function("f", [], 0)
    function.body.exit = Jump(function.result, [nodes.UNIT])
    change(function.body)
    verify("a test", Functions([function]))


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (unbound_variable, "`x` is out of scope"),
        (variable_of_another_arm, "out of scope"),
        (variable_bound_after_its_join, "out of scope"),
        (bound_twice, "bound twice"),
        (join_of_another_function, "a join is out of scope"),
        (too_few_arguments, "a join is given 0 operands"),
        (too_many_operands, "not is given 2 operands"),
        (key_that_is_no_constructor, "a key is no constructor"),
        (record_as_a_constructor, "a value is no constructor"),
        (block_as_a_constant_constructor, "layout differs"),
        (missing_field, "no field 2"),
        (integer_as_a_real, "wrong representation"),
        (block_as_an_integer, "wrong representation"),
    ],
)
def test_it_refuses(fault, complaint):
    with pytest.raises(MalformedIR, match=f"after a test, in .*{complaint}"):
        checked(fault)


def test_an_arm_that_cannot_run_may_be_nonsense():
    checked(lambda body: missing_field(switch(body, Const(0), [1], 2, -1)[0]))
    with pytest.raises(MalformedIR):
        checked(lambda body: missing_field(switch(body, Const(1), [1], 2, -1)[0]))
