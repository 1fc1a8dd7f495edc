"""Lexers. Positions, line numbers and failures are those of ml-ulex and ml-lex in SML/NJ 110.79."""

import itertools
import random
import re

import pytest
from generator_support import messages, run_files

from gvm.frontend.source import Source
from gvm.generators.dfa import build_dfa
from gvm.generators.lex_spec import DIALECTS, parse_lex

DECLARATIONS = 'type lexresult = string fun eof _ = "EOF" val show = Int.toString\n%%\n'
DRIVER = """
structure Main = struct
  val chunks = ref %s
  fun read _ = case !chunks of [] => "" | chunk :: rest => (chunks := rest; chunk)
  val next = Mlex.makeLexer %s
  fun loop () =
    case next () handle failure => (print (exnMessage failure ^ " "); "EOF") of
      "EOF" => ()
    | token => (print (token ^ " "); loop ())
  val () = loop ()
end
"""
PROJECTS = {
    "ml-ulex-lex-mode": {"m.cm": "Group is $/basis.cm a.lex main.sml"},
    "mllex": {"m.mlb": "$(SML_LIB)/basis/basis.mlb a.lex.sml main.sml"},
    "ml-lex": {"m.sml": 'use "a.lex.sml"; use "main.sml";'},
}


def tokens(folder, rest, chunks, tool="ml-ulex-lex-mode", arguments="read", before=""):
    files = {"a.lex": before + DECLARATIONS + rest, "main.sml": DRIVER % (chunks, arguments)}
    result = run_files(folder, PROJECTS[tool] | files)
    assert (result.status, result.err) == (0, "")
    assert not (folder / "a.lex.sml").exists()
    return result.out.strip()


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        ("ml-ulex-lex-mode", 'ab:2:1 cd:5:1 nl:7:1 x:9:3 Fail "stuck state"'),
        ("ml-lex", "ab:2:0 cd:5:0 nl:7:2 x:9:2 LexError"),
        ("mllex", "ab:0:0 cd:3:0 nl:5:2 x:7:2 LexError"),
    ],
)
def test_positions_and_failures_follow_the_tool(tool, expected, tmp_path):
    rules = r"""%count
%%
[a-z]+ => (yytext ^ ":" ^ show yypos ^ ":" ^ show (!yylineno));
\n+    => ("nl:" ^ show yypos ^ ":" ^ show (!yylineno));
" "    => (lex ());
"""
    assert tokens(tmp_path, rules, r'["ab c", "d\n", "\nx?"]', tool) == expected


@pytest.mark.parametrize(("tool", "expected"), [("ml-ulex-lex-mode", "4 1"), ("ml-lex", "1 - 3")])
def test_only_ml_lex_has_high_bytes_and_ignores_spaces_in_a_class(tool, expected, tmp_path):
    rules = '%%\n[a \\h]+ => (show (size yytext)); . => (if yytext = " " then "-" else "1");'
    assert tokens(tmp_path, rules, r'["a aa\200"]', tool) == expected


def test_states_line_starts_arguments_and_fixities(tmp_path):
    rules = r"""%s COMMENT; %arg ({depth});
%%
<INITIAL,COMMENT> "(*" => (depth := !depth ++ 1; YYBEGIN COMMENT; continue ());
<COMMENT> "*)" => (depth := !depth - 1; if !depth = 0 then YYBEGIN INITIAL else (); lex yyarg ());
<COMMENT> .|\n => (continue ());
<INITIAL> ^"#"[^\n]* => ("directive" (* an unmatched ) is fine here *));
\n             => (continue ());
.              => (yytext ^ ")");
"""
    chunks = r'["#a\nb#(* (", "* *) \n#*", ")\n", "#c"]'
    before = "infix 6 ++ fun a ++ b = a + b : int\n"
    found = tokens(tmp_path, rules, chunks, arguments="read {depth = ref 0}", before=before)
    assert found == "directive b) #) directive"


def test_reject_tries_later_rules_and_then_shorter_matches(tmp_path):
    rules = """%reject
%%
abc    => (print "1"; REJECT ());
[a-c]+ => (if size yytext > 1 then (print (show (size yytext)); REJECT ()) else yytext);
ab     => ("pair");
"""
    assert tokens(tmp_path, rules, '["a", "bc"]') == "13" + "2pair c"


