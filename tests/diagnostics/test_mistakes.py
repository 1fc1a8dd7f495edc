"""Mistakes that learners make, and what gvm says of them.

Each case in mistakes/*.txt is `=== title`, a program, `---`, and its diagnostics.
"""

import json
import random
from pathlib import Path

import pytest

from gvm.compile import large_stack
from gvm.compile.pipeline import FrontEnd
from gvm.frontend.diagnostics import MOST_ERRORS, StaticError
from gvm.frontend.source import Source
from gvm.frontend.syntax.lexer import tokenize
from gvm.program import Request, Text
from support import ROOT, gvm

CASES = {}
for path in sorted(Path(__file__).with_name("mistakes").glob("*.txt")):
    for case in ("\n" + path.read_text("utf-8")).split("\n=== ")[1:]:
        title, _, rest = case.partition("\n")
        CASES[title] = rest.rstrip("\n").split("---\n")
assert len(CASES) >= 50


@pytest.fixture(scope="module")
def diagnose():
    front = FrontEnd()

    def diagnostics(program):
        request = Request([Text("a.sml", program.encode())])
        try:
            return large_stack.call(lambda: front.check(request)).diagnostics
        except StaticError as error:
            return error.diagnostics()

    return diagnostics


@pytest.mark.parametrize("title", CASES)
def test_explains(title, diagnose):
    program, expected = CASES[title]
    assert "\n\n".join(each.render() for each in diagnose(program)) == expected


@pytest.mark.parametrize(
    "program",
    [
        "val f = nope  val n = #a (f 1)  fun g x = f x + f x; val r = g 1 + 2.0",
        "val (a, SOME b, c as _) = nope  val d = (a, b, c)",
        "datatype t = A | B of nope  fun f A = 1 | f (B _) = 2  val x : t = A  val y = f x",
        "exception E of nope  val x = 1 handle E _ => 2",
        "structure S = struct type t = nope end  val x : S.t = S.y  open S  val z = y",
        "structure S : sig val x : int end = struct val x = nope end  val y = S.x",
        "signature T = sig val x : nope end  functor F (X : T) = X  structure S = F (List)",
        "open Nope  val x = y",
        "local open Nope in val x = y end  val z = x",
        "abstype t = T of nope with fun make x = T x end  val x : t = make 1",
        "val a = nope  val b = nope + 1  fun c () = nope",
        "val a = let nonfix + in ( end\nval b = 1 + 2",
        "structure S = struct\nval a = (1 + )\nval b = 2\nend",
    ],
)
def test_one_mistake_gives_one_error(program, diagnose):
    assert [each.severity for each in diagnose(program)] == ["error"]


def test_errors_in_and_after_a_structure_are_all_reported(diagnose):
    program = "structure S = struct\nval a = 1 2\nval b = not 1\nval c = 3 end\nval d = size S.c"
    lines = [each.span.location().split(":")[1] for each in diagnose(program)]
    assert lines == ["2", "3", "5"]


@pytest.mark.parametrize("line", ["val x = not 1\n", "val x = (1 +)\n"])
def test_stops_after_many_errors(line, diagnose):
    assert len(diagnose(line * 500)) == MOST_ERRORS


def test_capitalised_variables_are_not_suspected_without_cause(diagnose):
    assert diagnose("datatype t = Leaf | Node of t  fun f Leaf = 0 | f Other = 1") == []


def test_any_changed_token_gives_diagnostics_and_no_crash(diagnose):
    chance = random.Random(5)
    programs = [path.read_bytes() for path in sorted(ROOT.glob("examples/*.sml"))]
    rejected = 0
    for _ in range(300):
        data = chance.choice(programs)
        tokens = tokenize(Source("", data))
        old, new = (chance.randrange(len(tokens.kinds) - 1) for _ in range(2))
        word = data[tokens.starts[new] : tokens.ends[new]]
        changed = b" ".join([data[: tokens.starts[old]], word, data[tokens.ends[old] :]])
        rejected += any(": error: " in each.render() for each in diagnose(changed.decode()))
    assert rejected > 200


def test_json_gives_places_in_characters(tmp_path):
    (tmp_path / "b.sml").write_text(
        'val s = ("日本",\tif true then 1 else "x")\nval t = lenght', "utf-8"
    )
    result = gvm("check", "--json", "b.sml", cwd=tmp_path)
    assert (result.status, result.err) == (1, "")
    clash, unbound = json.loads(result.out)["diagnostics"]
    place = [clash[key] for key in ("file", "line", "column", "end_line", "end_column")]
    assert place == ["b.sml", 1, 36, 1, 39]
    assert clash["details"] == ["expected: int", "   found: string"]
    assert [note["column"] for note in clash["notes"]] == [29]
    assert (unbound["severity"], unbound["hints"]) == ("error", ["did you mean `length`?"])
    assert (
        gvm("run", "b.sml", cwd=tmp_path).err == f"{clash['rendered']}\n\n{unbound['rendered']}\n"
    )


@pytest.mark.parametrize(
    ("file", "status", "found"),
    [("-", 0, [("warning", "<stdin>")]), ("absent.sml", 1, [("error", None)])],
)
def test_json_has_warnings_and_errors_with_no_place(file, status, found):
    result = gvm("check", "--json", file, stdin="fun f 0 = 0")
    diagnostics = json.loads(result.out)["diagnostics"]
    assert (result.status, [(d["severity"], d["file"]) for d in diagnostics]) == (status, found)
