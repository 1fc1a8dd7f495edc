signature HASH_CONS_MAP =
sig
  type 'a obj = 'a HashCons.obj
  type ('a, 'b) map
  val empty : ('a, 'b) map
  val singleton : 'a obj * 'b -> ('a, 'b) map
  val insert : ('a, 'b) map * 'a obj * 'b -> ('a, 'b) map
  val insert' : ('a obj * 'b) * ('a, 'b) map -> ('a, 'b) map
  val insertWith : ('a * 'a -> 'a) -> ('b, 'a) map * 'b obj * 'a -> ('b, 'a) map
  val insertWithi : ('a obj * 'b * 'b -> 'b) -> ('a, 'b) map * 'a obj * 'b -> ('a, 'b) map
  val find : ('a, 'b) map * 'a obj -> 'b option
  val lookup : ('a, 'b) map * 'a obj -> 'b
  val inDomain : ('a, 'b) map * 'a obj -> bool
  val remove : ('a, 'b) map * 'a obj -> ('a, 'b) map * 'b
  val isEmpty : ('a, 'b) map -> bool
  val numItems : ('a, 'b) map -> int
  val listItems : ('a, 'b) map -> 'b list
  val listItemsi : ('a, 'b) map -> ('a obj * 'b) list
  val listKeys : ('a, 'b) map -> 'a obj list
  val collate : ('a * 'a -> order) -> ('b, 'a) map * ('b, 'a) map -> order
  val unionWith : ('a * 'a -> 'a) -> ('b, 'a) map * ('b, 'a) map -> ('b, 'a) map
  val unionWithi : ('a obj * 'b * 'b -> 'b) -> ('a, 'b) map * ('a, 'b) map -> ('a, 'b) map
  val intersectWith : ('a * 'b -> 'c) -> ('d, 'a) map * ('d, 'b) map -> ('d, 'c) map
  val intersectWithi : ('a obj * 'b * 'c -> 'd) -> ('a, 'b) map * ('a, 'c) map -> ('a, 'd) map
  val mergeWith :
    ('a option * 'b option -> 'c option) -> ('d, 'a) map * ('d, 'b) map -> ('d, 'c) map
  val mergeWithi :
    ('a obj * 'b option * 'c option -> 'd option) -> ('a, 'b) map * ('a, 'c) map -> ('a, 'd) map
  val app : ('a -> unit) -> ('b, 'a) map -> unit
  val appi : ('a obj * 'b -> unit) -> ('a, 'b) map -> unit
  val map : ('a -> 'b) -> ('c, 'a) map -> ('c, 'b) map
  val mapi : ('a obj * 'b -> 'c) -> ('a, 'b) map -> ('a, 'c) map
  val fold : ('a * 'b -> 'b) -> 'b -> ('c, 'a) map -> 'b
  val foldi : ('a obj * 'b * 'c -> 'c) -> 'c -> ('a, 'b) map -> 'c
  val foldl : ('a * 'b -> 'b) -> 'b -> ('c, 'a) map -> 'b
  val foldli : ('a obj * 'b * 'c -> 'c) -> 'c -> ('a, 'b) map -> 'c
  val foldr : ('a * 'b -> 'b) -> 'b -> ('c, 'a) map -> 'b
  val foldri : ('a obj * 'b * 'c -> 'c) -> 'c -> ('a, 'b) map -> 'c
  val filter : ('a -> bool) -> ('b, 'a) map -> ('b, 'a) map
  val filteri : ('a obj * 'b -> bool) -> ('a, 'b) map -> ('a, 'b) map
  val mapPartial : ('a -> 'b option) -> ('c, 'a) map -> ('c, 'b) map
  val mapPartiali : ('a obj * 'b -> 'c option) -> ('a, 'b) map -> ('a, 'c) map
  val exists : ('a -> bool) -> ('b, 'a) map -> bool
  val existsi : ('a obj * 'b -> bool) -> ('a, 'b) map -> bool
  val all : ('a -> bool) -> ('b, 'a) map -> bool
  val alli : ('a obj * 'b -> bool) -> ('a, 'b) map -> bool
end

structure HashConsMap :> HASH_CONS_MAP =
struct
  structure M = WordRedBlackMap

  type 'a obj = 'a HashCons.obj
  type ('a, 'b) map = ('a obj * 'b) M.map (* By tag. *)

  val (empty, isEmpty, numItems, listItemsi) = (M.empty, M.isEmpty, M.numItems, M.listItems)
  val (appi, filteri, existsi, alli) = (M.app, M.filter, M.exists, M.all)

  fun item (_, x) = x
  fun keyed f ((key, x), (_, y)) = (key, f (key, x, y))
  fun withoutKey f (_, x, y) = f (x, y)

  fun insertWithi f (map, key, x) = M.insertWith (keyed f) (map, HashCons.tag key, (key, x))
  fun insertWith f entry = insertWithi (withoutKey f) entry
  fun insert entry = insertWith #2 entry
  fun insert' ((key, x), map) = insert (map, key, x)
  fun singleton (key, x) = insert (empty, key, x)
  fun find (map, key) = Option.map item (M.find (map, HashCons.tag key))
  fun lookup (map, key) = item (M.lookup (map, HashCons.tag key))
  fun inDomain (map, key) = M.inDomain (map, HashCons.tag key)
  fun remove (map, key) = let val (rest, (_, x)) = M.remove (map, HashCons.tag key) in (rest, x) end
  fun listItems map = List.map item (listItemsi map)
  fun listKeys map = List.map (fn (key, _) => key) (listItemsi map)
  fun collate compare maps = M.collate (fn (a, b) => compare (item a, item b)) maps

  fun unionWithi f maps = M.unionWith (keyed f) maps
  fun intersectWithi f maps = M.intersectWith (keyed f) maps
  fun labelled key result = Option.map (fn x => (key, x)) result

  fun mergeWithi f maps =
    M.mergeWith
      (fn (SOME (key, x), other) => labelled key (f (key, SOME x, Option.map item other))
        | (NONE, SOME (key, y)) => labelled key (f (key, NONE, SOME y))
        | (NONE, NONE) => NONE)
      maps

  fun unionWith f maps = unionWithi (withoutKey f) maps
  fun intersectWith f maps = intersectWithi (withoutKey f) maps
  fun mergeWith f maps = mergeWithi (withoutKey f) maps

  fun foldli f initial map = M.foldl (fn ((key, x), result) => f (key, x, result)) initial map
  fun foldri f initial map = M.foldr (fn ((key, x), result) => f (key, x, result)) initial map
  fun foldl f initial map = foldli (withoutKey f) initial map
  fun foldr f initial map = foldri (withoutKey f) initial map
  val (fold, foldi) = (foldl, foldli)

  fun mapi f map = M.map (fn (key, x) => (key, f (key, x))) map
  fun mapPartiali f map = M.mapPartial (fn (key, x) => labelled key (f (key, x))) map
  fun app f map = appi (f o item) map
  fun mapPartial f map = mapPartiali (f o item) map
  fun filter keep map = filteri (keep o item) map
  fun exists test map = existsi (test o item) map
  fun all test map = alli (test o item) map
  fun map f entries = mapi (f o item) entries
end
