"""Programs of many files, through the real command."""

import pytest
from project_support import BASIS, say


def test_use_nests_and_shares_bindings_and_fixities(run):
    files = {
        "app/main.sml": 'val base = 1; use "lib/a.sml"; print (Int.toString (base ++ b ++ c));',
        "app/lib/a.sml": 'use "b.sml"; val _ = use "lib/c.sml"; val () = use "./é d.sml"',
        "app/lib/b.sml": "infixr ++ fun x ++ y = x - y val b = base + 9",
        "app/lib/c.sml": "val c = 100",
        "é d.sml": say("d "),
    }
    assert run(files) == (0, "d 91", "")


def test_a_file_runs_as_often_as_it_is_used(run):
    assert run({"m.sml": 'use "a.sml"; use "a.sml";', "a.sml": say("a")}) == (0, "aa", "")


def test_a_program_may_define_its_own_use(run):
    assert run({"m.sml": 'fun use s = print s; use "a.sml";'}) == (0, "a.sml", "")


def test_the_cache_notices_changed_and_newly_found_files(run):
    main = {"app/m.sml": 'use "a.sml";'}
    assert run(main | {"a.sml": say("first")}).out == "first"
    assert run(main | {"a.sml": say("other")}).out == "other"
    assert run(main | {"app/a.sml": say("nearer")}).out == "nearer"


def test_mlb_scopes_renames_and_names_bases(run):
    files = {
        "m.mlb": BASIS
        + """
        local one.sml in structure One = A signature SIG = S functor G = F end
        basis two = let one.sml in bas "two file.sml" end end and unused = bas end;
        local open two unused in structure Two = A end
        structure One = Two and Two = One
        main.sml (* The last. *)
        """,
        "one.sml": "signature S = sig val x : int end structure A = struct val x = 1 end\n"
        "functor F (X : S) = struct val x = X.x * 10 end infix 9 size val print = 0",
        "two file.sml": "structure A = struct val x = A.x + 1 end",
        "main.sml": "structure T : SIG = G (One)\n"
        'val _ = print (Int.toString (T.x + Two.x * size "a"))',
    }
    assert run(files) == (0, "21", "")


def test_an_mlb_file_is_elaborated_and_run_once(run):
    files = {
        "m.mlb": "local a/a.mlb in structure A = Shared end shared.mlb main.sml",
        "a/a.mlb": "../shared.mlb",
        "shared.mlb": BASIS + "shared.sml",
        "shared.sml": say("once ") + "structure Shared = struct datatype t = T end infix ++",
        "main.sml": "fun a ++ b = a = b val _ = print (Bool.toString (A.T ++ Shared.T))",
    }
    assert run(files) == (0, "once true", "")


def test_importing_the_basis_again_shadows_earlier_bindings(run):
    files = {
        "m.mlb": BASIS + "a.sml $(SML_LIB)/basis/basis.mlb b.sml",
        "a.sml": "structure Int = struct end nonfix +",
        "b.sml": "val _ = print (Int.toString (1 + 1))",
    }
    assert run(files) == (0, "2", "")


def test_a_structure_of_another_compiler_may_be_passed_on_but_not_used(run):
    files = {"m.mlb": "structure Alias = Windows structure Windows = Alias a.sml"}
    assert run(files | {"a.sml": say("a")}) == (0, "a", "")
    assert run(files | {"a.sml": "open Windows"}).err.startswith("a.sml:1:6: error: ")


def test_path_variables_come_from_options_then_the_environment(run):
    files = {"p/m.mlb": "$(LIB)/a.sml", "x/a.sml": say("x"), "y/a.sml": say("y")}
    assert run(files, env={"LIB": "x"}).out == "x"
    assert run(files, env={"LIB": "$(OTHER)", "OTHER": "y"}).out == "y"
    assert run(files, "--path-var", "LIB=x", env={"LIB": "y"}).out == "x"
    assert "defined by itself" in run(files, env={"LIB": "a/$(LIB)"}).err


