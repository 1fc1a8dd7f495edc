"""Parsers. Repairs and their messages are those of ml-yacc-lib in SML/NJ 110.79."""

import itertools
import random

import pytest
from generator_support import example_files, messages, run_files

from gvm.frontend.source import Source
from gvm.generators.lalr import Automaton
from gvm.generators.parse_table import ACCEPT, ERROR, make_table
from gvm.generators.yacc_spec import parse_grammar
from support import program

INPUT = "1 + 2 * 3; 10 - 3 - 2; -2 * -3;\n2 * (3 + 4; 5;\n7 ? 7 / 2;\n1 + + 2;"
OUTPUT = """ignoring ?
line 2: syntax error: inserting  CLOSE
line 3: syntax error: inserting  PLUS
line 4: syntax error: replacing  PLUS with  MINUS
7\n5\n6\n10\n5\n10\n~1
"""
LIBRARY = "$(SML_LIB)/mlyacc-lib/mlyacc-lib.mlb"
HOSTS = {"lua": "lua5.4", "js": "node"}


@pytest.mark.parametrize("backend", ["vm", "reference", "c", "lua", "js"])
def test_the_example_repairs_errors_and_then_runs_its_actions(backend, tmp_path):
    if backend in HOSTS:
        program(HOSTS[backend])
    result = run_files(tmp_path, example_files(), f"--backend={backend}", stdin=INPUT, timeout=180)
    assert result == (0, OUTPUT, "")
    assert len(list(tmp_path.iterdir())) == 4


def test_another_default_type(tmp_path):
    result = run_files(tmp_path, example_files(), "--default-type=int32", stdin=INPUT)
    assert result == (0, OUTPUT, "")


def test_files_as_windows_saves_them_and_a_failed_repair(tmp_path):
    files = {
        name: "\ufeff(* caf\xe9 *)" + text.rstrip().replace("\n", "\r\n")
        for name, text in example_files().items()
    }
    assert run_files(tmp_path, files, stdin="1; 2 +") == (
        1,
        "line 1: syntax error found at EOF\n",
        "",
    )


def test_an_edit_is_noticed_and_stale_output_is_not_read(tmp_path):
    files = example_files() | {"calc.grm.sig": "stale", "calc.grm.sml": "stale"}
    assert run_files(tmp_path, files, stdin="5 - 2;").out == "3\n"
    files["calc.grm"] = files["calc.grm"].replace("exp1 - exp2", "exp2 - exp1")
    assert run_files(tmp_path, files, stdin="5 - 2;").out == "~3\n"


@pytest.mark.parametrize(
    "project",
    [
        {"m.mlb": f"{LIBRARY} calc.grm.sig calc.grm.sml calc.lex main.sml"},
        {"m.sml": 'use "calc.grm"; use "calc.lex.sml"; use "main.sml";'},
    ],
    ids=["mlb", "use"],
)
def test_missing_output_is_made(project, tmp_path):
    assert run_files(tmp_path, project | example_files(), stdin="6 * 7;") == (0, "42\n", "")


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("calc.grm", "(NUMBER)", '("x")', ["calc.grm:18:29: error", "calc.grm:6:40: note"]),
        ("calc.grm", "exp1 + exp2", "exp1 + exp3", ["calc.grm:21:37: error: unbound value"]),
        ("calc.grm", "NUMBER of IntInf.int", "NUMBER of big", ["calc.grm:5:17: error"]),
        ("calc.lex", "Tokens.OPEN", "Tokens.OPNE", ["calc.lex:20:18: error"]),
        ("sources.cm", "$/ml-yacc-lib.cm", "", ["calc.grm:3:7", "list `$/ml-yacc-lib.cm`"]),
        ("calc.lex", "ref 1", "ref 1 1", ["calc.lex:6:18: error"]),
    ],
    ids=range(6),
)
def test_errors_in_sml_point_into_the_users_file(name, old, new, expected, tmp_path):
    files = example_files()
    files[name] = files[name].replace(old, new)
    result = run_files(tmp_path, files, command="check")
    assert result.status == 1
    assert all(each in result.err for each in expected), result.err
    assert f"{name}.s" not in result.err


