"""The static semantics of modules, first-class ones included."""

import pytest
from checking import listing, rejection, type_of_it

from support import output_of

CONTEXT = """
signature T = sig type t val x : t end
structure I = struct type t = int val x = 1 end
functor New () = struct datatype t = A end
functor Same (X : T) = X
functor Seal (X : T) :> T = X;
"""

TYPES = [
    ("structure S : T = I; S.x", "int"),
    ("structure S :> T = I; S.x", "S.t"),
    ("structure S :> T where type t = int = I; S.x", "int"),
    ("structure S = Same (Same (I)); S.x", "int"),
    ("structure S = Seal (I); S.x", "S.t"),
    ("structure S = let structure J = I in J end open S; x", "int"),
    ("structure S : sig val f : int -> int end = struct fun f x = x end; S.f", "int -> int"),
    ("structure S : sig val r : int list ref end = struct val r = ref [] end; S.r", "int list ref"),
    ("structure S : sig val E : int -> exn end = struct exception E of int end; S.E", "int -> exn"),
    ("structure S :> sig eqtype t val x : t end = I; S.x = S.x", "bool"),
    (
        "structure S :> sig include T val y : t end = struct open I val y = x end; [S.x, S.y]",
        "S.t list",
    ),
    (
        "structure S :> sig datatype t = datatype order end = "
        "struct datatype t = datatype order end; S.LESS",
        "order",
    ),
    (
        "structure S : sig type t = int and u = t end = "
        "struct type t = int type u = int end; 1 : S.u",
        "int",
    ),
    (
        "functor F (structure A : T and B : T sharing A = B) = struct val l = [A.x, B.x] end "
        "structure S = F (structure A = I and B = I); S.l",
        "int list",
    ),
    (
        "functor F (type a type b eqtype c sharing type a = b sharing type b = c val a : a) = "
        "struct val y = a = a end "
        "structure S = F (type a = int type b = a type c = a val a = 1); S.y",
        "bool",
    ),
    (
        "functor F (type 'a c val one : 'a -> 'a c) = struct fun two x = one (one x) end "
        "structure S = F (type 'a c = 'a * int fun one x = (x, 0)); S.two",
        "'a -> ('a * int) * int",
    ),
    (
        "structure S :> sig type 'a t type s type u = s t val x : s end "
        "where type 'a t = 'a where type u = int = "
        "struct type 'a t = 'a type s = int type u = int val x = 1 end; S.x",
        "int",
    ),
    (
        "functor F (X : sig structure A : T and B : T type u val y : u end "
        "where A = I and B = I and type u = bool) = struct val p = (X.A.x, X.B.x, X.y) end "
        "structure S = F (structure A = I and B = I type u = bool val y = true); S.p",
        "int * int * bool",
    ),
    (
        "structure S :> sig structure A : sig structure B : T type u end end where A.B = I = "
        "struct structure A = struct structure B = I type u = int end end; S.A.B.x",
        "int",
    ),
    ("structure S :> sig structure A : T = I end = struct structure A = I end; S.A.x", "int"),
    (
        "local signature U = T functor F (X : U) = X; in functor G (X : U) = F (X) end "
        "structure S = G (I); S.x",
        "int",
    ),
    ("[structure I as T]", "[T]"),
    ("[[structure I as T], [structure I as sig type t val x : t end]]", "[T] list"),
    (
        "fn p => let structure X as T where type t = int = p in X.x end",
        "[T where type t = int] -> int",
    ),
    (
        "fun pack (x : 'a) = [structure struct type t = 'a val x = x end as T where type t = 'a] "
        "fun get p : 'a = let structure X as T where type t = 'a = p in X.x end; "
        "(get (pack 1), get (pack true))",
        "int * bool",
    ),
    (
        "functor F (X : T) = struct val p = [structure X as T where type t = X.t] end "
        "structure S = F (I); S.p",
        "[T where type t = int]",
    ),
]

