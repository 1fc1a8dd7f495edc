"""Lexers in ml-ulex's own format. Spans and positions are as the ml-lpt manual gives them."""

import itertools
import re
from pathlib import Path

import pytest
from generator_support import messages, run_files

from gvm.frontend.source import Source
from gvm.generators.dfa import build_dfa
from gvm.generators.ulex_spec import parse_ulex

LEXER = (Path(__file__).parent / "lpt/words.lex").read_bytes()
DRIVER = r"""
structure Main = struct
  fun run chunks =
    let
      val map = AntlrStreamPos.mkSourcemap' "f"
      val rest = ref chunks
      fun input () = case !rest of [] => "" | chunk :: others => (rest := others; chunk)
      fun loop stream =
        let
          val _ = Lex.lex map "+" stream
          val (token, span, next) = Lex.lex map "+" stream
        in
          if token = "EOF" then ()
          else (print (token ^ AntlrStreamPos.spanToString map span ^ " "); loop next)
        end
    in
      loop (Lex.streamify input) handle failure => print (exnName failure); print "\n"
    end
  val () = app run
    [["ab  c", "d\n/* * */ x */"], ["\"a\n", "b\"\n#\"c"], ["\195", "\169\226\136\128 77 10 01"],
     ["a \255"]]
end
"""
EXPECTED = """\
ab@0:1:1[f:1.1-1.2] cd@4:1:5[f:1.5-1.6] x@15:2:9[f:2.9] Fail
+string[f:1.1-2.2] call1[f:3.1] unclosed[f:3.2-3.3] \

2/5[f:1.1-1.5] n7[f:1.7] n7[f:1.8] n10[f:1.10-1.11] Fail
a@0:1:1[f:1.1] Incomplete
"""


@pytest.mark.parametrize(
    "project",
    [
        {"m.cm": "Group is $/basis.cm $/ml-lpt-lib.cm a.lex : ml-ulex main.sml"},
        {"m.mlb": "$(SML_LIB)/mllpt-lib/mllpt-lib.mlb a.lex.sml main.sml"},
    ],
    ids=["cm", "mlb"],
)
def test_spans_states_unicode_and_remembered_tokens(project, tmp_path):
    result = run_files(tmp_path, project | {"a.lex": LEXER, "main.sml": DRIVER})
    assert result == (0, EXPECTED, "")


def matcher(pattern):
    spec = parse_ulex(
        Source("f", f"%defs (fun eof () = ()); {pattern} => (());".encode()), pytest.fail
    )
    dfa = build_dfa([spec.rules[0].pattern], [[0]], spec.anchor)

    def matches(text):
        state = dfa.starts[0]
        for byte in text.encode():
            state = dfa.moves[state][dfa.class_of_byte[byte]]
        return bool(dfa.accepted[state])

    return matches


def test_ranges_of_unicode():
    edges = [0x7F, 0x7FF, 0xFFF, 0x1234, 0xD7FE, 0xFFFF, 0x3FFFF, 0x54321, 0x10FFFE]
    near = [edge + step for edge in edges for step in (-1, 0, 1)]
    for first, last in itertools.combinations(edges, 2):
        matches = matcher(f"[\\U{first + 1:08X}-\\U{last:08X}]")
        assert [c for c in near if matches(chr(c))] == [c for c in near if first < c <= last]


@pytest.mark.parametrize(
    ("pattern", "in_python"),
    [
        ("~a b", "(?!ab$).*b"),
        ("(~(.* aa .*) b)+ & ~(b .*)", "(?!b)(?!.*aa).*b"),
        ("~a* & .{2} | é", "(?!aa)..|é"),
        ("~~a ~(.*) | b", "b"),
    ],
)
def test_complement_and_intersection(pattern, in_python):
    matches = matcher(pattern)
    for word in ("".join(w) for n in range(5) for w in itertools.product("abé", repeat=n)):
        assert matches(word) == bool(re.fullmatch(in_python, word)), word


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("%name L;\na => (1);", "f:1:1: error: a lexer needs `eof`"),
        ("<A> <<EOF>> => (1);", "f:1:2: error: unknown start state `A`"),
        ("%name L\na => (1);", "f:2:1: error: expected `;` after the directive"),
        ("\\U00110000 => (1);", "f:1:1: error: Unicode has no such character"),
        ("a ~ => (1);", "f:1:5: error: expected a regular expression"),
    ],
    ids=range(5),
)
def test_mistakes_are_shown_in_place(text, expected):
    (found,) = messages("ml-ulex", text)
    assert found.startswith(expected)
