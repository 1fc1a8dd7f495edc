"""Each request, on a file that stands alone; mostly one that has errors."""

import pytest
from editor_client import Failure

BROKEN = "val broken = (1 +\nval wrong = 1 + true\n"


def hover(editor, text):
    answer = editor.ask("hover", text)
    return answer and answer["contents"]["value"].replace("```sml\n", "").replace("\n```", "")


def labels(editor, text):
    return [item["label"] for item in editor.ask("completion", text)["items"]]


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("val x = 1", []),
        (BROKEN, ["val", "true"]),
        (
            "structure A = struct\n  val a = )\n  val b = nope\nend\nval c = 1 ^ 2",
            [")", "nope", "1"],
        ),
        ('val s = "open\nval t = 1 + true', ['"open', "true"]),
        ("fun f x = nope (x + true)\nval y = f 1 ^ f 2", ["nope"]),
        ("structure A = Nope\nval x = A.y + 1\nval z = not 3", ["Nope", "3"]),
        ("signature S = sig val x : nope end\nstructure A : S = struct end", ["nope"]),
        ("fun f (SOME x) = x\nval y = 1 + true", ["true", "f"]),
        ("fun f x = let val y = x\nfun g z = z\nval h = g 1 + true", ["", "true"]),
        ("datatype t = A of nope | B\nfun f (A x) = x + 1 | f B = 0", ["nope"]),
        ("open Nope\nval x = whatever", ["Nope"]),
        ("structure A = struct functor F : NOPE = G end", ["G"]),
    ],
)
def test_diagnostics_are_independent(editor, text, marked):
    assert [place for place, _ in editor.diagnostics(text)] == marked


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("fun §twice f x = f (f x)", "val twice : ('a -> 'a) -> 'a -> 'a"),
        ("fun id x = x val y = §id 3", "val id : 'a -> 'a\n(* here: int -> int *)"),
        ("(* Adds one.\n * Twice. *)\nfun inc x = x + 1\nval y = in§c", "Adds one.\nTwice."),
        ("datatype t = A (* first *)\n  | B (* second *)\nval y = §B", "con B : t\n\nsecond"),
        ("datatype 'a t = A of 'a val y : int §t = A 1", "datatype 'a t = A of 'a"),
        (
            "structure S = struct val x = 1 end val y = §S.x",
            "structure S : sig\n  val x : int\nend",
        ),
        (BROKEN + "fun f x = (nope x; 1 + true; let val y = [1.0] in §y end)", "val y : real list"),
        ("val x = List.§last", "The last item; raises `Empty` if there is none."),
        (
            "structure L = List open L val x = §last",
            "The last item; raises `Empty` if there is none.",
        ),
        ("structure M = SplayMapFn (IntListMap.Key) val x = M.§numItems", "The number of entries."),
        ("fun f (x : string) = size (§x ^", "val x : string"),
        ('fun f x = (1 + true; x ^ "")\nval y = §f', "val f : string -> string"),
        ("structure A : sig\n(* Doc. *)\nval x : int end = struct val §x = 1 end", "Doc."),
        (
            "structure A : sig val x : int end = struct\n(* Doc. *)\nval x = 1 end val y = A.§x",
            "Doc.",
        ),
    ],
)
def test_hover(editor, text, shown):
    assert hover(editor, text).endswith(shown)


def test_hover_finds_nothing_between_names(editor):
    assert hover(editor, "val x =§ 1") is None


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("val x = 1\nval x = §x", "a.sml:1 x"),
        (BROKEN + "fun f (a,\n b) = nope (§b", "a.sml:4 b"),
        ("type t = int\ntype u = §t", "a.sml:1 t"),
        (
            "signature S = sig val x : int end\nstructure A :> §S = struct val x = 1 end",
            "a.sml:1 S",
        ),
        (
            "signature S = sig val x : int end\nstructure A :> S = struct val x = 1 end\n"
            "structure B :> S = struct val x = 2 end\nval y = B.§x",
            "a.sml:3 x",
        ),
        (
            "functor F () = struct\ndatatype t = K end\nstructure A = F ()\nopen A val k = §K",
            "a.sml:2 K",
        ),
        ("fun op ++ (a, b) = a\ninfix ++\nval x = 1 §++ 2", "a.sml:1 ++"),
    ],
)
def test_definition(editor, text, place):
    assert editor.places(editor.ask("definition", text)) == [place]


