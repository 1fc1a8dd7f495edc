(* Orders, hashes, random numbers and text. The output is that of SML/NJ's own library. *)
fun say text = print (text ^ "\n")
fun numbers items = say (ListFormat.listToString Int.toString items)
val seed = ref 1
fun random n = (seed := !seed * 75 mod 65537; !seed mod n)
fun tagged (count, keys) = List.tabulate (count, fn i => (random keys, i))

val table : int IntHashTable.hash_table = IntHashTable.mkTable (0, Empty)
val () = app (IntHashTable.insert table) (tagged (45, 300))
val () = (numbers (IntHashTable.listItems table); numbers (IntHashTable.fold op :: [] table))
val () = say (Word.toString (HashString.hashString "abc"))
val atoms = AtomSet.fromList (map Atom.atom ["one", "two", "three", "four"])
val () = say (String.concatWith " " (map Atom.toString (AtomSet.toList atoms)))

val generator = Random.rand (1, 2)
val () = numbers [Random.randInt generator, Random.randNat generator]
val () = numbers (List.tabulate (4, fn _ => Random.randRange (1, 6) generator))
val () = say (Real.toString (Random.randReal (Random.fromString (Random.toString generator))))
val () = numbers (map (Rand.range (1, 100) o Rand.random) [0w1, 0w12345])

val array = Array.fromList (tagged (45, 6))
val () = ArrayQSort.sort (fn ((a, _), (b, _)) => Int.compare (a, b)) array
val () = numbers (Array.foldr (fn ((_, i), rest) => i :: rest) [] array)

structure Heap = LeftPriorityQFn
  (type item = int * int type priority = int val compare = Int.compare fun priority (p, _) = p)
fun drain heap = case Heap.next heap of SOME ((_, i), rest) => i :: drain rest | NONE => []
val () = numbers (drain (foldl Heap.insert (Heap.fromList (tagged (9, 3))) (tagged (9, 3))))

structure Graph = GraphSCCFn (type ord_key = int val compare = Int.compare)
val edges = Vector.fromList [[1, 4], [2], [1, 3], [], [4, 5], []]
val () =
  app (fn Graph.SIMPLE n => say (Int.toString n) | Graph.RECURSIVE ns => numbers ns)
    (Graph.topOrder {root = 0, follow = fn n => Vector.sub (edges, n)})

local open Format
in
  val () = say (format "%5d|%05d|%+d|%#x|%~d|%6b|%c|%.2s|%%"
                  [INT ~42, INT ~42, INT 1, WORD 0w255, INT ~1, BOOL true, CHR #"c", STR "abc"])
  val () = say (format "%.2f|%.2f|%8.1f|%e|%g|%g|%.3G"
                  (map REAL [0.125, 2.675, ~2.25, 1234.5678, 0.0001234, 1E10, 1234.5]))
  val () = say (format "%d%s%.1f" (valOf (Scan.sscanf "%d , %s %f" " 12, ab 1.5")))
  val () = say (format "%d" [STR "a"] handle BadFmtList => "mismatch")
end

local open FormatComb
in val () = say (format (pad center 7 int o list bool o trim left 2 string) 12 [true, false] "abcd")
end

val options =
  [{short = "v", long = ["verbose"], desc = GetOpt.NoArg (fn () => "v"), help = "Say more"},
   {short = "o", long = ["out"], desc = GetOpt.ReqArg (fn s => s, "FILE"), help = "Write\nhere"}]
val () = print (GetOpt.usageInfo {header = "usage:", options = options})
val (values, others) =
  GetOpt.getOpt {argOrder = GetOpt.Permute, options = options, errFn = say}
    ["-vox", "a", "--verb", "--out=y", "-z", "--", "-v"]
val () = say (String.concatWith " " (values @ "|" :: others))

val json = JSONParser.parse (JSONParser.openString
  "{\"a\": [1, -2.5e3, [], null], /* c */ \"b\\n\": {\"c\": \"\\u00e9\\\"\"}}")
val () = JSONPrinter.print (TextIO.stdOut, json)
val () = JSONPrinter.print' {strm = TextIO.stdOut, pretty = true} json
local open JSONDecode
in
  val () = numbers [decode (field "a" (sub 0 int)) json]
  val () = say (decode (field "a" string) json handle e => exnMessage e)
end
val () = ignore (JSONParser.parse (JSONParser.openString "\n[1 2]")) handle Fail text => say text

structure RE = RegExpFn (structure P = AwkSyntax structure E = BackTrackEngine)
fun groups (pattern, text) =
  case RE.find (RE.compileString pattern) Substring.getc (Substring.full text) of
    NONE => say "no match"
  | SOME (tree, _) =>
      (MatchTree.app
         (fn {pos, len} => print (Substring.string (Substring.slice (pos, 0, SOME len)) ^ "/"))
         tree;
       say "")
val () = app groups
  [("([a-z]+)@([a-z]+)\\.(com|org)", "to: ann@host.org."), ("((a)b)+c", "xababc"), ("a|ab", "cab"),
   ("(a)?b{2,3}", "bbbb"), ("^b", "ab"), ("[^]x-z]+$", "]yes")]

structure PP = TextIOPP
fun layout openBox =
  let
    val pp = PP.openOut {dst = TextIO.stdOut, wid = 16}
    fun words text = app (fn w => (PP.string pp w; PP.space pp 1)) (String.tokens Char.isSpace text)
  in
    openBox pp (PP.Abs 2); words "let some names";
    PP.openHOVBox pp (PP.Rel 1); words "be a bit longer"; PP.closeBox pp;
    PP.cut pp; PP.string pp "end"; PP.closeBox pp; PP.closeStream pp; say "$"
  end
val () = app layout [PP.openVBox, PP.openHVBox, PP.openHOVBox, PP.openBox]
