signature MONO_HASH_SET =
sig
  structure Key : HASH_KEY
  type item = Key.hash_key
  type set
  val mkEmpty : int -> set
  val mkSingleton : item -> set
  val mkFromList : item list -> set
  val copy : set -> set
  val toList : set -> item list
  val add : set * item -> unit
  val add' : item * set -> unit
  val addc : set -> item -> unit
  val addList : set * item list -> unit
  val addSet : set * set -> unit
  val subtract : set * item -> unit
  val subtract' : item * set -> unit
  val subtractc : set -> item -> unit
  val subtractList : set * item list -> unit
  val subtractSet : set * set -> unit
  val delete : set * item -> bool
  val member : set * item -> bool
  val isEmpty : set -> bool
  val isSubset : set * set -> bool
  val disjoint : set * set -> bool
  val numItems : set -> int
  val union : set * set -> set
  val intersection : set * set -> set
  val difference : set * set -> set
  val map : (item -> item) -> set -> set
  val mapPartial : (item -> item option) -> set -> set
  val app : (item -> unit) -> set -> unit
  val fold : (item * 'b -> 'b) -> 'b -> set -> 'b
  val partition : (item -> bool) -> set -> set * set
  val filter : (item -> bool) -> set -> unit
  val exists : (item -> bool) -> set -> bool
  val all : (item -> bool) -> set -> bool
  val find : (item -> bool) -> set -> item option
  val listItems : set -> item list
  val without : set * item -> unit
end

signature HASH_SET = MONO_HASH_SET

functor HashSetFn (K : HASH_KEY) :> MONO_HASH_SET where type Key.hash_key = K.hash_key =
struct
  structure Key = K
  structure Table = MonoBuckets_ (K)

  type item = K.hash_key
  type set = unit Table.hash_table

  fun mkEmpty hint : set = Table.mkTable (hint, LibBase.NotFound)
  val copy = Table.copy
  val numItems = Table.numItems
  fun isEmpty set = numItems set = 0
  fun member (set, item) = Table.inDomain set item
  fun fold f initial set = Table.foldi (fn (item, (), result) => f (item, result)) initial set
  fun app f set = Table.appi (fn (item, ()) => f item) set
  fun toList set = fold op :: [] set
  fun filter keep set = Table.filteri (fn (item, ()) => keep item) set

  fun add (set, item) = Table.search (set, item, ignore, fn hash => Table.add (set, hash, item, ()))
  fun add' (item, set) = add (set, item)
  fun addc set item = add (set, item)
  fun addList (set, items) = List.app (addc set) items
  fun addSet (set, other) = app (addc set) other

  fun delete (set, item) = isSome (Table.findAndRemove set item)
  fun subtract (set, item) = ignore (delete (set, item))
  fun subtract' (item, set) = subtract (set, item)
  fun subtractc set item = subtract (set, item)
  fun subtractList (set, items) = List.app (subtractc set) items
  fun subtractSet (set, other) = app (subtractc set) other

  fun filled (set, fill) = (fill set : unit; set)
  fun mkFromList items = filled (mkEmpty (length items), fn set => addList (set, items))
  fun mkSingleton item = mkFromList [item]

  fun mapPartial f set =
    filled (mkEmpty (numItems set), fn result => app (Option.app (addc result) o f) set)

  fun map f set = mapPartial (SOME o f) set

  fun find test (set : set) =
    let
      val chains = !(#chains set)
      fun from i = if i < Array.length chains then along (Array.sub (chains, i), i) else NONE
      and along (Table.End, i) = from (i + 1)
        | along (Table.Entry (_, item, (), rest), i) =
            if test item then SOME item else along (rest, i)
    in
      from 0
    end

  fun exists test set = isSome (find test set)
  fun all test set = not (exists (not o test) set)
  fun isSubset (a, b) = numItems a <= numItems b andalso all (fn item => member (b, item)) a
  fun smallerFirst (a, b) = if numItems a <= numItems b then (a, b) else (b, a)

  fun disjoint sets =
    let val (small, large) = smallerFirst sets
    in not (exists (fn item => member (large, item)) small)
    end

  fun union sets =
    let val (small, large) = smallerFirst sets
    in filled (copy large, fn result => addSet (result, small))
    end

  fun intersection sets =
    let val (small, large) = smallerFirst sets
    in mapPartial (Option.filter (fn item => member (large, item))) small
    end

  fun difference (a, b) = filled (copy a, filter (fn item => not (member (b, item))))

  fun partition test set =
    let val (passed, failed) = (mkEmpty (numItems set), mkEmpty (numItems set))
    in app (fn item => add (if test item then passed else failed, item)) set; (passed, failed)
    end

  val listItems = toList
  val without = subtract
end