@pytest.mark.parametrize("backend", ["vm", "reference"])
def test_a_trace_points_into_the_grammar(backend, tmp_path):
    files = example_files()
    files["calc.grm"] = files["calc.grm"].replace("exp1 div exp2", "raise Div")
    result = run_files(tmp_path, files, f"--backend={backend}", stdin="1 / 0;")
    assert result.err.startswith("calc.grm:24:29: error: uncaught exception Div")
    assert "`statements_action` at calc.grm:16:14" in result.err


DIRECTIVES = """
fun say text = print (text ^ " ")
%%%%
%%name G %%pos int %%eop END STOP %%noshift END %s
%%term WORD of string | COMMA | STOP | END
%%nonterm line of string | word of string | empty of int
%%arg (prefix) : string
%%value WORD ("?") %%change COMMA COMMA -> COMMA WORD COMMA
%%%%
line : word empty (prefix ^ word ^ Int.toString empty)
     | word COMMA line (say "line"; word ^ Int.toString wordleft ^ Int.toString line1right ^ line)
word : WORD (say WORD; WORD)
empty : (defaultPos)
"""
DRIVER = """
structure V = GLrValsFun (structure Token = LrParser.Token)
structure Lex = struct
  structure UserDeclarations = struct open V.Tokens type pos = int end
  fun makeLexer _ () = V.Tokens.END (9, 9)
end
structure P = Join (structure Lex = Lex structure ParserData = V.ParserData
                    structure LrParser = LrParser)
open V.Tokens
val input = [WORD ("a", 1, 2), COMMA (3, 3), COMMA (4, 4), WORD ("b", 5, 6), STOP (7, 8)]
val (result, rest) =
  P.parse (15, foldr P.Stream.cons (P.makeLexer (fn _ => "")) input,
           fn (message, _, _) => print (message ^ "; "), "+")
val () = print (result ^ " " ^ Bool.toString (P.sameToken (#1 (P.Stream.get rest), STOP (0, 0))))
"""


def test_arguments_positions_values_and_changes(tmp_path):
    files = {"m.sml": 'use "g.grm";' + DRIVER, "g.grm": DIRECTIVES % ""}
    repair = "syntax error: replacing  COMMA COMMA with  COMMA WORD COMMA"
    assert run_files(tmp_path, files) == (0, f"{repair}; a ? b line line a17?47+b7 true", "")


def test_pure_actions_run_at_once(tmp_path):
    files = {"m.sml": 'use "g.grm";' + DRIVER, "g.grm": DIRECTIVES % "%pure"}
    output = run_files(tmp_path, files).out
    assert output.startswith("a ")
    assert output.endswith("a17?47+b7 true")


HEAD = "%%\n%name G %pos int %eop EOF %term A | B | IF | ELSE | EOF %nonterm s | t | u\n"


def test_a_conflict_shows_its_rules_and_an_example():
    (found,) = messages("ml-yacc", HEAD + "%%\ns : t ()\nt : A ()\n| IF t ()\n| IF t ELSE t ()")
    assert found.startswith("f:6:3: warning: shift/reduce conflict on `ELSE`")
    assert "for example, at       IF IF t . ELSE\n" in found
    assert "shifts in  t : IF t . ELSE t\n" in found
    assert "f:7:3: note" in found
    (found,) = messages("ml-yacc", HEAD + "%%\ns : B t A () | B u A ()\nt : IF ()\nu : IF ()")
    assert found.startswith("f:6:5: warning: reduce/reduce conflict on `A`")
    assert "B IF . A\n" in found


def table_of(text):
    spec = parse_grammar(Source("f", text.encode()), lambda warning: None)
    return spec, *make_table(spec, Automaton(spec))


