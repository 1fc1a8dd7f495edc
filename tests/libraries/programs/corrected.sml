(* Where SML/NJ's library departs from its manual or from a standard, and gvm's does not. *)
fun say text = print (text ^ "\n")
val () = say (Int.toString (EditDistance.distance ("ab", "ba")))
val () = say (Int.toString (Word8Vector.length (Base64.decode "")))
val () = JSONPrinter.print (TextIO.stdOut, JSON.STRING (UTF8.encode 0wx1F600))
val () = say (Format.format "%d %d" (valOf (Scan.sscanf "%2d%d" "1234")))
val (_, others) = GetOpt.getOpt {argOrder = GetOpt.Permute, options = [], errFn = say} ["-"]
val () = app say others

structure RE = RegExpFn (structure P = AwkSyntax structure E = BackTrackEngine)
fun extent (pattern, text) =
  case StringCvt.scanString (RE.find (RE.compileString pattern)) text of
    SOME tree => say (Int.toString (#len (MatchTree.root tree)))
  | NONE => say "no match"
val () = app extent
  [("(a|ab)(c|bcd)", "abcd"), ("(a*)*", "aaa"), ("[[:digit:]]+", "a12"),
   ("(a|aa)*b", CharVector.tabulate (200, fn _ => #"a")),
   ("a*b|aac+", CharVector.tabulate (100000, fn _ => #"a") ^ "ccc")]
