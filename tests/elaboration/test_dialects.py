"""SML/NJ's modules and Successor ML, and the SML '97 texts that look like them."""

import pytest
from checking import Checker, listing, rejection, type_of_it

from gvm.frontend.diagnostics import LimitError
from support import gvm, output_of

CONTEXT = """
signature T = sig type t val x : t end
funsig MAP (X : T) = T
structure I = struct type t = int val x = 1 end
functor Same (X : T) = X
functor Seal (X : T) :> T = X
functor New (X : T) = struct datatype t = A of X.t val x = A X.x end
functor Apply (functor F : MAP) (X : T) = F (X)
functor Box (type t) = struct datatype box = Box of t end;
"""

TYPES = [
    ("structure S = Apply (functor F = Same) (I); S.x", "int"),
    ("structure S = Apply (functor F = Seal) (I); S.x", "S.t"),
    ("functor G = Apply (functor F = Apply (functor F = Same)) structure S = G (I); S.x", "int"),
    ("functor G : MAP = Same structure S = G (I); S.x", "int"),
    ("functor G :> MAP = Same structure S = G (I); S.x", "S.t"),
    (
        "functor Pass (X : sig functor F : MAP end) = X"
        " structure P = Pass (functor F = Same) structure S = P.F (I); S.x",
        "int",
    ),
    (
        "funsig TWO (X : T) (Y : T) = T functor Second (X : T) (Y : T) = Y"
        " functor Both (functor F : TWO) = F (Seal (I)) (I)"
        " structure S = Both (functor F = Second); S.x",
        "int",
    ),
    (
        "functor Third (functor H (functor F : MAP) : T) = H (functor F = Same)"
        " functor AtI (functor F : MAP) = F (I) structure S = Third (functor H = AtI); S.x",
        "int",
    ),
    (
        "structure M :> sig type u functor F () : sig val y : u end val f : u -> int end ="
        " struct type u = int functor F () = struct val y = 1 end fun f n = n end"
        " structure S = M.F (); M.f S.y",
        "int",
    ),
    (
        "functor Outer () = struct functor F () = struct datatype e = E end"
        " datatype d = D functor G () = struct val d = D end end"
        " structure O = Outer () structure A = O.G () structure B = O.G (); [A.d, B.d, O.D]",
        "O.d list",
    ),
    ("structure B = Box (type t = int); B.Box 1 = B.Box 2", "bool"),
    (
        "signature P = sig type t type pair = t * t end"
        " functor F (structure A : P structure B : P structure C : P sharing A = B and B = C) ="
        " struct fun f (p : A.pair) : C.pair = p end; 1",
        "int",
    ),
    (
        "functor F (type a type b sharing type a = a and type a = b val x : a) ="
        " struct val y : b = x end; 1",
        "int",
    ),
    ("functor F (type t val y : t include T) = struct val both = [x, y] end; 1", "int"),
    ("signature S = sig structure M : T where type t = int = I end; 1", "int"),
    ("signature S = T where type t = int where type t = I.t; 1", "int"),
    (
        "signature S = sig structure A : T structure B : T sharing A = B"
        " structure C : T where type t = A.t = B end; 1",
        "int",
    ),
]

REJECTED = [
    ("structure S = Apply (functor F = Same)", "still a functor"),
    ("structure S = Same (Apply (functor F = Same))", "still a functor"),
    ("structure S = Same (I) (I)", "a functor is needed"),
    ("functor G = Same (I)", "a functor is needed"),
    ("structure S = Apply () (I)", "the functor `F` is missing"),
    ("structure S = I.F (I)", "has no functor `F`"),
    ("functor G : MAP = Apply", "the functor `F` is missing"),
    ("functor C (X : T) (Y : T) = X functor G : MAP = C", "too many arguments"),
    ("funsig TWO (X : T) (Y : T) = T functor G : TWO = Same", "one more argument"),
    ("functor H (val x : int) = I functor G : MAP = H", "the argument that is specified"),
    ("functor H (X : T) = struct type t = int val x = X.x end functor G : MAP = H", "the result"),
    ("funsig SAME (X : T) = T where type t = X.t functor G : SAME = Seal", "`t` differs"),
    ("functor G (functor F : MAP) = struct structure S = F (I) val n = S.x + 1 end", "operand"),
    (
        "functor G (functor F : MAP) = struct structure A = F (I) structure B = F (I) end"
        " structure S = G (functor F = New) val both = [S.A.x, S.B.x]",
        "differs in type",
    ),
    (
        "functor G = Apply (functor F = New) structure A = G (I) structure B = G (I)"
        " val both = [A.x, B.x]",
        "differs in type",
    ),
    (
        "structure M :> sig functor F : MAP end = struct functor F = Same end"
        " structure S = M.F (I) val n : int = S.x",
        "does not have the type",
    ),
    ("type p = [sig functor F : MAP end]", "cannot specify a functor"),
    ("structure B = Box (type t = real) val b = B.Box 1.0 = B.Box 2.0", "equality"),
    ("signature S = sig structure M : T where type t = bool = I end", "contradicts"),
    ("signature S = sig structure M : sig type t = int list end end where M = I", "contradicts"),
    ("signature S = sig structure M : sig type 'a t = int end = I end", "contradicts"),
    (
        "signature S = sig structure A : T where type t = int"
        " structure B : T where type t = bool sharing A = B end",
        "two definitions",
    ),
    (
        "signature S = sig structure A : T where type t = int structure B : T sharing A = B end",
        "already defined",
    ),
    ("signature S = sig include T include T end", "`x` is specified twice"),
    ("do 1", "does not have the type"),
]


