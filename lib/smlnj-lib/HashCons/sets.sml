signature HASH_CONS_SET =
sig
  type 'a obj = 'a HashCons.obj
  type 'a set
  val empty : 'a set
  val singleton : 'a obj -> 'a set
  val fromList : 'a obj list -> 'a set
  val add : 'a set * 'a obj -> 'a set
  val add' : 'a obj * 'a set -> 'a set
  val addList : 'a set * 'a obj list -> 'a set
  val subtract : 'a set * 'a obj -> 'a set
  val subtract' : 'a obj * 'a set -> 'a set
  val subtractList : 'a set * 'a obj list -> 'a set
  val delete : 'a set * 'a obj -> 'a set
  val member : 'a set * 'a obj -> bool
  val isEmpty : 'a set -> bool
  val equal : 'a set * 'a set -> bool
  val compare : 'a set * 'a set -> order
  val isSubset : 'a set * 'a set -> bool
  val disjoint : 'a set * 'a set -> bool
  val numItems : 'a set -> int
  val toList : 'a set -> 'a obj list
  val listItems : 'a set -> 'a obj list
  val union : 'a set * 'a set -> 'a set
  val intersection : 'a set * 'a set -> 'a set
  val difference : 'a set * 'a set -> 'a set
  val map : ('a obj -> 'b obj) -> 'a set -> 'b set
  val mapPartial : ('a obj -> 'b obj option) -> 'a set -> 'b set
  val app : ('a obj -> unit) -> 'a set -> unit
  val fold : ('a obj * 'b -> 'b) -> 'b -> 'a set -> 'b
  val foldl : ('a obj * 'b -> 'b) -> 'b -> 'a set -> 'b
  val foldr : ('a obj * 'b -> 'b) -> 'b -> 'a set -> 'b
  val partition : ('a obj -> bool) -> 'a set -> 'a set * 'a set
  val filter : ('a obj -> bool) -> 'a set -> 'a set
  val all : ('a obj -> bool) -> 'a set -> bool
  val exists : ('a obj -> bool) -> 'a set -> bool
  val find : ('a obj -> bool) -> 'a set -> 'a obj option
end

structure HashConsSet :> HASH_CONS_SET =
struct
  structure M = WordRedBlackMap

  type 'a obj = 'a HashCons.obj
  type 'a set = 'a obj M.map (* By tag. *)

  val (empty, isEmpty, numItems, toList) = (M.empty, M.isEmpty, M.numItems, M.listItems)
  val (app, foldl, foldr) = (M.app, M.foldl, M.foldr)
  val (filter, exists, all) = (M.filter, M.exists, M.all)
  val (listItems, fold) = (toList, foldl)

  fun add (set, x) = M.insert (set, HashCons.tag x, x)
  fun add' (x, set) = add (set, x)
  fun addList (set, items) = List.foldl add' set items
  fun fromList items = addList (empty, items)
  fun singleton x = add (empty, x)
  fun member (set, x) = M.inDomain (set, HashCons.tag x)
  fun delete (set, x) = #1 (M.remove (set, HashCons.tag x))
  fun subtract (set, x) = if member (set, x) then delete (set, x) else set
  fun subtract' (x, set) = subtract (set, x)
  fun subtractList (set, items) = List.foldl subtract' set items

  fun compare sets = M.collate (fn _ => EQUAL) sets
  fun equal sets = M.equiv (fn _ => true) sets
  fun isSubset (a, b) = M.extends (fn _ => true) (b, a)
  fun disjoint (a, b) = all (fn x => not (member (b, x))) a
  fun union sets = M.unionWith #1 sets
  fun intersection sets = M.intersectWith #1 sets
  fun difference (a, b) = filter (fn x => not (member (b, x))) a

  fun map f set = fromList (List.map f (toList set))
  fun mapPartial f set = fromList (List.mapPartial f (toList set))
  fun find test set = List.find test (toList set)

  fun partition test set =
    let val (passed, failed) = List.partition test (toList set)
    in (fromList passed, fromList failed)
    end
end