REJECTED = [
    ("structure S : T = struct type t = int end", "the value `x` is missing"),
    ("structure S : T = struct val x = 1 end", "the type `t` is missing"),
    ("structure S : sig structure A : T end = I", "the structure `A` is missing"),
    ("structure S : T = struct type t = int val x = true end", "`x` has the wrong type"),
    ("structure S : T = struct type 'a t = int val x = 1 end", "takes 1 argument(s)"),
    ("structure S : sig type t = bool end = I", "the type `t` differs"),
    ("structure S : sig eqtype t end = struct type t = real end", "must admit equality"),
    ("structure S : sig datatype t = A end = I", "not a datatype"),
    (
        "structure S : sig datatype t = A end = struct datatype t = A | B end",
        "extra constructor `B`",
    ),
    ("structure S : sig exception x end = struct val x = Div end", "specified as an exception"),
    ("structure S : sig val f : 'a -> 'a end = struct fun f x = x + 1 end", "wrong type"),
    ("structure S : sig val r : 'a list ref end = struct val r = ref [] end", "not polymorphic"),
    ("structure S : sig end = I; S.x", "`S` has no value `x`"),
    ("structure S :> T = I; S.x + 1", "`+` cannot take"),
    ("structure S :> T = I; S.x = S.x", "does not admit equality"),
    ("structure S : sig type t val A : t end = New (); fn S.A => 0", "not a constructor"),
    ("structure A = New () and B = New (); [A.A, B.A]", "expected: A.t\n   found: B.t"),
    ("structure A = Seal (I) and B = Seal (I); [A.x, B.x]", "differs in type"),
    ("functor F (structure A : T and B : T) = struct val l = [A.x, B.x] end", "differs in type"),
    (
        "functor F (structure A : T and B : T sharing A = B) = struct end "
        "structure S = F (structure A = I and B = Seal (I))",
        "the argument of `F` does not match",
    ),
    ("signature S = sig include T type t end", "specified twice"),
    ("signature S = sig val x : int val x : int end", "specified twice"),
    ("signature S = sig type t type u = int sharing type t = u end", "cannot be shared"),
    ("signature S = sig type t type 'a u sharing type t = u end", "number of arguments"),
    ("signature S = sig type t sharing type t = int end", "specifies no type `int`"),
    ("signature S = T where type t = int where type t = bool", "already defined"),
    ("signature S = T where A = I", "specifies no structure `A`"),
    ("signature S = sig structure A : sig type 'a t end = I end", "takes 1 argument(s)"),
    ("structure S : sig structure A : T = I end = struct structure A = Seal (I) end", "differs"),
    ("local signature U = T in end structure S : U = I", "unbound signature `U`"),
    ("signature S = sig eqtype t end where type t = real", "must admit equality"),
    ("signature S = sig datatype t = A end where type t = int * int", "only for a type name"),
    ("structure A = I and A = I", "declared twice"),
    ("fn p => let structure X as T = p in X.x end", "local to it"),
    ("fn p => let structure X as T = p and Y as T = p in [X.x, Y.x]; 0 end", "differs in type"),
    ("[[structure I as T], [structure I as sig type t end]]", "differs in type"),
    ("[[structure I as T], [structure I as T where type t = int]]", "differs in type"),
    ("fn p : [T] => p = p", "does not admit equality"),
    ("structure X as T = 1", "not a package"),
    ("[structure New () as T]", "the value `x` is missing"),
]


@pytest.mark.parametrize(("program", "expected"), TYPES)
def test_infers_the_type(program, expected):
    assert type_of_it(CONTEXT + program) == expected


@pytest.mark.parametrize(("program", "reason"), REJECTED)
def test_rejects(program, reason):
    assert reason in rejection(CONTEXT + program).diagnostic.message


@pytest.mark.parametrize(
    ("body", "problems"),
    [
        (
            "type t = int val a = true val c = 1.0",
            ["`a` has the wrong", "`b` is missing", "`c` has"],
        ),
        ("type t = bool val a = true val c = 1.0", ["`t` differs", "`b` is missing"]),
        ("val a = 1", ["`t` is missing", "`b` is missing", "`c` is missing"]),
    ],
)
def test_reports_each_independent_mismatch(body, problems):
    signature = "sig type t = int val a : t val b : t val c : string end"
    found = rejection(f"structure S : {signature} = struct {body} end").diagnostics()
    for problem, diagnostic in zip(problems, found, strict=True):
        assert problem in diagnostic.message


def test_lists_an_environment_as_specifications():
    program = """
        signature S = sig eqtype key type 'a map exception Missing of key end
        functor F (X : S) = struct datatype 'a t = A | B of 'a X.map end
        structure P = struct type point = real * real val origin : point = (0.0, 0.0) end
    """
    assert listing(program).splitlines() == [
        "signature S = sig",
        "  eqtype key",
        "  type 'a map",
        "  exception Missing of key",
        "end",
        "functor F (X : sig",
        "  eqtype key",
        "  type 'a map",
        "  exception Missing of key",
        "end) : sig",
        "  datatype 'a t = A | B of 'a X.map",
        "end",
        "structure P : sig",
        "  type point = real * real",
        "  val origin : point",
        "end",
    ]


def test_compiles_a_match_under_a_signature_that_nothing_matches():
    program = """
        signature S = sig
          datatype t = A of int * int | B
          datatype u = C of string | D | E of int
          sharing type t = u
        end where type t = int
        fun never p =
          let structure X as S = p open X
          in fn (0, B) => 0 | (A (1, _), C "a") => 1 | (C "a", E 1) => 2 | (_, A (_, 2)) => 3 end
        val () = print (PolyML.makestring (ref never))
    """
    assert output_of(program) == "ref fn"
