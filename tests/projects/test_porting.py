"""What helps someone who brings a project from another compiler."""

import re

import pytest
from project_support import BASIS, say, structure


def places(result):
    return re.findall(r"^(\S+): error: ", result.err, re.MULTILINE)


def test_cm_reports_the_errors_of_every_source_that_can_be_checked(run):
    files = {
        "m.cm": "Group is a.sml b.sml c.sml d.sml e.sml",
        "a.sml": "structure A = struct val x = 1 + true end",
        "b.sml": "structure B = struct val = end",
        "c.sml": "structure C = struct val x = A.x + B.y end",
        "d.sml": "structure D = struct val x = size 1 end",
        "e.sml": structure("E"),
    }
    result = run(files)
    assert (result.status, result.out) == (1, "")
    assert [place.partition(":")[0] for place in places(result)] == ["a.sml", "b.sml", "d.sml"]


def test_later_files_are_checked_without_the_errors_that_only_follow(run):
    files = {
        "m.mlb": "a.sml b.sml local c.sml d.sml in end e.sml",
        "a.sml": "structure A = struct val x = absent val y = 1 end datatype t = T of missing",
        "b.sml": "val a = size A.x val T b = 1\nval c = size A.y",
        "c.sml": "local in open Absent end",
        "d.sml": "val d = from_absent",
        "e.sml": "val e = size 1",
    }
    expected = ["a.sml:1:30", "a.sml:1:69", "b.sml:2:14", "c.sml:1:15", "e.sml:1:14"]
    assert places(run(files)) == expected


def test_export_fn_runs_its_function_and_exits(run):
    main = 'SMLofNJ.exportFn ("image", fn (_, words) => (app print words; OS.Process.failure));'
    assert run({"m.sml": main + say("after")}, "--", "a", "b") == (1, "ab", "")


def test_paths_are_normalised_unless_a_link_is_in_the_way(run, tmp_path):
    files = {"p/m.mlb": "./../q//../q/a.sml", "q/a.sml": "x;"}
    assert places(run(files)) == ["q/a.sml:1:1"]
    (tmp_path / "link").symlink_to("q/inner")
    linked = {"m.mlb": "link/../b.sml", "q/inner/c": "", "q/b.sml": say("q"), "b.sml": say("top")}
    assert run(linked).out == "q"


def test_the_cache_notices_that_a_link_has_changed(run, tmp_path):
    files = {"m.mlb": "one/o.mlb current/o.mlb"}
    for folder in ("one", "two"):
        files |= {f"{folder}/o.mlb": "o.sml", f"{folder}/o.sml": say("o")}
    (tmp_path / "current").symlink_to("one")
    assert run(files).out == "o"
    (tmp_path / "current").unlink()
    (tmp_path / "current").symlink_to("two")
    assert run(files).out == "oo"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["m.mlb", "m.cm", "m.sml", "m.lex", "m.grm"])
def test_a_file_in_utf_16_is_named_as_that(run, name, encoding):
    report = run({name: "Group is a.sml".encode(encoding)}).err
    assert f"{name}:1:1: error: this file seems to be UTF-16" in report


def test_a_first_line_for_the_shell_ends_at_a_carriage_return(run):
    assert run({"m.sml": '#!/usr/bin/env gvm\rval () = print "hi"\r'}) == (0, "hi", "")


def test_modes_of_warnings(run):
    files = {"m.sml": "fun f 0 = 0 fun g 1 = 1 " + say("ran")}
    assert run(files, "--warnings=none") == (0, "ran", "")
    first = run(files)
    assert first.err.count(": warning: ") == 2
    assert run(files) == (0, "ran", "")
    assert run(files, "--warnings=all") == first
    strict = run(files, "--warnings=error")
    assert (strict.status, strict.out, places(strict)) == (1, "", ["m.sml:1:5", "m.sml:1:17"])


