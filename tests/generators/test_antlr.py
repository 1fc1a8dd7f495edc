"""Grammars in ml-antlr's format. Values and spans are as the ml-lpt manual gives them."""

from pathlib import Path

import pytest
from generator_support import messages, run_files

from support import gvm, program

PROJECT = Path(__file__).parent / "lpt"
OUTPUT = """\
3 2 7 8[1.1-1.35][1.28-1.35]
0 3 3 4[1.1-1.13][1.7-1.13]; [1.7]: try inserting )
0 6[1.1-1.12][1.12]; [1.5]: try deleting +
none; [1.1]: syntax error at in
5
"""


@pytest.mark.parametrize("backend", ["vm", "js"])
def test_arguments_backtracking_cells_spans_and_repairs(backend):
    if backend == "js":
        program("node")
    assert gvm("run", f"--backend={backend}", str(PROJECT / "sources.cm")) == (0, OUTPUT, "")


def test_the_text_tells_the_format_and_errors_point_into_it(tmp_path):
    grammar = (PROJECT / "sums.grm").read_text().replace("(~sum)", '("x")')
    result = run_files(tmp_path, {"sums.grm": grammar}, command="check")
    assert result.err.startswith("sums.grm:")
    assert '("x")' in result.err
    assert "sums.grm.sml" not in result.err


HEAD = '%name G; %tokens : A | B ("b") | N of int;\n'


def test_default_actions_and_names(tmp_path):
    rules = """
        s : A? N "b"* x=A (A N)+ t => ((N, x, SR, t));
        t : A N B N | A N B B => ((0, N));
    """
    main = """
        use "g.grm";
        structure P = GParseFn (type strm = GTokens.token list type pos = int fun getPos _ = 0)
        open GTokens
        fun lex tokens = (getOpt (Option.map #1 (List.getItem tokens), EOF), (0, 0),
                          if null tokens then [] else tl tokens)
        val (result, _, _) = P.parse lex [N 1, B, B, A, A, N 2, A, N 3, A, N 4, B, N 5]
        val () = print (Bool.toString (result = SOME (1, (), [2, 3], (4, 5))))
    """
    assert run_files(tmp_path, {"m.sml": main, "g.grm": HEAD + rules}) == (0, "true", "")


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("s : A* B | A* N;", "f:2:5: error: 6 tokens of lookahead cannot choose a production"),
        ("s : A s (B s)? | N;", "f:2:9: error: 6 tokens of lookahead cannot tell this from what"),
        ("s : t A;\nt : B? s | N;", "f:3:1: error: `t` is left-recursive"),
        ("s : C;", "f:2:5: error: `C` is neither a token nor a defined nonterminal"),
        ('s : "a";', 'f:2:5: error: `"a"` is neither'),
        ("s : t; t (x) : A;", "f:2:5: error: `t` needs an argument"),
        ("s : A@(1);", "f:2:5: error: `A` takes no argument"),
        ("%tokens : A;", "f:2:11: error: `A` is a token already"),
        ('%import "other.g";', "f:2:1: error: gvm does not support `%import`"),
        ("s : A", "f:2:6: error: expected a symbol, but the file ends"),
    ],
    ids=range(10),
)
def test_mistakes_are_shown_in_place(rules, expected):
    (found,) = messages("ml-antlr", HEAD + rules)
    assert found.startswith(expected)