def test_slips_that_ml_ulex_lets_pass_are_warnings(tmp_path):
    rules = '%state [A, B];\n%%\n[]x]+ => ("class"); / => ("slash"); a>b => (YYBEGIN B; yytext);'
    files = {"a.lex": DECLARATIONS + rules, "main.sml": DRIVER % ('["]x/a>b"]', "read")}
    result = run_files(tmp_path, PROJECTS["ml-ulex-lex-mode"] | files)
    assert (result.status, result.out) == (0, "class slash a>b ")
    assert result.err.count("stands for itself") == 3


def test_a_start_position_and_its_type(tmp_path):
    rules = "%posarg %posint IntInf\n%%\n. => (IntInf.toString yypos);"
    assert tokens(tmp_path, rules, '["ab"]', "mllex", "(read, 10)") == "11 12"


def test_a_token_may_span_any_number_of_reads(tmp_path):
    rules = "%%\na+b => (show (size yytext)); a => (show yypos); c => (yytext);"
    chunks = '(List.tabulate (300000, fn _ => "a") @ ["ba", "a", "c"])'
    assert tokens(tmp_path, rules, chunks) == "300001 300003 300004 c"


def random_regex(chance, depth):
    """In a syntax that Python reads too."""
    if depth == 0:
        return chance.choice(["a", "b", ".", "[^a]", "[ab]", r"\n"])
    left, right = (random_regex(chance, chance.randrange(depth)) for _ in range(2))
    suffix = chance.choice(["*", "+", "?", "{2}", "{0,2}", "{1,3}", "{0}"])
    return chance.choice([left + right, f"({left}|{right})", f"({left}){suffix}"])


@pytest.mark.parametrize("seed", range(4))
def test_the_automaton_matches_what_pythons_expressions_do(seed):
    chance = random.Random(seed)
    patterns = [random_regex(chance, 4) for _ in range(25)]
    text = DECLARATIONS + "%%\n" + "".join(f"{pattern} => (());" for pattern in patterns)
    spec = parse_lex(Source("f", text.encode()), DIALECTS["ml-lex"], pytest.fail)
    dfa = build_dfa([rule.pattern for rule in spec.rules], [list(range(25))], spec.anchor)
    for length in range(6):
        for letters in itertools.product("ab\n", repeat=length):
            state, word = dfa.starts[0], "".join(letters)
            for byte in word.encode():
                state = dfa.moves[state][dfa.class_of_byte[byte]]
            expected = [n for n, pattern in enumerate(patterns) if re.fullmatch(pattern, word)]
            assert dfa.accepted[state] == expected, word


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("%%\n{digit} => (1);", "f:4:2: error: no expression named `digit`"),
        ("%%\n<A> a => (1);", "f:4:2: error: unknown start state `A`"),
        ("%%\na => (1)\nb => (2);", "f:4:8: error: expected `;` after this action"),
        ("%%\na => (f (1);", "f:4:6: error: this parenthesis is never closed"),
        ('%%\na => ("x);\n', "f:4:7: error: this string is never closed"),
        ("%%\n[z-a] => (1);", "f:4:2: error: this range runs backwards"),
        ('%%\n"ab => (1);\n', 'f:4:1: error: the line ends before this `"`'),
        ("%%\na/b => (1);", "f:4:2: warning: this `/` stands for itself, since there is no"),
        ("%%\n\\300 => (1);", "f:4:1: error: a character's code is at most 255"),
        ("%%\na\xa0=> (1);", "f:4:2: error: this is a no-break space"),
        ("%fast\n%%", "f:3:1: error: unknown directive `%fast`"),
        ("d = [0-9]\n%%\n{d} => (1);", "f:4:1: error: expected `;` after the definition"),
        ("%%\n(a{999}){999} => (1);", "f:4:1: error: written out, the rules have more than 50,000"),
        ("%%\n[ab]*a[ab]{20} => (1);", "f:2:1: error: this lexer needs more than 30,000 states"),
        ("%%\n" + "(" * 300, "f:4:201: error: this expression is nested more than 200 deep"),
    ],
    ids=range(15),
)
def test_mistakes_are_shown_in_place(rest, expected):
    (found,) = messages("ml-lex", DECLARATIONS + rest)
    assert found.startswith(expected)
