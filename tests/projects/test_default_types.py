"""`--default-type`. The expected values follow from the Basis specification at each size."""

import pytest

from support import gvm, output_of

# Each line must hold at every size.
COMMON = r"""
fun check (name, true) = () | check (name, false) = print (name ^ " ")
val two : int = length [1, 2]
structure L = List
structure S : STRING_CVT = StringCvt
structure I : INTEGER = Int
structure W : WORD = Word
structure Io : TEXT_IO = TextIO
open Array
fun raises f = (f (); "nothing") handle e => exnName e
val huge = getOpt (Int.maxInt, 1073741824 * Int.fromLarge (IntInf.pow (2, 0)) - 1)
structure Map = RedBlackMapFn (struct type ord_key = int val compare = Int.compare end)
structure Table = HashTableFn (struct
  type hash_key = int val hashVal = Word.fromInt val sameKey = op = : int * int -> bool end)
val table : string Table.hash_table = Table.mkTable (two, Empty)
val () = Table.insert table (~5, "x")
val () = List.app check [
  ("lists", L.tabulate (3, fn i => i * two) = [0, 2, 4] andalso L.nth ([7, 8], 1) = 8),
  ("strings", String.substring ("abcd", 1, two) = "bc" andalso ord #"a" = 97),
  ("options", String.extract ("abcd", 1, SOME two) = "bc"),
  ("arrays", foldli (fn (i, x, sum) => i * x + sum) 0 (tabulate (4, fn i => i)) = 14),
  ("limits", maxLen > 1000 andalso String.maxSize > 1000),
  ("subscript", raises (fn () => sub (fromList [1], huge)) = "Subscript"),
  ("datatypes", Real.fmt (StringCvt.FIX (SOME two)) 1.0 = "1.00"),
  ("patterns", case StringCvt.SCI (SOME 3) of StringCvt.SCI (SOME n) => n > two | _ => false),
  ("records", #exp (Real.toManExp 8.0) = 4 andalso #digits (Real.toDecimal 25.0) = [2, 5]),
  ("reals", floor ~1.5 = ~2 andalso Real.round 2.5 = two andalso Real.== (real two, 2.0)),
  ("words", Word.<< (0w1, Word.fromInt two) = 0w4 andalso Word8.toIntX 0wxff = ~1),
  ("abstract", Time.> (Time.now (), Time.fromSeconds 1000000000)),
  ("shifts", Word8.<< (0w1, Word.<< (0w1, Word.fromInt (Word.wordSize - 1))) = 0w0),
  ("monomorphic", IntArray.sub (IntArray.array (two, huge), 1) = huge),
  ("functors", Map.numItems (Map.insert (Map.empty, huge, ())) = two - 1),
  ("hashes", Table.lookup table ~5 = "x" andalso Table.numItems table = 1),
  ("library", IntRedBlackSet.listItems (IntRedBlackSet.fromList [3, two]) = [2, 3]),
  ("format", Format.format "%d" [Format.LEFT (two, Format.INT two)] = " 2")]
"""


@pytest.mark.parametrize(
    ("types", "expression", "value"),
    [
        (
            "int32,word32",
            "(Int.maxInt, Word.wordSize, 0w0 - 0w1, raises (fn () => 2147483647 + 1),"
            " raises (fn () => floor 3e9), Word32.+ (0w1 : word, 0w1))",
            '(SOME 2147483647, 32, 0wxFFFFFFFF, "Overflow", "Overflow", 0wx2)',
        ),
        (
            "int64,word64",
            "(Int.minInt, 0w0 - 0w1, Word.toIntX 0wx8000000000000000, floor 8e18,"
            " Word8.fromInt huge)",
            "(SOME ~9223372036854775808, 0wxFFFFFFFFFFFFFFFF, ~9223372036854775808,"
            " 8000000000000000000, 0wxFF)",
        ),
        (
            "intinf",
            "(Int.precision, 4294967296 * 4294967296 * two, trunc 1e20, Word.wordSize)",
            "(NONE, 36893488147419103232, 100000000000000000000, 63)",
        ),
    ],
)
@pytest.mark.parametrize("backend", ["vm", "reference"])
def test_the_basis_and_libraries_have_the_chosen_types(types, expression, value, backend):
    options = [f"--default-type={types}", f"--backend={backend}", "-e", expression]
    assert output_of(COMMON, *options) == value + "\n"


def test_projects_have_them_too(run):
    files = {
        "m.mlb": "$(SML_LIB)/basis/basis.mlb $(SML_LIB)/smlnj-lib/Util/smlnj-lib.mlb"
        " $(DEFAULT_INT).sml",
        "int32.sml": 'fun main () = print (Int32.toString (size (Atom.toString (Atom.atom "ab"))))',
    }
    assert run(files, "--default-type=int32", "--entry=main") == (0, "2", "")


def test_the_top_level_has_them_too():
    inputs = ':type size "a"\nval f = length; f [1] + 4611686018427387904; f [];'
    lines = gvm("repl", "--default-type=int64", stdin=inputs).out.splitlines()
    assert lines[0] == 'size "a" : Int64.int'
    assert lines[2:] == ["val it = 4611686018427387905 : Int64.int", "val it = 0 : Int64.int"]