@pytest.mark.parametrize(
    ("annotations", "source", "report"),
    [
        (["allowFFI true", "nonexhaustiveMatch ignore"], "fun f 0 = 0", ""),
        (["nonexhaustiveMatch warn"], "fun f 0 = 0", "warning"),
        (["nonexhaustiveMatch error"], "fun f 0 = 0", "error"),
        (["nonexhaustiveMatch error", "nonexhaustiveExnMatch ignore"], "fun f Div = 0", ""),
        (["nonexhaustiveExnMatch ignore"], 'fun f (Fail "a") = 0', "warning"),
        (["nonexhaustiveBind error"], "val [x] = [1]", "error"),
        (["nonexhaustiveExnBind ignore"], "fun f e = let val Fail x = e in x end", ""),
        (["nonexhaustiveRaise error"], "val x = 1 handle Div => 2", ""),
        (["nonexhaustiveRaise error"], 'val x = 1 handle Fail "a" => 2', "error"),
        (
            ["nonexhaustiveRaise warn", "nonexhaustiveExnRaise default"],
            "1 handle Div => 2;",
            "warning",
        ),
        (["redundantRaise error"], "val x = 1 handle _ => 2 | Div => 3", "error"),
        (["redundantMatch error"], "val x = 1 handle _ => 2 | Div => 3", "warning"),
        (["sequenceNonUnit error"], "fun f x = (print; x)", "error"),
        (["sequenceNonUnit error"], 'fun f x = (print ""; raise Div; 1)', ""),
    ],
)
def test_annotations_control_warnings(run, annotations, source, report):
    description = "ann " + " ".join(f'"{each}"' for each in annotations) + " in a.sml end"
    result = run({"m.mlb": description, "a.sml": source}, command="check")
    assert result.status == (report == "error")
    assert f": {report}: " in result.err if report else result.err == ""


def test_cm_orders_its_members_and_libraries(run):
    files = {
        "m.cm": "\ufeff(* Any order. *)\r\nGroup is\r\n  main.sml $/basis.cm lib/l.cm : cm\r\n"
        '  "make.fun" (lambdasplit:0) list.sml key.sig grammar.grm',
        "main.sml": "structure Main = Make (struct val key = List.key + Lib.x + Grammar.x end)",
        "make.fun": "functor Make (Main : KEY) = struct val _ = print (Int.toString Main.key) end",
        "list.sml": "structure List = struct open List val key = length [1] end",
        "key.sig": "signature KEY = sig val key : int end",
        "grammar.grm.sig": "signature GRAMMAR = sig val x : int end",
        "grammar.grm.sml": "structure Grammar : GRAMMAR = struct val x = 100 end",
        "lib/l.cm": "Library structure Lib is lib.sml hidden.sml",
        "lib/lib.sml": "structure Lib = Int",
        "lib/hidden.sml": "structure Int = struct val x = 10 end",
    }
    assert run(files) == (0, "111", "")


def test_cm_sees_no_cycle_in_a_name_that_open_supplies(run):
    files = {
        "m.cm": "Group is c.sml b.sml a.sml",
        "a.sml": 'structure A = struct structure C = struct val x = "inner" end end',
        "b.sml": "local open A in structure B = struct val x = C.x end end",
        "c.sml": "structure C = struct val _ = print B.x end",
    }
    assert run(files) == (0, "inner", "")


def test_cm_passes_fixities_to_the_files_that_depend_on_them(run):
    files = {
        "m.cm": "Group is c.sml b.sml a.sml",
        "a.sml": "structure A = struct datatype t = @@ of int * int end infix @@",
        "b.sml": "structure B = struct open A fun sum (a @@ b) = a + b end",
        "c.sml": "structure C = struct open B val _ = print (Int.toString (sum (1 @@ 2))) end",
    }
    assert run(files) == (0, "3", "")


