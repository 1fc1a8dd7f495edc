"""`:doc`, `:info` and `:browse`, and the sentences behind them and behind an editor's hover."""

import pytest

from gvm.compile import large_stack
from gvm.compile.pipeline import FrontEnd
from gvm.manual.built_in import all_members
from gvm.manual.sentences import sections, sentence
from gvm.projects.built_in import LIBRARIES
from support import gvm


@pytest.fixture(scope="module")
def sentences():
    """By the full name of every built-in module and member."""

    def collect():
        front = FrontEnd()
        scopes = [front.basis, *map(front.libraries.environment, LIBRARIES)]
        return {
            (namespace, ".".join([*path, name])): sentence(namespace, path, name)
            for scope in scopes
            for namespace, path, name, _ in all_members(scope)
        }

    return large_stack.call(collect)


def test_no_member_lacks_a_sentence(sentences):
    assert len(sentences) > 10_000
    lacking = [name for (_, name), text in sentences.items() if not text.endswith(".")]
    assert not lacking, "add these to gvm/manual/*.txt"


def test_no_sentence_is_unused(sentences):
    written = {text for _, section in sections() for text in section.values()}
    assert written - set(sentences.values()) == set()


def answer(*lines, cwd=None):
    result = gvm("repl", stdin="\n".join([*lines[:-1], '"===";', lines[-1], ""]), cwd=cwd)
    return (result.out.partition('"===" : string\n')[2] + result.err).splitlines()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            [":doc List.last"],
            ["val last : 'a list -> 'a", "The last item; raises `Empty` if there is none."],
        ),
        (
            ["open List;", ":doc last"],
            ["val last : 'a list -> 'a", "The last item; raises `Empty` if there is none."],
        ),
        (["fun last x = x;", ":doc last"], ["val last : 'a -> 'a"]),
        (
            [
                "structure M = RedBlackMapFn (type ord_key = int val compare = Int.compare);",
                ":doc M.numItems",
            ],
            ["val numItems : 'a map -> int", "The number of entries."],
        ),
        (
            [":doc ORD_KEY.compare"],
            ["val compare : ord_key * ord_key -> order", "Orders two keys."],
        ),
        ([":doc Byte"], ["structure Byte", "Conversions between bytes and characters."]),
        ([":info @"], ["val @ : 'a list * 'a list -> 'a list", "infixr 5 @"]),
        (
            [":browse CommandLine"],
            ["val name : unit -> string", "val arguments : unit -> string list"],
        ),
        (["datatype t = A; val it = 1;", ":browse"], ["datatype t = A", "val it : string"]),
        (
            [":doc List.mpa"],
            ["error: nothing is named `List.mpa`", "hint: did you mean `List.map`?"],
        ),
        ([":info Absent.x"], ["error: nothing is named `Absent`"]),
        ([":doc ."], ["error: nothing is named ``"]),
        ([":browse hd"], ["error: `hd` is not a structure, a signature or a functor"]),
    ],
)
def test_answers(lines, expected):
    assert [line.strip() for line in answer(*lines)] == expected


def test_a_loaded_file_has_comments_and_places(tmp_path):
    (tmp_path / "a.sml").write_text("(* Doubles it. *)\nfun twice x = 2 * x\n")
    declaration = "val twice : int -> int"
    assert answer(":load a.sml", ":doc twice", cwd=tmp_path) == [declaration, "    Doubles it."]
    place = "(* declared at a.sml:2:5 *)"
    assert answer(":load a.sml", ":info twice", cwd=tmp_path) == [declaration, place]
