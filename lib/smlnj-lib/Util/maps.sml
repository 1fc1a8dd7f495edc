signature ORD_MAP =
sig
  structure Key : ORD_KEY
  type 'a map
  val empty : 'a map
  val isEmpty : 'a map -> bool
  val singleton : Key.ord_key * 'a -> 'a map
  val insert : 'a map * Key.ord_key * 'a -> 'a map
  val insert' : (Key.ord_key * 'a) * 'a map -> 'a map
  val insertWith : ('a * 'a -> 'a) -> 'a map * Key.ord_key * 'a -> 'a map
  val insertWithi : (Key.ord_key * 'a * 'a -> 'a) -> 'a map * Key.ord_key * 'a -> 'a map
  val find : 'a map * Key.ord_key -> 'a option
  val lookup : 'a map * Key.ord_key -> 'a
  val inDomain : 'a map * Key.ord_key -> bool
  val remove : 'a map * Key.ord_key -> 'a map * 'a
  val findAndRemove : 'a map * Key.ord_key -> ('a map * 'a) option
  val first : 'a map -> 'a option
  val firsti : 'a map -> (Key.ord_key * 'a) option
  val numItems : 'a map -> int
  val listItems : 'a map -> 'a list
  val listItemsi : 'a map -> (Key.ord_key * 'a) list
  val listKeys : 'a map -> Key.ord_key list
  val equiv : ('a * 'b -> bool) -> 'a map * 'b map -> bool
  val collate : ('a * 'b -> order) -> 'a map * 'b map -> order
  val extends : ('a * 'b -> bool) -> 'a map * 'b map -> bool
  val unionWith : ('a * 'a -> 'a) -> 'a map * 'a map -> 'a map
  val unionWithi : (Key.ord_key * 'a * 'a -> 'a) -> 'a map * 'a map -> 'a map
  val intersectWith : ('a * 'b -> 'c) -> 'a map * 'b map -> 'c map
  val intersectWithi : (Key.ord_key * 'a * 'b -> 'c) -> 'a map * 'b map -> 'c map
  val mergeWith : ('a option * 'b option -> 'c option) -> 'a map * 'b map -> 'c map
  val mergeWithi : (Key.ord_key * 'a option * 'b option -> 'c option) -> 'a map * 'b map -> 'c map
  val app : ('a -> unit) -> 'a map -> unit
  val appi : (Key.ord_key * 'a -> unit) -> 'a map -> unit
  val map : ('a -> 'b) -> 'a map -> 'b map
  val mapi : (Key.ord_key * 'a -> 'b) -> 'a map -> 'b map
  val foldl : ('a * 'b -> 'b) -> 'b -> 'a map -> 'b
  val foldli : (Key.ord_key * 'a * 'b -> 'b) -> 'b -> 'a map -> 'b
  val foldr : ('a * 'b -> 'b) -> 'b -> 'a map -> 'b
  val foldri : (Key.ord_key * 'a * 'b -> 'b) -> 'b -> 'a map -> 'b
  val filter : ('a -> bool) -> 'a map -> 'a map
  val filteri : (Key.ord_key * 'a -> bool) -> 'a map -> 'a map
  val mapPartial : ('a -> 'b option) -> 'a map -> 'b map
  val mapPartiali : (Key.ord_key * 'a -> 'b option) -> 'a map -> 'b map
  val exists : ('a -> bool) -> 'a map -> bool
  val existsi : (Key.ord_key * 'a -> bool) -> 'a map -> bool
  val all : ('a -> bool) -> 'a map -> bool
  val alli : (Key.ord_key * 'a -> bool) -> 'a map -> bool
end

functor RedBlackMapFn (K : ORD_KEY) :> ORD_MAP where type Key.ord_key = K.ord_key =
struct
  structure Key = K

  datatype 'a tree = Empty | Tree of int * 'a tree * K.ord_key * 'a * 'a tree

  structure T = Tree_
    (type key = K.ord_key
     type 'a item = 'a
     type 'a tree = 'a tree
     val compare = K.compare
     val leaf = Empty
     fun node (h, l, k, v, r) = Tree (h, l, k, v, r)
     fun view Empty = TreeShape_.Leaf
       | view (Tree (h, l, k, v, r)) = TreeShape_.Node (h, l, k, v, r))

  type 'a map = int * 'a tree

  val empty = (0, Empty)
  fun isEmpty (count, _) = count = 0
  fun numItems (count, _) = count
  fun singleton (key, item) = (1, Tree (1, Empty, key, item, Empty))

  val insert = T.insert
  fun insert' ((key, item), map) = insert (map, key, item)
  val insertWithi = T.insertWith

  fun insertWith f (map, key, item) =
    insertWithi (fn (_, old, new) => f (old, new)) (map, key, item)

  fun notFound () = raise LibBase.NotFound
  fun find ((_, tree), key) = T.find (tree, key)
  fun lookup ((_, tree), key) = T.search (tree, key, fn item => item, notFound)
  fun inDomain ((_, tree), key) = T.member (tree, key)
  val findAndRemove = T.remove
  fun remove (map, key) = case T.remove (map, key) of SOME both => both | NONE => notFound ()
  fun firsti (_, tree) = T.first tree
  fun first map = Option.map #2 (firsti map)

  fun foldli f initial (_, tree) = T.foldl f initial tree
  fun foldri f initial (_, tree) = T.foldr f initial tree
  fun foldl f initial map = foldli (fn (_, item, result) => f (item, result)) initial map
  fun foldr f initial map = foldri (fn (_, item, result) => f (item, result)) initial map
  fun listItems map = foldr op :: [] map
  fun listItemsi map = foldri (fn (key, item, rest) => (key, item) :: rest) [] map
  fun listKeys map = foldri (fn (key, _, rest) => key :: rest) [] map

  val collate = T.collate

  fun extends test (large as (m, _), small as (n, _)) =
    m >= n andalso T.allAgainst (fn (y, SOME x) => test (x, y) | (_, NONE) => false) (small, large)

  fun equiv same (a, b) = numItems a = numItems b andalso extends same (a, b)

  val unionWithi = T.unionWith
  val intersectWithi = T.intersectWith
  val mergeWithi = T.mergeWith
  fun unionWith f maps = unionWithi (fn (_, x, y) => f (x, y)) maps
  fun intersectWith f maps = intersectWithi (fn (_, x, y) => f (x, y)) maps
  fun mergeWith f maps = mergeWithi (fn (_, x, y) => f (x, y)) maps

  fun appi f (_, tree) = T.app f tree
  fun mapi f (count, tree) = (count, T.map f tree)
  fun mapPartiali f (_, tree) = T.mapPartial f tree

  fun filteri keep map =
    mapPartiali (fn (k, item) => if keep (k, item) then SOME item else NONE) map

  fun existsi test (_, tree) = T.exists test tree
  fun alli test (_, tree) = T.all test tree

  fun app f map = appi (fn (_, item) => f item) map
  fun mapPartial f map = mapPartiali (fn (_, item) => f item) map
  fun filter keep map = filteri (fn (_, item) => keep item) map
  fun exists test map = existsi (fn (_, item) => test item) map
  fun all test map = alli (fn (_, item) => test item) map
  fun map f items = mapi (fn (_, item) => f item) items
end

functor BinaryMapFn (K : ORD_KEY) = RedBlackMapFn (K)
functor ListMapFn (K : ORD_KEY) = RedBlackMapFn (K)
functor SplayMapFn (K : ORD_KEY) = RedBlackMapFn (K)

structure IntRedBlackMap = RedBlackMapFn (type ord_key = int val compare = Int.compare)
structure IntBinaryMap = IntRedBlackMap
structure IntListMap = IntRedBlackMap
structure WordRedBlackMap = RedBlackMapFn (type ord_key = word val compare = Word.compare)
structure AtomMap = RedBlackMapFn (type ord_key = Atom.atom val compare = Atom.compare)
structure AtomBinaryMap = AtomMap
structure AtomRedBlackMap = AtomMap