def test_cm_conditions_and_export_sets(run):
    files = {
        "m.cm": "Group is l.cm main.sml",
        "l.cm": """Library (source(-) - structure Int) library($lib/k.cm) is $lib/k.cm
        #if defined(SMLNJ_VERSION) (* never *)
          missing.sml
          #if 1
          #error unreachable
          #endif
        #elif NEW_CM > 0 andalso not (1 + 2 * 3 <> 7) andalso SMLNJ_VERSION >= 110
          a.sml
        #else
          missing.sml
        #endif
        """,
        "a.sml": "structure A = struct val x = 1 end structure Int = struct end",
        "vendor/k.cm": "Library structure K is k.sml",
        "vendor/k.sml": "structure K = struct val x = 2 end",
        "main.sml": "val _ = print (Int.toString (A.x + K.x))",
    }
    assert run(files, "--path-var", "lib=vendor") == (0, "3", "")


A_USES_B = {"a.sml": "structure A = B", "b.sml": "\nstructure B = A"}


@pytest.mark.parametrize(
    ("files", "place", "message"),
    [
        ({"m.sml": say("ran") + ';use "no.sml";'}, "m.sml:2:6", "`no.sml`: No such file"),
        ({"m.sml": 'use "";'}, "m.sml:1:5", "cannot be the name of a file"),
        (
            {"m.sml": 'use "a.sml";', "a.sml": '\nuse "m.sml";'},
            "a.sml:2:5",
            "m.sml -> a.sml -> m.sml",
        ),
        ({"m.sml": 'app use ["a.sml"];'}, "m.sml:1:5", "top level"),
        ({"m.mlb": BASIS + "  no.sml"}, "m.mlb:2:3", "`no.sml`: No such file"),
        ({"m.mlb": "a.mlb", "a.mlb": "\nm.mlb"}, "a.mlb:2:1", "m.mlb -> a.mlb -> m.mlb"),
        ({"m.mlb": "$(NOT_SET_)/a.sml"}, "m.mlb:1:1", "--path-var NOT_SET_=DIR"),
        ({"m.mlb": "local in"}, "m.mlb:1:9", "expected `end`"),
        ({"m.mlb": "open b"}, "m.mlb:1:6", "basis `b` is not defined"),
        ({"m.mlb": "functor F = G"}, "m.mlb:1:13", "functor `G` is not defined"),
        (
            {"m.mlb": "local a.sml in end b.sml", "a.sml": "val x = 1", "b.sml": "x;"},
            "b.sml:1:1",
            "`x`",
        ),
        (
            {"m.mlb": "a.sml n.mlb", "n.mlb": "b.sml", "a.sml": "val x = 1", "b.sml": "x;"},
            "b.sml:1:1",
            "`x`",
        ),
        ({"m.cm": "Group is\n no.sml"}, "m.cm:2:2", "`no.sml`: No such file"),
        ({"m.cm": "Group is m.cm"}, "m.cm:1:10", "m.cm -> m.cm"),
        ({"m.cm": "Group is a.sml b.sml"} | A_USES_B, "a.sml:1:15", "a.sml -> b.sml -> a.sml"),
        ({"m.cm": "Library structure A is"}, "m.cm:1:19", "structure `A` is not defined"),
        ({"m.cm": "Group is a.lex"}, "m.cm:1:10", "`a.lex`: No such file"),
        ({"m.cm": "Group is $/other-lib.cm"}, "m.cm:1:10", "anchor `other-lib.cm`"),
        ({"m.cm": "Group is\n#if 1"}, "m.cm:2:1", "no `#endif`"),
        ({"m.cm": "a.sml"}, "m.cm:1:1", "begins with `Group` or `Library`"),
    ],
)
def test_names_the_fault_and_the_line_that_asked(run, files, place, message):
    result = run(files)
    assert (result.status, result.out) == (1, "")
    assert result.err.startswith(f"{place}: error: ")
    assert message in result.err