def test_references(editor):
    text = BROKEN + "fun §f 0 = 0\n  | f n = nope (f n)\nval g = fn f => f\nval y = f (1 +"
    found = editor.ask("references", text, context={"includeDeclaration": True})
    assert editor.places(found) == ["a.sml:3 f", "a.sml:4 f", "a.sml:4 f", "a.sml:6 f"]
    text = "val a = List.§rev\nopen List\nval b = rev\nfun rev x = x"
    found = editor.ask("references", text, context={"includeDeclaration": True})
    assert editor.places(found) == ["a.sml:1 rev", "a.sml:3 rev"]


@pytest.mark.parametrize(
    "text",
    [
        "fun §@ 0 = 0 | @ n = @ (n - 1) val y = (op @) 1",
        BROKEN + "fun f §@ = nope (@ + true) @",
        "signature S = sig type @ val x : @ end structure A : S where type @ = int = "
        "struct type §@ = int val x = 1 end val y : A.@ = 1",
        "signature S = sig structure @ : sig type t end type u sharing type u = §@.t end",
        "signature S = sig val §@ : int end functor F (X : S) = struct val y = X.@ end "
        "structure A = F (val @ = 1) structure B : S = struct val @ = 2 end",
        "datatype t = §@ of int | B fun f (@ x | @ x) = x | f B = 0 datatype u = datatype t",
        "fun f (SOME §@ | SOME @) = @",
        "exception E exception §@ = E val x = (raise @) handle E => 1",
        "infix 5 @ fun 0 §@ b = b | a @ b = a val x = 1 @ 2",
        "local val §@ = 1 in val y = @ end",
    ],
)
def test_rename(editor, text):
    edit = editor.ask("rename", text.replace("@", "old"), newName="new")
    assert editor.edited(edit) == {"a.sml": text.replace("§", "").replace("@", "new")}


def test_rename_keeps_labels(editor):
    edit = editor.ask("rename", "fun f {§x, y} = {x, y = x}", newName="z")
    assert editor.edited(edit) == {"a.sml": "fun f {x = z, y} = {x = z, y = z}"}


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("val y = 1 fun f §x = x + y", "y", "would change"),
        ("val §x = 1 fun f y = x + y", "y", "would change"),
        ("fun f §x = 1", "NONE", "would change"),
        ("val §x = 1", "end", "cannot be its name"),
        ("val §x = 1", "a b", "cannot be its name"),
        ("val x = §length", "y", "built into"),
        (
            "structure K : ORD_KEY = struct type ord_key = int val §compare = Int.compare end",
            "c",
            "built into",
        ),
        ("structure A = struct val §x = 1 end val y = B.x", "z", "an error hides"),
    ],
)
def test_rename_refuses(editor, text, name, reason):
    with pytest.raises(Failure, match=reason):
        editor.ask("rename", text, newName=name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fun f alpha = let val alps = 1 in alp§", ["alps", "alpha"]),
        ("val alps = let val alpha = 1 in 2 end\nval x = alp§\nval alpine = 3", ["alps"]),
        ("local val alpha = 1 in val alps = 2 end val x = alp§", ["alps"]),
        ("structure S = struct val a = 1 val b = 2 end\nval x = S.§\nval y = 1", ["a", "b"]),
        ("structure S = struct val a = 1 type t = int end\nfun f (x : S.§) = x", ["t"]),
        ("fun f () = let val x = 1 in ListPair.unz§ end", ["unzip"]),
        ("structure S = struct val a = 1 end\nfun f 0 = S.§\n  | f _ = (S . a, 1.)", ["a"]),
        ("val x = OS.Path.joinD§", ["joinDirFile"]),
        ("structure A : MONO_ARRAY_SL§", ["MONO_ARRAY_SLICE"]),
        ("datatype t = Apple fun f x = case x of Appl§", ["Apple"]),
        ("datat§", ["datatype"]),
        ("val x = 1 (* Lis§ *)", []),
        ('val x = "Lis§"', []),
    ],
)
def test_completion(editor, text, expected):
    assert labels(editor, text) == expected


def test_completion_with_no_word_offers_the_nearest_first(editor):
    assert labels(editor, "fun f first second = (1, §")[:3] == ["second", "first", "f"]


def test_outline(editor):
    text = """
        signature S = sig type t val x : t end
        structure A = struct
          datatype t = K of int
          fun f x = let val hidden = 1
          val (a, b) = (1, 2)
        end
        functor F (X : S) = struct exception E end
    """

    def names(symbols):
        return " ".join(
            f"{each['name']}({names(each['children'])})" if "children" in each else each["name"]
            for each in symbols
        )

    assert names(editor.ask("documentSymbol", text)) == "S(t x) A(t(K) f a b) F(E)"


