"""CM descriptions. The expected outcomes are those of CM's manual, and of SML/NJ's `CM.make`."""

import os

import pytest
from project_support import say, structure

from support import gvm

A_AND_B = {"a.sml": structure("A"), "b.sml": structure("B")}


def test_only_what_the_exports_reach_is_compiled_and_run(run):
    files = {
        "m.cm": "Library structure M is l.cm unused.cm m.sml broken.sml x.sml y.sml",
        "l.cm": "Library structure A structure B is b.sml a.sml",
        "unused.cm": "Library structure U is u.sml",
        "m.sml": structure("M", "open A"),
        "u.sml": structure("U"),
        "broken.sml": "functor F (X : NO_SUCH_SIGNATURE) = struct end",
        "x.sml": "structure X = Y",
        "y.sml": "structure Y = X",
    }
    assert run(files | A_AND_B) == (0, "AM", "")


def test_a_source_without_modules_always_runs(run):
    files = {"m.cm": "Library structure A is main.sml a.sml b.sml", "main.sml": say("main")}
    assert run(files | A_AND_B) == (0, "mainA", "")


def test_a_library_that_is_reached_twice_runs_once(run):
    files = {
        "m.cm": "Group is one.cm two.cm m.sml",
        "one.cm": "LIBRARY Library(a.cm) IS a.cm",
        "two.cm": "library library(./a.cm) structure List is a.cm $/basis.cm",
        "a.cm": "Library Source(-) is a.sml",
        "m.sml": structure("M", "open A List"),
    }
    assert run(files | A_AND_B) == (0, "AM", "")


def test_two_definitions_of_an_import_are_refused(run):
    files = {
        "m.cm": "Group is one.cm two.cm",
        "one.cm": "Library structure A is a.sml",
        "two.cm": "Library structure A is other.sml",
        "other.sml": structure("A"),
    }
    result = run(files | A_AND_B)
    assert result.err.startswith("m.cm:1:17: error: the structure `A` is imported from two")


@pytest.mark.parametrize(
    ("description", "output"),
    [
        ("Library source(-) is a.sml (local) b.sml", "B"),
        ("Library source(a.sml) is a.sml (local) b.sml", "A"),
        ("Library (structure A structure B) - structure B * structure A is a.sml b.sml", "AB"),
        ("Library (1.2) source(-) * structure B is a.sml b.sml", "B"),
        ("Library library(a.cm) is", "A"),
        ("Library library(ab.mlb) - structure A is ab.mlb", "AB"),
        ("Group\n#if false\nstructure A\n#endif\nis a.sml", ""),
        ("Group is\n#if true\na.sml\n#else\nb.sml\n#endif", "A"),
        ("Group is\r#if false\ra.sml\r#elif not false\rb.sml\r#endif", "B"),
        ("Group is\n#line 3\n#if defined(structure A)\nb.sml\n#endif\na.sml", "A"),
        ("Group is a.cm\n#if defined(structure A)\nb.sml\n#endif", "B"),
        ("Group is $/basis.cm\n#if defined(signature LIST)\nb.sml\n#endif", "B"),
        ("Group\n#if defined(structure B)\nstructure A\n#endif\nis a.sml b.sml", "A"),
        ("Group is\n#if LEVEL = 3 andalso ON = 1\na.sml\n#endif", "A"),
        ("Group is\n#if defined(SMLNJ_VERSION)\na.sml\n#else\nb.sml\n#endif", "B"),
        ("Group is\n#if defined(SMLNJ_VERSION)\na.sml\n#else\nabsent.sml\n#endif", "A"),
        ("Library structure A is Sources : CM", "A"),
        ("Library structure A is ml : suffix (class:cm) a.ml", "A"),
        ("Group is basis.cm smlnj-lib.cm a.sml", "A"),
        ("Group is sub", "CD"),
        ("Group is sub : dir (member:(d.sml options:local) c.sml)", "C"),
        ("Group is $smlnj/compiler/compiler.cm $/make-tool.cm : tool a.sml", "A"),
    ],
)
def test_descriptions(run, description, output):
    library = dict.fromkeys(["a.cm", "Sources", "a.ml"], "Library structure A is a.sml")
    folder = {"sub/d.sml": structure("D"), "sub/c.sml": structure("C"), "sub/notes.txt": "?"}
    files = {"m.cm": description, "ab.mlb": "a.sml b.sml"} | A_AND_B | library | folder
    assert run(files, "--define=LEVEL=3", "--define=ON") == (0, output, "")


