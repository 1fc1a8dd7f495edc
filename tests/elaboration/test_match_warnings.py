"""Warnings of inexhaustive matches and redundant rules."""

import itertools

import pytest
from checking import warnings
from hypothesis import given
from hypothesis import strategies as st

ALL_BYTES = " | ".join(f"0w{n} => 0" for n in range(256))


@pytest.mark.parametrize(
    ("program", "example"),
    [
        ("fn SOME _ => 0", "NONE"),
        ("fn [] => 0", "_ :: _"),
        ("fn [] => 0 | _ :: _ :: _ => 0", "[_]"),
        ("fn NONE => 0 | SOME [] => 0", "SOME (_ :: _)"),
        ("fn 0 => 0 | 1 => 0", "2"),
        ("fn 0w0 => 0", "0w1"),
        ("fn (0 : Int64.int) => 0", "1"),
        ('fn "" => 0', '"a"'),
        ('fn #"a" => 0', '#"b"'),
        ("fn #[] => 0 | #[_, _] => 0", "#[_]"),
        ("fn ref (LESS | EQUAL) => 0", "ref GREATER"),
        ("fn {a = true, b = _} => 0", "{a = false, ...}"),
        ("fn Div => 0", "_"),
        ("fun f NONE _ = 0 | f _ true = 0", "(SOME _) false"),
        ("let val SOME x = NONE in 1 end", "NONE"),
    ],
)
def test_gives_an_example_of_what_is_not_matched(program, example):
    (warning,) = warnings(program)
    assert warning.message.endswith(f"not exhaustive\nnot matched: {example}")


@pytest.mark.parametrize(
    "program",
    [
        "fn () => 0",
        "fn (true, _) => 0 | (_, true) => 0 | (false, false) => 0",
        "fn (LESS | EQUAL) => 0 | GREATER => 0",
        "1 handle Div => 0 | Overflow => 0",
        "exception A exception B; fn A => 0 | B => 0 | _ => 0",
        "val SOME x = SOME 1",
        pytest.param(f"fn b : Word8.word => case b of {ALL_BYTES}", id="all bytes"),
    ],
)
def test_says_nothing(program):
    assert warnings(program) == []


@pytest.mark.parametrize(
    ("program", "rule"),
    [
        ("fn _ => 0 | 1 => 0", "1"),
        ("fn 16 => 0 | 0x10 => 0 | _ => 0", "0x10"),
        ("fn true => 0 | false => 0 | other => 0", "other"),
        ("1 handle Div => 0 | General.Size => 0 | Div => 0", "Div"),
        ("exception A exception B = A; 1 handle A => 0 | B => 0", "B"),
        ("fun f (x, 1) = 0 | f (2, 1) = 0 | f _ = 0", "f (2, 1) = 0"),
    ],
)
def test_points_at_the_redundant_rule(program, rule):
    (warning,) = warnings(program)
    assert (warning.topic, warning.span.text()) == (
        "redundantRaise" if "handle" in program else "redundantMatch",
        rule,
    )


VALUES = ["NONE", "SOME true", "SOME false"]
MATCHED = {
    "_": VALUES,
    "SOME _": VALUES[1:],
    "(NONE | SOME true)": VALUES[:2],
    **{value: [value] for value in VALUES},
}


@given(st.lists(st.tuples(*[st.sampled_from(sorted(MATCHED))] * 3), min_size=1, max_size=9))
def test_agrees_with_trying_every_value(rules):
    left = set(itertools.product(VALUES, repeat=3))
    redundant = []
    for line, rule in enumerate(rules, 1):
        taken = left.intersection(itertools.product(*[MATCHED[pattern] for pattern in rule]))
        left -= taken
        if not taken:
            redundant.append(line)
    found = warnings("fn " + "\n| ".join(f"({', '.join(rule)}) => 0" for rule in rules))
    lines = [w.span.source.position(w.span.start)[0] for w in found if w.topic == "redundantMatch"]
    assert lines == redundant
    examples = [w.message.split(": ")[-1] for w in found if w.topic != "redundantMatch"]
    assert len(examples) == bool(left)
    for example in examples:
        patterns = example[1:-1].split(", ")
        assert left.issuperset(itertools.product(*[MATCHED[pattern] for pattern in patterns]))