@pytest.mark.parametrize(
    ("main", "status", "output"),
    [
        ("fun main (name, words) = (app print (name :: words); Std.failure)", 1, "m.cmab"),
        ('fun main _ = (print "any"; Std.success)', 0, "any"),
        ('fun main () = print "unit"', 0, "unit"),
        ("fun main () = Std.failure", 1, ""),
        ("fun main (_, words) = app print words", 0, "ab"),
    ],
)
def test_entry_is_called_as_its_type_asks(run, main, status, output):
    source = f"structure M = struct structure Std = OS.Process {main} end structure OS = M"
    files = {"m.cm": "Group is m.sml", "m.sml": source}
    assert run(files, "--entry=M.main", "--", "a", "b") == (status, output, "")


def test_a_wrong_entry_runs_nothing(run):
    files = {"m.sml": say("ran") + "fun main 1 = 2 | main n = n"}
    assert run(files, "--entry=main")[:2] == (1, "")
    assert "`main` has the type int -> int" in run(files, "--entry=main").err
    assert run(files, "--entry=M.main").err.startswith("error: --entry: ")
    assert run(files, "--entry=a b").status == 2


def test_parts_of_the_basis_shadow_only_their_own_names(run):
    parts = "".join(f"$(SML_LIB)/basis/{part}.mlb " for part in ("pervasive", "mlton", "unsafe"))
    files = {
        "m.mlb": f"{BASIS} a.sml {parts} b.sml",
        "a.sml": 'structure List = struct val own = "own" end structure MLton = List '
        "nonfix ^ val print = 1 type string = int",
        "b.sml": 'val () = (MLton.GC.collect (); print (List.own ^ "!" : string))',
    }
    assert run(files) == (0, "own!", "")


def test_predefined_path_variables_and_path_maps(run):
    files = {
        "p/m.mlb": "$(TARGET_OS).sml $(SML_LIB)/basis/c-types.mlb $(WHICH).sml",
        **{f"p/{system}.sml": say("os ") for system in ("linux", "darwin")},
        "linux.sml": say("wrong"),
        "p/x.sml": "val () = print (Int.toString (valOf C_Int.precision + C_Size.wordSize))",
        "p/y.sml": say("y"),
        "mlb-path-map": "WHICH x\n",
        "map": "WHICH x\nWHICH $(OTHER)\nOTHER y",
    }
    assert run(files) == (0, "os 96", "")
    assert run(files, "--path-map=map") == (0, "os y", "")


def test_c_pointers_take_cs_types(run):
    source = """
        val p = C_Pointer.fromWord ((_import "malloc" : C_Size.t -> C_Size.t;) 0w16)
        val () = C_Pointer.setC_SInt (C_Pointer.add (p, 12), ~1, ~7)
        val () = print (C_Int.toString (C_Pointer.getInt32 (p, 2)))
    """
    files = {"m.mlb": "$(SML_LIB)/basis/c-types.mlb a.sml", "a.sml": source}
    assert run(files) == (0, "~7", "")


def test_arrays_of_mltons_unsealed_basis(run):
    source = """
        val reals = Array.alloc 3
        val () = Array.appi (fn (i, _) => Array.update (reals, i, real i)) (Array.array (3, ()))
        val () = Vector.app (print o Real.toString) (Vector.unsafeFromArray reals)
    """
    files = {"m.mlb": "$(SML_LIB)/basis/build/sources.mlb a.sml", "a.sml": source}
    assert run(files) == (0, "0.01.02.0", "")


def test_a_users_copy_of_a_library_wins(run):
    files = {
        "m.cm": "Group is $/smlnj-lib.cm n.mlb m.sml",
        "n.mlb": "$(SML_LIB)/smlnj-lib/Util/smlnj-lib.mlb",
        "m.sml": "open Own",
        "own/smlnj-lib/Util/smlnj-lib.mlb": "own.sml",
        "own/smlnj-lib/Util/own.sml": structure("Own"),
    }
    assert run(files, "--path-var", "SML_LIB=own") == (0, "Own", "")