ANCHORED = {
    "top/app/m.cm": "Library structure A is $lib/a.cm",
    **{f"top/{name}/a.cm": "Library structure A is a.sml" for name in "xy"},
    **{f"top/{name}/a.sml": structure("A", says=name) for name in "xy"},
}


def test_bind_sets_anchors_for_a_library_in_parallel(run):
    bindings = "bind:(anchor:other value:top/x) bind:(anchor:lib value:$other)"
    files = {"m.cm": f"Library structure A is top/app/m.cm ({bindings})"} | ANCHORED
    assert run(files, "--path-var", "other=top/y") == (0, "y", "")


def test_pathconfig_files(run, tmp_path):
    home = {"HOME": str(tmp_path / "home")}
    assert "anchor `lib` is not set" in run(ANCHORED, env=home).err
    assert run(ANCHORED | {"top/lib/pathconfig": "lib ../x"}, env=home).out == "x"
    assert run(ANCHORED | {"home/.smlnj-pathconfig": "\ufefflib ../top/y\r\n"}, env=home).out == "y"
    cancelled = {"site": "lib top/y", "own": "lib\nthree words here"}
    named = {"CM_PATHCONFIG": "site", "CM_LOCAL_PATHCONFIG": "own"}
    result = run(ANCHORED | cancelled, env=named)
    assert result.out == "x"
    assert result.err.startswith("own:2:1: warning: this line is ignored")


def test_make_and_autoload_in_a_file(run):
    script = """
        #set CM.Control.verbose false;
        #set (CM.Anchor.anchor "lib") (SOME "top/y");
        #set (CM.symval "WANTED") (SOME 2);
        print "<";
        if CM.make "top/app/m.cm" andalso CM.autoload "b.cm" then print ">" else print "failed";
        val true = CM.make "$lib/a.cm";
        open A B
    """
    library = {"b.cm": "Group is\n#if WANTED = 2\nb.sml\n#endif"}
    assert run({"m.sml": script} | ANCHORED | A_AND_B | library) == (0, "<yB>", "")


def test_a_program_may_have_its_own_cm(run):
    assert run({"m.sml": 'structure CM = struct val make = print end; CM.make "a";'}).out == "a"


def test_make_at_the_top_level(run, tmp_path):
    run({"a.cm": "Group is a.sml", "b.cm": "Group is b.sml"} | A_AND_B, command="check")
    inputs = 'CM.make "a.cm"; map CM.make ["b.cm"]; structure C = B;'
    out = gvm("repl", stdin=inputs, cwd=tmp_path).out
    assert out.startswith("Astructure A") and "val it = true : bool" in out
    assert "Bstructure B" in out and "structure C" in out


def test_a_shell_command_runs_only_when_allowed(run, tmp_path):
    files = {"p/m.cm": 'Group is "a;b.txt" : shell (target:a.sml echo made; cp %s %t)'}
    refused = run(files | {"p/a;b.txt": structure("A")})
    assert refused.status == 1 and not (tmp_path / "p/a.sml").exists()
    assert "`--allow-tools` to let gvm run this: echo made; cp 'a;b.txt' a.sml" in refused.err
    assert run(files, "--allow-tools") == (0, "A", "made\n")
    assert run(files) == (0, "A", "")
    os.utime(tmp_path / "p/a.sml", (0, 0))
    assert "`p/a.sml` is out of date" in run(files).err


def test_make_runs_each_time_that_it_is_allowed(run):
    files = {
        "m.cm": "Group is out : make (class:sml -s -f rules)",
        "rules": ".PHONY: out\nout:\n\tcp in out\n",
    }
    assert run(files | {"in": structure("A")}, "--allow-tools") == (0, "A", "")
    assert run(files | {"in": structure("B")}) == (0, "A", "")
    assert run(files, "--allow-tools") == (0, "B", "")


def test_a_failed_command_is_reported(run):
    result = run({"m.cm": "Group is a : shell (target:b exit 3)", "a": ""}, "--allow-tools")
    assert result.err.startswith("m.cm:1:10: error: this command failed with status 3")


def test_the_cache_notices_a_new_file_in_a_listed_folder(run):
    assert run({"m.cm": "Group is .", "a.sml": structure("A")}).out == "A"
    assert run({"m.cm": "Group is ."} | A_AND_B).out == "AB"
