signature ORD_SET =
sig
  structure Key : ORD_KEY
  type item = Key.ord_key
  type set
  val empty : set
  val singleton : item -> set
  val fromList : item list -> set
  val toList : set -> item list
  val add : set * item -> set
  val add' : item * set -> set
  val addList : set * item list -> set
  val subtract : set * item -> set
  val subtract' : item * set -> set
  val subtractList : set * item list -> set
  val delete : set * item -> set
  val member : set * item -> bool
  val isEmpty : set -> bool
  val minItem : set -> item
  val maxItem : set -> item
  val equal : set * set -> bool
  val compare : set * set -> order
  val isSubset : set * set -> bool
  val disjoint : set * set -> bool
  val numItems : set -> int
  val listItems : set -> item list
  val union : set * set -> set
  val intersection : set * set -> set
  val difference : set * set -> set
  val combineWith : (item * bool * bool -> bool) -> set * set -> set
  val map : (item -> item) -> set -> set
  val mapPartial : (item -> item option) -> set -> set
  val app : (item -> unit) -> set -> unit
  val foldl : (item * 'b -> 'b) -> 'b -> set -> 'b
  val foldr : (item * 'b -> 'b) -> 'b -> set -> 'b
  val partition : (item -> bool) -> set -> set * set
  val filter : (item -> bool) -> set -> set
  val exists : (item -> bool) -> set -> bool
  val all : (item -> bool) -> set -> bool
  val find : (item -> bool) -> set -> item option
end

functor RedBlackSetFn (K : ORD_KEY) :> ORD_SET where type Key.ord_key = K.ord_key =
struct
  structure Key = K

  type item = K.ord_key
  datatype tree = Nothing | Tree of int * tree * item * tree

  structure T = Tree_
    (type key = item
     type 'a item = unit
     type 'a tree = tree
     val compare = K.compare
     val leaf = Nothing
     fun node (h, l, k, (), r) = Tree (h, l, k, r)
     fun view Nothing = TreeShape_.Leaf
       | view (Tree (h, l, k, r)) = TreeShape_.Node (h, l, k, (), r))

  type set = int * tree

  val empty = (0, Nothing)
  fun isEmpty (count, _) = count = 0
  fun numItems (count, _) = count
  fun singleton item = (1, Tree (1, Nothing, item, Nothing))
  fun member ((_, tree), item) = T.member (tree, item)

  fun add (set, item) = T.insert (set, item, ())
  fun add' (item, set) = add (set, item)
  fun addList (set, items) = List.foldl add' set items

  fun fromDescending items = T.build (fn item => (item, ())) items

  fun fromList items =
    let
      fun loop (x :: rest, []) = loop (rest, [x])
        | loop (items as x :: rest, run as last :: _) =
            if K.compare (last, x) = LESS then loop (rest, x :: run)
            else addList (fromDescending run, items)
        | loop ([], run) = fromDescending run
    in
      loop (items, [])
    end

  fun subtract (set, item) = case T.remove (set, item) of SOME (rest, ()) => rest | NONE => set
  fun subtract' (item, set) = subtract (set, item)
  fun subtractList (set, items) = List.foldl subtract' set items

  fun delete (set, item) =
    case T.remove (set, item) of SOME (rest, ()) => rest | NONE => raise LibBase.NotFound

  fun minItem (_, tree) = case T.first tree of SOME (item, ()) => item | NONE => raise Empty
  fun maxItem (_, tree) = case T.last tree of SOME (item, ()) => item | NONE => raise Empty

  fun compare sets = T.collate (fn _ => EQUAL) sets
  fun equal (a, b) = numItems a = numItems b andalso compare (a, b) = EQUAL
  fun isSubset (a, b) = numItems a <= numItems b andalso T.allAgainst (isSome o #2) (a, b)

  fun disjoint (a, b) =
    T.allAgainst (not o isSome o #2) (if numItems a <= numItems b then (a, b) else (b, a))

  fun union sets = T.unionWith ignore sets
  fun intersection sets = T.intersectWith ignore sets
  fun difference sets = T.difference sets

  fun presence true = SOME ()
    | presence false = NONE

  fun combineWith keep sets =
    T.mergeWith (fn (item, a, b) => presence (keep (item, isSome a, isSome b))) sets

  fun foldl f initial (_, tree) = T.foldl (fn (item, (), result) => f (item, result)) initial tree
  fun foldr f initial (_, tree) = T.foldr (fn (item, (), result) => f (item, result)) initial tree
  fun toList set = foldr op :: [] set
  val listItems = toList
  fun app f (_, tree) = T.app (fn (item, ()) => f item) tree
  fun exists test (_, tree) = T.exists (fn (item, ()) => test item) tree
  fun all test (_, tree) = T.all (fn (item, ()) => test item) tree
  fun map f set = fromList (List.map f (toList set))
  fun mapPartial f set = fromList (List.mapPartial f (toList set))
  fun filter keep (_, tree) = T.mapPartial (fn (item, ()) => presence (keep item)) tree

  fun partition test set =
    let
      fun sort (x, (yes, no)) = if test x then (x :: yes, no) else (yes, x :: no)
      val (passed, failed) = foldl sort ([], []) set
    in
      (fromDescending passed, fromDescending failed)
    end

  fun find test set =
    let val found = ref NONE
    in ignore (exists (fn item => test item andalso (found := SOME item; true)) set); !found
    end
end

functor BinarySetFn (K : ORD_KEY) = RedBlackSetFn (K)
functor ListSetFn (K : ORD_KEY) = RedBlackSetFn (K)
functor SplaySetFn (K : ORD_KEY) = RedBlackSetFn (K)

structure IntRedBlackSet = RedBlackSetFn (type ord_key = int val compare = Int.compare)
structure IntBinarySet = IntRedBlackSet
structure IntListSet = IntRedBlackSet
structure WordRedBlackSet = RedBlackSetFn (type ord_key = word val compare = Word.compare)
structure AtomSet = RedBlackSetFn (type ord_key = Atom.atom val compare = Atom.compare)
structure AtomBinarySet = AtomSet
structure AtomRedBlackSet = AtomSet
