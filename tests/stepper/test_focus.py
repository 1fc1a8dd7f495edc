"""`--from`, `--over`, `--only` and `--open`."""

import pytest

from gvm.backends.stepper.textbook import DEFINITIONS
from support import gvm

PROGRAM = """
structure S = struct structure T = struct fun twice x = x + x end end
fun twice x = 2 * x
fun check n = if n > 5 then raise Domain else (print "ok"; n)
fun work n = let fun inner k = twice k in inner (check n) end
val _ = print "early"
val all = map work [1, S.T.twice 1]
"""


@pytest.fixture
def step(tmp_path):
    (tmp_path / "a.sml").write_text(PROGRAM)
    return lambda *words: gvm("step", "a.sml", *words, cwd=tmp_path)


def test_it_starts_at_a_call_that_the_basis_makes_while_the_files_run(step):
    assert step("--from=work:2", "--only=work").out.splitlines() == [
        "work 2",
        "let fun inner k = twice k in inner (check 2) end",
        "inner (check 2)",
        '(* prints "ok" *)',
        "inner 2",
        "twice 2",
        "4",
    ]
    assert step("--from=T.twice", "-e", "(twice 5, S.T.twice 3)").out == "S.T.twice 3\n3 + 3\n6\n"


def test_a_call_that_is_stepped_over_may_raise_or_be_lazy(step):
    result = step("--over=check", "-e", "1 + check 9 handle Domain => 0")
    assert result.out.splitlines()[1] == "1 + (raise Domain) handle Domain => 0"
    result = step("--lazy", "--from=inner", "--over=twice,check", "-e", "[work 1]")
    assert result.out.splitlines()[::3] == ["inner (check 1)", "2"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--from=work:3"], "`work` is called only 2 times"),
        (["--from=twice", "-e", "1"], "`twice` is never called"),
        (["--from=twice", "-e", "work 9"], "Domain is raised before that call"),
        (["--over=thrice", "-e", "1"], "no function named `thrice`"),
        (["--open=sqrt", "-e", "1"], "cannot open `sqrt`"),
        (["--from=work:0"], "needs a whole number"),
    ],
)
def test_mistakes(step, words, message):
    result = step(*words)
    assert result.status and message in result.err


def test_each_opened_function_takes_steps_and_means_what_the_basis_does():
    uses = {
        **dict.fromkeys(["all", "exists", "filter", "find", "partition"], "odd [1, 2, 3]"),
        **dict.fromkeys(["foldl", "foldr"], "(fn (x, a) => say x - a) 0 [1, 2, 3]"),
        **dict.fromkeys(["length", "rev"], "[1, 2]"),
        **dict.fromkeys(["@", "revAppend", "zip"], "([1, 2], [3])"),
        "app": "(ignore o say) [1, 2]",
        "concat": "[[1], [], [2]]",
        "map": "say [1, 2]",
        "mapPartial": "(Option.filter odd) [1, 2]",
        "tabulate": "(2, say)",
        "unzip": "[(1, 2), (3, 4)]",
        "o": "(say, say) 1",
        "ListPair.map": "(say o op +) ([1, 2], [3])",
        "Option.map": "say (SOME 1)",
        "Option.mapPartial": "(SOME o say) (SOME 1)",
    }
    calls = [f"op {name} {uses.get(name) or uses[name.split('.')[1]]}" for name in DEFINITIONS]
    text = f"""fun say n = (print (Int.toString n); n) fun odd n = say n mod 2 = 1;
        ({", ".join(calls)})"""
    closed, opened = (
        gvm("step", "-e", text, "--over=say,odd", *words).out.splitlines()
        for words in ([], ["--open=List,ListPair,Option,o"])
    )

    def printed(lines):
        return "".join(line.split('"')[1] for line in lines if line.startswith("(* prints"))

    assert opened[-1] == closed[-1] and printed(opened) == printed(closed) != ""
    assert len(opened) > len(closed) + 2 * len(calls)


def test_the_top_level_takes_the_options_and_a_shadowed_name_stays_qualified():
    inputs = "fun map x = x;\n:step --open map --over=map List.map map [1]\n"
    assert gvm(stdin=inputs).out.splitlines()[1:] == [
        "List.map map [1]",
        "map 1 :: List.map map []",
        "1 :: List.map map []",
        "1 :: []",
        "[1]",
    ]