def test_inlay_types(editor):
    text = BROKEN + "fun f (a, b : int) c = let val d = [c] in (a, d) end"
    place = {"start": {"line": 2, "character": 0}, "end": {"line": 3, "character": 0}}
    line = text.splitlines()[2]
    for hint in reversed(editor.ask("inlayHint", text, range=place)):
        column = hint["position"]["character"]
        line = f"{line[:column]}<{hint['label']}>{line[column:]}"
    assert line == (
        "fun f (a<: 'a>, b : int) c<: 'b> <: 'a * 'b list>= "
        "let val d<: 'b list> = [c] in (a, d) end"
    )


@pytest.mark.parametrize(
    ("call", "active"),
    [
        ("f §", "int"),
        ("f (§", "int"),
        ("f (1, §", "string"),
        ("f (1, §)", "string"),
        ('f (1§, "a")', "int"),
        ('f (1, "a") §', "(real -> real)"),
        ('f (1, "a") abs §', "bool"),
        ("f (size §", "string"),
        ('f (1, "a") abs true §', None),
    ],
)
def test_signature_help(editor, call, active):
    text = "fun f (_ : int, _ : string) (_ : real -> real) (_ : bool) = ()\nval x = " + call
    answer = editor.ask("signatureHelp", text)
    if answer is not None:
        (signature,) = answer["signatures"]
        start, end = signature["parameters"][answer["activeParameter"]]["label"]
        answer = signature["label"][start:end]
    assert answer == active


def applied(editor, text):
    """The text after the first action at the mark."""
    place = editor.show("a.sml", text)
    place["range"] = dict.fromkeys(("start", "end"), place.pop("position"))
    actions = editor.request("textDocument/codeAction", **place, context={"diagnostics": []})
    return editor.edited(actions[0]["edit"])["a.sml"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("val x = (lenght) [1]", "val x = (length) [1]"),
        ("val x = List.fliter", "val x = List.filter"),
        ("val x = Lisst.rev [1]", "val x = List.rev [1]"),
        ("val x = true&&false", "val x = true andalso false"),
        ("val x = print (1 + 2)", "val x = print (Int.toString (1 + 2))"),
        ('val x = "a" + "b"', 'val x = "a" ^ "b"'),
        ("val x = map (abs, rev [1])", "val x = map abs (rev [1])"),
        ("val x = 1 :: 2", "val x = 1 :: [2]"),
        ("val r = ref 1 val x = r + 1", "val r = ref 1 val x = (! r) + 1"),
        ("val f = fn x -> x", "val f = fn x => x"),
        ("val f = fn 0 => 0 | n => f n", "val rec f = fn 0 => 0 | n => f n"),
        ('val x = if true then print "a"', 'val x = if true then print "a" else ()'),
        ("val x = let val y = 1 in y", "val x = let val y = 1 in y end"),
        (
            "fun f x = case x of SOME y => case y of 1 => 1 | _ => 2 | NONE => 3",
            "fun f x = case x of SOME y => (case y of 1 => 1 | _ => 2) | NONE => 3",
        ),
    ],
)
def test_a_hint_is_applied(editor, before, after):
    assert applied(editor, "§" + before) == after
    assert editor.diagnostics(after) == []


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("datatype t = A | B of int | C fun f x = §case x of A => 1", ["B _ =>", "C =>"]),
        ("structure S = struct datatype t = A | B end val f = §(fn S.A => 1)", ["S.B =>"]),
        ("fun §f [] = 0", ["f (_ :: _) ="]),
        ("fun §f NONE true = 0", ["f NONE false =", "f (SOME _) _ ="]),
        ("fun §f (1, true) = 0", ["f (1, false) =", "f (_, _) ="]),
        ("fun §f (SOME x) = case x of 0 => 1 | _ => 2", ["f NONE ="]),
    ],
)
def test_missing_cases(editor, text, added):
    after = applied(editor, BROKEN + text).removeprefix(BROKEN)
    lines = [line.strip(" |)") for line in after.splitlines()[1:]]
    assert lines == [f'{each} raise Fail "not implemented"' for each in added]
    assert editor.diagnostics(after) == []


@pytest.mark.parametrize(
    "use",
    [
        "structure A :> §S = struct end",
        "structure A : §S =\nstruct\n  type t = int\n  val x = 1\nend",
        "functor F (X : S) = struct end\nstructure A = §F (val x = 1 type t = int)",
    ],
)
def test_missing_members(editor, use):
    signature = """signature S = sig
      type t  eqtype 'a u  datatype d = K of t | L  exception E of t
      structure M : sig type v val w : v -> t end
      val x : t  val f : t * int -> 'a u -> d  val ++ : unit -> t
    end
    """
    assert editor.diagnostics(applied(editor, signature + use)) == []