def parse(spec, rows, terminals):
    """The tree, with each rule in parentheses; or None."""
    numbers = {terminal.name: terminal.number for terminal in spec.terminals}
    stack = [(0, "")]
    for name in [*terminals, "EOF"]:
        while (action := (row := rows[stack[-1][0]]).actions.get(numbers[name], row.default)) % 2:
            if action == ACCEPT:
                return stack[-1][1]
            rule = spec.rules[action // 2 - 1]
            parts = [stack.pop()[1] for _ in rule.right][::-1]
            tree = parts[0] if len(parts) == 1 else f"({' '.join(parts)})"
            stack.append((rows[stack[-1][0]].gotos[rule.left.number], tree))
        if action == ERROR:
            return None
        stack.append((action // 2 - 1, name))
    return None


@pytest.mark.parametrize(
    ("directives", "expected", "conflicts"),
    [
        ("%left B", "((A B A) B A)", 0),
        ("%right B", "(A B (A B A))", 0),
        ("%nonassoc B", None, 0),
        ("", "(A B (A B A))", 1),
    ],
)
def test_associativity(directives, expected, conflicts):
    spec, rows, found = table_of(f"{HEAD}{directives} %%\ns : s B s () | A ()")
    assert (parse(spec, rows, "ABABA"), len(found)) == (expected, conflicts)


def test_a_terminal_without_precedence_is_shifted():
    spec, rows, found = table_of(HEAD + "%left IF %%\ns : t ()\nt : IF t () | t B () | A ()")
    assert (parse(spec, rows, ["IF", "A", "B"]), len(found)) == ("(IF (A B))", 1)


def sentences(rules, longest):
    found = {left: set() for left in "stu"} | {terminal: {terminal} for terminal in "AB"}
    while True:
        before = sum(map(len, found.values()))
        for left, right in rules:
            texts = {""}
            for symbol in right:
                texts = {a + b for a in texts for b in found[symbol] if len(a + b) <= longest}
            found[left] |= texts
        if sum(map(len, found.values())) == before:
            return found["s"]


def test_random_grammars_accept_their_languages_or_explain_their_conflicts():
    chance, without_conflicts = random.Random(1), 0
    for _ in range(300):
        lefts = ["s", "t", "u", *chance.choices("stu", k=3)]
        rules = [(left, chance.choices("AABBtu", k=chance.randrange(4))) for left in lefts]
        text = HEAD + "%nodefault %%\n"
        text += "".join(f"{left} : {' '.join(right)} ()\n" for left, right in rules)
        spec, rows, conflicts = table_of(text)
        if conflicts:
            assert "conflict on" in messages("ml-yacc", text)[0]
            continue
        without_conflicts += 1
        words = ("".join(w) for n in range(6) for w in itertools.product("AB", repeat=n))
        assert {w for w in words if parse(spec, rows, w) is not None} == sentences(rules, 5), text
    assert without_conflicts > 50


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEAD + "%%\ns : ELS ()", "f:4:5: error: `ELS` is not declared"),
        (HEAD + "%%\nA : B ()", "f:4:1: error: `A` is not a nonterminal"),
        (HEAD + "%left s\n%%\ns : ()", "f:3:7: error: `s` is not a terminal"),
        (HEAD + "%term A\n%%\ns : ()", "f:3:7: error: the symbol `A` is declared twice"),
        (HEAD + "%%\ns : A\n| B ()", "f:5:1: error: expected an action in parentheses"),
        (HEAD + "%%\ns : A ();", "f:4:9: error: expected a rule, but found `;`"),
        (HEAD + "%value A (1)\n%%\ns : ()", "f:3:8: error: the terminal `A` carries no value"),
        (HEAD + "%start t\n%%\ns : ()", "f:3:8: error: the start symbol `t` has no rules"),
        (HEAD + "%%\ns : t ()", "f:4:5: warning: the nonterminal `t` has no rules"),
        (HEAD + "%%\n", "f:3:3: error: expected a rule, but the file ends"),
        ("%%\n%name G %nonterm s\n%%\ns : ()", "f:3:1: error: this grammar has no `%pos`"),
        (HEAD.replace("%eop", "%noshift") + "%%\ns : ()", "f:3:1: warning: this grammar has no"),
        ("(* %%", "f:1:1: error: this comment is never closed"),
    ],
    ids=range(13),
)
def test_mistakes_are_shown_in_place(text, expected):
    (found,) = messages("ml-yacc", text)
    assert found.startswith(expected)
