(* Random operations on each collection, checked against a plain list. *)
val seed = ref 1
fun random n = (seed := !seed * 75 mod 65537; !seed mod n)
fun numbers most = List.tabulate (random most, fn _ => random most)
fun check name rounds test =
  print (name ^ (if List.all test (List.tabulate (rounds, ignore)) then " ok\n" else " WRONG\n"))

val most = 40
fun has items x = List.exists (fn y => y = x) items
fun those test = List.filter test (List.tabulate (most, fn i => i))

structure S = IntRedBlackSet
structure M = IntBinaryMap

val () = check "sets" 30 (fn () =>
  let
    val (xs, ys) = (numbers most, numbers (1 + random most))
    val (a, b) = (S.fromList xs, S.addList (S.empty, ys))
    fun is (set, test) = S.toList set = those test andalso S.numItems set = length (those test)
    fun even x = x mod 2 = 0
  in
    List.all is
      [(a, has xs), (S.union (b, a), has (xs @ ys)),
       (S.fromList (those (has xs) @ ys), has (xs @ ys)),
       (S.intersection (a, b), fn x => has xs x andalso has ys x),
       (S.difference (a, b), fn x => has xs x andalso not (has ys x)),
       (S.subtractList (a, ys), fn x => has xs x andalso not (has ys x)),
       (S.combineWith (fn (_, p, q) => p <> q) (a, b), fn x => has xs x <> has ys x),
       (S.filter even a, fn x => has xs x andalso even x),
       (#2 (S.partition even a), fn x => has xs x andalso not (even x)),
       (S.map (fn x => x div 2) a, has (map (fn x => x div 2) xs))]
    andalso S.isSubset (b, a) = List.all (has xs) ys
    andalso S.isSubset (S.filter even a, a)
    andalso S.disjoint (a, b) = not (List.exists (has xs) ys)
    andalso S.compare (a, b) = List.collate Int.compare (those (has xs), those (has ys))
    andalso S.find even a = List.find even (those (has xs))
    andalso (null xs orelse S.maxItem a = foldl Int.max 0 xs)
  end)

val () = check "maps" 20 (fn () =>
  let
    val (xs, ys) = (numbers most, numbers most)
    fun count items x = length (List.filter (fn y => y = x) items)
    fun tally items = foldl (fn (x, m) => M.insertWith op + (m, x, 1)) M.empty items
    val (a, b) = (tally xs, tally ys)
    fun is (m, f) =
      M.listItemsi m = map (fn x => (x, f x)) (those (fn x => f x <> 0))
      andalso M.numItems m = length (M.listKeys m)
    fun without (x, m) = #1 (M.remove (m, x)) handle LibBase.NotFound => m
    fun difference (x, y) = Option.filter (fn n => n <> 0) (getOpt (x, 0) - getOpt (y, 0))
  in
    List.all is
      [(a, count xs), (M.unionWith op + (a, b), count (xs @ ys)),
       (M.intersectWith op * (a, b), fn x => count xs x * count ys x),
       (M.mergeWith difference (a, b), fn x => count xs x - count ys x),
       (foldl without a ys, fn x => if has ys x then 0 else count xs x)]
    andalso M.extends op >= (tally (xs @ ys), b)
    andalso M.equiv op = (a, tally (rev xs))
  end)

val () = check "tables" 10 (fn () =>
  let
    val (xs, ys) = (numbers most @ numbers most, numbers most)
    val table = HashTable.mkTable (fn x => Word.fromInt (x div 3), op =) (0, Empty)
  in
    app (fn x => HashTable.insert table (x, ~x)) xs;
    app (ignore o HashTable.findAndRemove table) ys;
    those (fn x => HashTable.find table x = SOME (~x))
    = those (fn x => has xs x andalso not (has ys x))
    andalso HashTable.numItems table = length (those (HashTable.inDomain table))
  end)

val () = check "sorting" 20 (fn () =>
  let
    val xs = numbers 60
    val tagged = List.mapi (fn (i, x) => (x mod most, i)) xs
    val stable =
      List.concat (map (fn k => List.filter (fn (x, _) => x = k) tagged) (those (fn _ => true)))
    val array = Array.fromList (map #1 tagged)
  in
    ArrayQSort.sort Int.compare array;
    ListMergeSort.sort (fn ((x, _), (y, _)) => x > y) tagged = stable
    andalso Array.foldr op :: [] array = map #1 stable
    andalso ListMergeSort.uniqueSort Int.compare (map #1 tagged) = those (has (map #1 tagged))
  end)

structure Ranges = IntervalSetFn
  (type point = int
   val compare = Int.compare
   val (minPt, maxPt) = (0, most - 1)
   fun succ x = Int.min (x + 1, maxPt)
   fun pred x = Int.max (x - 1, minPt)
   fun isSucc (x, y) = x + 1 = y)

val () = check "intervals and bits" 15 (fn () =>
  let
    val (xs, ys) = (numbers most, numbers most)
    val (a, b) = (Ranges.fromList xs, foldl Ranges.add' Ranges.empty ys)
    val (p, q) = (BitArray.bits (most, xs), BitArray.bits (most + 3, ys))
  in
    Ranges.toList (Ranges.difference (a, b)) = those (fn x => has xs x andalso not (has ys x))
    andalso Ranges.isUniverse (Ranges.union (a, Ranges.complement a))
    andalso BitArray.getBits (BitArray.xorb (p, q, most)) = those (fn x => has xs x <> has ys x)
    andalso length (BitArray.getBits (BitArray.notb q)) = most + 3 - length (those (has ys))
    andalso BitArray.eqBits (q, valOf (BitArray.fromString (BitArray.toString q)))
  end)

val () = check "encodings" 15 (fn () =>
  let
    val bytes = Word8Vector.fromList (map (fn x => Word8.fromInt (29 * x)) (numbers 9))
    val n = (random 2000 - 1000) * random 60000
    val points = map (fn x => Word.fromInt (x * x * x * x * 17)) (numbers 7) @ [0wx1F600]
  in
    Base64.decodeStrict (Base64.encode bytes) = bytes
    andalso UTF8.explode (UTF8.implode points) = points
    andalso #1 (valOf (LEB128.decodeInt Word8VectorSlice.getItem
                         (Word8VectorSlice.full (LEB128.intToBytes n)))) = n
  end)
