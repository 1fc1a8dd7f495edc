signature INTERVAL_DOMAIN =
sig
  type point
  val compare : point * point -> order
  val succ : point -> point
  val pred : point -> point
  val isSucc : point * point -> bool
  val minPt : point
  val maxPt : point
end

signature INTERVAL_SET =
sig
  structure D : INTERVAL_DOMAIN
  type item = D.point
  type interval = item * item
  type set
  val empty : set
  val universe : set
  val singleton : item -> set
  val fromList : item list -> set
  val interval : item * item -> set
  val isEmpty : set -> bool
  val isUniverse : set -> bool
  val member : set * item -> bool
  val toList : set -> item list
  val intervals : set -> interval list
  val add : set * item -> set
  val add' : item * set -> set
  val addInt : set * interval -> set
  val addInt' : interval * set -> set
  val complement : set -> set
  val union : set * set -> set
  val intersect : set * set -> set
  val difference : set * set -> set
  val app : (item -> unit) -> set -> unit
  val foldl : (item * 'a -> 'a) -> 'a -> set -> 'a
  val foldr : (item * 'a -> 'a) -> 'a -> set -> 'a
  val filter : (item -> bool) -> set -> set
  val exists : (item -> bool) -> set -> bool
  val all : (item -> bool) -> set -> bool
  val appInt : (interval -> unit) -> set -> unit
  val foldlInt : (interval * 'a -> 'a) -> 'a -> set -> 'a
  val foldrInt : (interval * 'a -> 'a) -> 'a -> set -> 'a
  val filterInt : (interval -> bool) -> set -> set
  val existsInt : (interval -> bool) -> set -> bool
  val allInt : (interval -> bool) -> set -> bool
  val compare : set * set -> order
  val isSubset : set * set -> bool
  val listItems : set -> item list
  val items : set -> item list
end

functor IntervalSetFn (D : INTERVAL_DOMAIN) :> INTERVAL_SET where type D.point = D.point =
struct
  structure D = D

  type item = D.point
  type interval = item * item
  type set = interval list (* They ascend, and a gap lies between each and the next. *)

  fun below pair = D.compare pair = LESS
  fun greater (a, b) = if below (a, b) then b else a

  val empty = []
  val universe = [(D.minPt, D.maxPt)]
  val isEmpty = null
  fun intervals set = set
  fun singleton x = [(x, x)]
  fun interval (low, high) = if below (high, low) then raise Domain else [(low, high)]

  fun member ([], _) = false
    | member ((low, high) :: rest, x) =
        if below (high, x) then member (rest, x) else not (below (x, low))

  (* Adds to a reversed set an interval that starts no lower than any in it. *)
  fun extend (new, []) = [new]
    | extend (new as (low, high), set as (start, stop) :: earlier) =
        if below (stop, low) andalso not (D.isSucc (stop, low)) then new :: set
        else (start, greater (stop, high)) :: earlier

  fun union (a, b) =
    let
      fun loop (xs as (x : interval) :: moreXs, ys as y :: moreYs, done) =
            if below (#1 y, #1 x) then loop (xs, moreYs, extend (y, done))
            else loop (moreXs, ys, extend (x, done))
        | loop (xs, ys, done) = rev (List.foldl extend done (xs @ ys))
    in
      loop (a, b, [])
    end

  fun complement set =
    let
      fun from (start, []) = [(start, D.maxPt)]
        | from (start, (low, high) :: rest) =
            (if below (start, low) then [(start, D.pred low)] else [])
            @ (if below (high, D.maxPt) then from (D.succ high, rest) else [])
    in
      from (D.minPt, set)
    end

  fun intersect (xs as (a, b) :: moreXs, ys as (c, d) :: moreYs) =
        let
          val low = greater (a, c)
          val (high, rest) =
            if below (b, d) then (b, intersect (moreXs, ys)) else (d, intersect (xs, moreYs))
        in
          if below (high, low) then rest else (low, high) :: rest
        end
    | intersect _ = []

  fun difference (a, b) = intersect (a, complement b)
  fun isUniverse set = null (complement set)
  fun isSubset sets = null (difference sets)
  fun addInt (set, range) = union (set, interval range)
  fun addInt' (range, set) = addInt (set, range)
  fun add (set, x) = addInt (set, (x, x))
  fun add' (x, set) = add (set, x)

  fun fromList items =
    rev (List.foldl (fn (x, set) => extend ((x, x), set)) []
           (ListMergeSort.uniqueSort D.compare items))

  fun foldl f initial set =
    let
      fun up ((x, high), result) =
        if below (x, high) then up ((D.succ x, high), f (x, result)) else f (x, result)
    in
      List.foldl up initial set
    end

  fun foldr f initial set =
    let
      fun down ((low, x), result) =
        if below (low, x) then down ((low, D.pred x), f (x, result)) else f (x, result)
    in
      List.foldr down initial set
    end

  fun exists test set =
    let fun within (x, high) = test x orelse below (x, high) andalso within (D.succ x, high)
    in List.exists within set
    end

  fun all test set = not (exists (not o test) set)
  fun app f set = foldl (fn (x, ()) => f x) () set

  fun filter keep set =
    rev (foldl (fn (x, kept) => if keep x then extend ((x, x), kept) else kept) [] set)

  fun toList set = foldr op :: [] set
  val listItems = toList
  val items = toList

  val appInt = List.app
  val foldlInt = List.foldl
  val foldrInt = List.foldr
  val filterInt = List.filter
  val existsInt = List.exists
  val allInt = List.all

  fun compare sets =
    List.collate
      (fn ((a, b), (c, d)) => case D.compare (a, c) of EQUAL => D.compare (b, d) | other => other)
      sets
end
