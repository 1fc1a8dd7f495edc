"""A session that loads a project in units behaves as one that uses no cache."""

import random
from pathlib import Path

import pytest
from random_projects import Project
from unit_support import SEEDS, TopLevel, count_compilations

import gvm

# They use the latest load, earlier ones, and the libraries that all of them share.
INPUTS = [
    "val n{n} = A.f 3 + E.g 1 2 + A1.next ()",
    "fun later{n} x = B.twice B.f x handle B.Stop k => ~k",
    "val kept{n} = (C.make 1, C.show, D.bump)",
    "structure Old{n} = C",
    "later0 1",
    "(#2 kept0 (#1 kept0), #3 kept0 ())",
    "C.show (Old0.make 2)",
    "structure Applied{n} = BFn (D) val next = Applied{n}.next ()",
    "IntRedBlackMap.listItemsi (IntRedBlackMap.unionWith op+ (A.table, Old0.table))",
    "ListMergeSort.sort op> [E.limit, A.limit]",
    "E.f 50",
]


def write(**texts):
    for name, text in texts.items():
        Path(name.replace("_", ".")).write_text(text)


def transcript(inputs, capfd, use_cache):
    top = TopLevel(use_cache)
    for text in inputs:
        text() if callable(text) else top.enter(text)
    return top.finish(), capfd.readouterr().out


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", ["cm", "use"])
def test_edits_and_reloads(form, seed, capfd):
    def session(use_cache):
        chance = random.Random(f"{form} {seed}")
        project, top = Project(chance, form), TopLevel(use_cache)
        for step in range(3):
            top.load(project.write())
            for text in chance.sample(INPUTS[:-2], 6) if step else INPUTS:
                top.enter(text.format(n=step))
            project.edit()
        return [*top.finish(), capfd.readouterr().out], top.loads_in_units

    expected, _ = session(False)
    found, loads_in_units = session(True)
    assert found == expected
    assert loads_in_units


@pytest.fixture
def counter():
    write(
        a_sml='structure A = struct val r = ref 0 val x = Atom.atom "x" fun f n = 10 div n end',
        b_sml="structure B = struct fun g n = (A.r := !A.r + 1; A.f n + !A.r) end",
        p_cm="Group is $/basis.cm $/smlnj-lib.cm a.sml b.sml",
    )


def edit():
    write(b_sml="structure B = struct fun g n = (A.r := !A.r + 100; A.f n + !A.r) end")


def test_a_reload_compiles_only_what_has_changed(counter, monkeypatch):
    compiled, top = count_compilations(monkeypatch), TopLevel(True)
    top.enter('CM.make "p.cm"; val g = B.g; g 1;')
    assert {"a.sml", "b.sml"} < set(compiled)
    compiled.clear()
    edit()
    top.load(["p.cm"])
    top.enter('(g 1, B.g 1, Atom.same (A.x, Atom.atom "x"))')
    assert compiled == ["b.sml"]
    assert top.finish()[-1] == "val it = (12, 110, true) : int * int * bool"


def test_python_shares_the_top_level_s_units(counter, monkeypatch):
    TopLevel(True).enter('CM.make "p.cm"')
    compiled = count_compilations(monkeypatch)
    with gvm.Session() as session:
        first = session.load("p.cm")
        edit()
        second = session.load("p.cm")
        assert (first.B.g(1), second.B.g(2), session.eval('use "p.cm"; B.g 5')) == (11, 105, 102)
        with pytest.raises(gvm.MLException, match="Div"):
            first.B.g(0)
    assert compiled == ["b.sml"]


SCRIPTS = {
    "a library that the session has": [
        'val x = Atom.atom "x"',
        'CM.make "p.cm"',
        "Atom.same (x, A.x)",
    ],
    "a trace": ['CM.make "p.cm"', "fun h n = B.g n + 1", edit, 'use "p.cm"', "h 0", "B.g 0"],
    "the session's values": [
        "val n = 1 val y = 2",
        lambda: write(c_sml="val z = B.g y"),
        'use "a.sml"; use "b.sml";',
        'use "a.sml"; use "b.sml"; use "c.sml";',
    ],
    "the session's constructors": ["datatype t = n", 'use "a.sml"; use "b.sml";'],
    "a shadowed Basis": ["fun op div (a, b) = a + b", 'use "a.sml"; use "b.sml";', "B.g 1"],
    "declarations between loads": [
        'val y = print "y"; use "p.cm"; val z = B.g 1; use "b.sml"; B.g 1'
    ],
    "a load that raises": [
        lambda: write(b_sml="structure B = struct val _ = A.f 0 end"),
        'use "p.cm"',
        "A.r",
        edit,
        'use "p.cm"',
        'Atom.same (A.x, Atom.atom "x")',
    ],
    "a continuation entered twice": [
        lambda: write(
            b_sml="""structure B = struct
              fun sum f = let val r = ref 0 in r := 1; f (); r := !r + 1; !r end end"""
        ),
        'use "p.cm"',
        """let open SMLofNJ.Cont val saved = ref NONE
               val n = B.sum (fn () => callcc (fn k => saved := SOME k))
           in if n < 4 andalso !A.r < 9 then (A.r := !A.r + 1; throw (valOf (!saved)) ())
              else n end""",
    ],
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_script(name, counter, capfd):
    original = Path("b.sml").read_text()
    expected = transcript(SCRIPTS[name], capfd, False)
    write(b_sml=original)
    assert transcript(SCRIPTS[name], capfd, True) == expected


def test_a_shadowed_load_is_freed(counter):
    write(
        a_sml="""structure A = struct
          val r = ref 0  val big = Array.array (1000000, 1)  fun f n = Array.sub (big, n) end"""
    )
    with gvm.Session() as session:
        session.eval('use "p.cm"')
        session.eval("val first = (fn f => ref f) B.g")
        for _ in range(4):
            session.eval('use "p.cm"')
            session.eval("map B.g [1]")
        assert 16e6 < session.heap().live_bytes < 17e6
        assert session.eval("!first 7") == 2


def test_dump_after_a_load_has_gone(counter):
    top = TopLevel(True)
    for text in ('use "p.cm"', "val x = B.g 1", 'use "p.cm"'):
        top.enter(text)
    assert "int_div" in top.evaluator.dump("fun h n = A.f n + x", "opt")