@pytest.mark.parametrize(("program", "expected"), TYPES)
def test_infers_the_type(program, expected):
    assert type_of_it(CONTEXT + program) == expected


@pytest.mark.parametrize(("program", "reason"), REJECTED)
def test_rejects(program, reason):
    assert reason in str(rejection(CONTEXT + program))


def test_lists_functors_inside_modules():
    program = "funsig S (X : sig end) () = sig functor F (val n : int) : sig end end"
    assert listing(program).splitlines() == [
        "funsig S (X : sig end) () = sig",
        "  functor F (",
        "    val n : int",
        "  ) : sig end",
        "end",
    ]


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("(*) one comment\nover two lines *) 1", "int"),
        ("(*) *) true", "bool"),
        ("fun f 1_0 = true | f _ _ _ = false; f", "int -> 'a -> int -> bool"),
        ("fun f 0b1 = b1 | f _ b = b; f", "int -> 'a -> 'a"),
        ("val b1 = true fun f (a : int) b = b; f 0b1", "bool"),
        ("fun f (a : int) = [a]; f 0b1", "int list"),
        ("0wb1 + 0wb1", "word"),
        ("fun funsig a b = b val A = 1 val x = 2; funsig A (x : int) = x", "bool"),
    ],
)
def test_a_standard_text_keeps_its_meaning(program, expected):
    assert type_of_it(program) == expected


def test_a_binary_constant_may_be_the_only_extension():
    assert output_of("val () = print (Int.toString 0b101 ^ Int.toString (1 + ~0b11))") == "5~2"


def test_an_error_after_a_line_comment_is_reported_where_it_is():
    assert "test.sml:2:9: error: syntax error" in str(rejection("(*) comment\nval x = )"))


def test_an_annotation_settles_a_text_that_both_dialects_accept(tmp_path):
    (tmp_path / "a.sml").write_text('val () = print "a" (*) *) val () = print "b"')
    (tmp_path / "a.mlb").write_text(
        '$(SML_LIB)/basis/basis.mlb ann "allowLineComments true" in a.sml end'
    )
    assert gvm("run", "a.mlb", cwd=tmp_path).out == "a"
    assert gvm("run", "a.sml", cwd=tmp_path).out == "ab"


def test_cm_orders_files_by_their_funsigs_and_nested_functors(tmp_path):
    files = {
        "a.cm": "Group is $/basis.cm main.sml use.sml tools.sml maker.sml",
        "main.sml": "structure Main = struct open Tools structure R = Use (functor M = Make) end",
        "use.sml": "functor Use (functor M : MAKER) = M ()",
        "tools.sml": 'structure Tools = struct functor Make () = struct val () = print "!" end end',
        "maker.sml": "funsig MAKER () = sig end",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert gvm("run", "a.cm", cwd=tmp_path).out == "!"


def test_the_top_level_keeps_functors_from_one_input_to_the_next():
    inputs = """
        functor Add (val a : int) (val b : int) = struct val sum = a + b end;
        structure M = struct functor F = Add (val a = 40) end;
        functor Add () = struct end;
        open M;
        structure M = struct end;
        structure S = F (val b = 2);
        S.sum;
    """
    assert "val it = 42 : int" in gvm(stdin=inputs).out


def doubled(first, step):
    return first + "".join(step.format(n, n + 1) for n in range(40))


SHARED = doubled(
    "signature S0 = sig type t val x : t end structure M0 = struct type t = int val x = 1 end",
    " signature S{1} = sig structure A : S{0} structure B : S{0} sharing A = B end"
    " structure M{1} = struct structure A = M{0} structure B = M{0} end",
)


def test_a_signature_costs_its_different_parts_not_its_paths():
    unit = Checker().add(
        SHARED + " functor F (X : S40) :> S40 = X structure R = F (M40)"
        f" signature W = sig structure X : S40 = R end val x = [R{'.A' * 40}.x, R{'.B' * 40}.x]"
    )
    assert unit.variable("x").name == "x"


def test_a_structure_too_large_to_cut_down_is_refused():
    program = SHARED.replace("val x = 1", "val x = 1 val y = 2") + " structure R : S40 = M40"
    assert isinstance(rejection(program), LimitError)


def test_functors_that_double_their_applications_are_refused():
    program = doubled(
        "funsig M () = sig end functor G0 (functor F : M) = F ()",
        " functor G{1} (functor F : M) ="
        " struct structure A = G{0} (functor F = F) structure B = G{0} (functor F = F) end",
    )
    assert isinstance(rejection(program), LimitError)


def test_a_functor_may_have_a_hundred_curried_parameters():
    assert (
        type_of_it(f"functor F {'() ' * 100} = List structure L = F {'()' * 100}; L.null []")
        == "bool"
    )
    assert isinstance(rejection(f"functor F {'() ' * 101} = List"), LimitError)


def test_spaces_may_stand_around_the_dots_of_a_name():
    text = 'print (OS .Path . base "A. b.c" (* C. d *) ^ Int.\n toString (Int. + (1, 2)))'
    assert output_of(text) == "A. b3"
