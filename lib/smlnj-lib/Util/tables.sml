signature HASH_TABLE =
sig
  type ('a, 'b) hash_table
  val mkTable : ('a -> word) * ('a * 'a -> bool) -> int * exn -> ('a, 'b) hash_table
  val clear : ('a, 'b) hash_table -> unit
  val insert : ('a, 'b) hash_table -> 'a * 'b -> unit
  val insertWith : ('b * 'b -> 'b) -> ('a, 'b) hash_table -> 'a * 'b -> unit
  val insertWithi : ('a * 'b * 'b -> 'b) -> ('a, 'b) hash_table -> 'a * 'b -> unit
  val inDomain : ('a, 'b) hash_table -> 'a -> bool
  val lookup : ('a, 'b) hash_table -> 'a -> 'b
  val find : ('a, 'b) hash_table -> 'a -> 'b option
  val findAndRemove : ('a, 'b) hash_table -> 'a -> 'b option
  val remove : ('a, 'b) hash_table -> 'a -> 'b
  val numItems : ('a, 'b) hash_table -> int
  val listItems : ('a, 'b) hash_table -> 'b list
  val listItemsi : ('a, 'b) hash_table -> ('a * 'b) list
  val app : ('b -> unit) -> ('a, 'b) hash_table -> unit
  val appi : ('a * 'b -> unit) -> ('a, 'b) hash_table -> unit
  val map : ('b -> 'c) -> ('a, 'b) hash_table -> ('a, 'c) hash_table
  val mapi : ('a * 'b -> 'c) -> ('a, 'b) hash_table -> ('a, 'c) hash_table
  val fold : ('b * 'c -> 'c) -> 'c -> ('a, 'b) hash_table -> 'c
  val foldi : ('a * 'b * 'c -> 'c) -> 'c -> ('a, 'b) hash_table -> 'c
  val modify : ('b -> 'b) -> ('a, 'b) hash_table -> unit
  val modifyi : ('a * 'b -> 'b) -> ('a, 'b) hash_table -> unit
  val filter : ('b -> bool) -> ('a, 'b) hash_table -> unit
  val filteri : ('a * 'b -> bool) -> ('a, 'b) hash_table -> unit
  val copy : ('a, 'b) hash_table -> ('a, 'b) hash_table
  val bucketSizes : ('a, 'b) hash_table -> int list
end

structure HashTable :> HASH_TABLE =
struct
  structure Keyed = KeyedBuckets_
    (type 'a key = 'a
     type 'a keys = ('a -> word) * ('a * 'a -> bool)
     fun hash ((f, _), key) = f key
     fun same ((_, f), a, b) = f (a, b))

  open Keyed

  type ('a, 'b) hash_table = ('a, 'b) keyed
  val mkTable = new
end

signature MONO_HASH_TABLE =
sig
  structure Key : HASH_KEY
  type 'a hash_table
  val mkTable : int * exn -> 'a hash_table
  val clear : 'a hash_table -> unit
  val insert : 'a hash_table -> Key.hash_key * 'a -> unit
  val insertWith : ('a * 'a -> 'a) -> 'a hash_table -> Key.hash_key * 'a -> unit
  val insertWithi : (Key.hash_key * 'a * 'a -> 'a) -> 'a hash_table -> Key.hash_key * 'a -> unit
  val inDomain : 'a hash_table -> Key.hash_key -> bool
  val lookup : 'a hash_table -> Key.hash_key -> 'a
  val find : 'a hash_table -> Key.hash_key -> 'a option
  val findAndRemove : 'a hash_table -> Key.hash_key -> 'a option
  val remove : 'a hash_table -> Key.hash_key -> 'a
  val numItems : 'a hash_table -> int
  val listItems : 'a hash_table -> 'a list
  val listItemsi : 'a hash_table -> (Key.hash_key * 'a) list
  val app : ('a -> unit) -> 'a hash_table -> unit
  val appi : (Key.hash_key * 'a -> unit) -> 'a hash_table -> unit
  val map : ('a -> 'b) -> 'a hash_table -> 'b hash_table
  val mapi : (Key.hash_key * 'a -> 'b) -> 'a hash_table -> 'b hash_table
  val fold : ('a * 'b -> 'b) -> 'b -> 'a hash_table -> 'b
  val foldi : (Key.hash_key * 'a * 'b -> 'b) -> 'b -> 'a hash_table -> 'b
  val modify : ('a -> 'a) -> 'a hash_table -> unit
  val modifyi : (Key.hash_key * 'a -> 'a) -> 'a hash_table -> unit
  val filter : ('a -> bool) -> 'a hash_table -> unit
  val filteri : (Key.hash_key * 'a -> bool) -> 'a hash_table -> unit
  val copy : 'a hash_table -> 'a hash_table
  val bucketSizes : 'a hash_table -> int list
end

functor MonoBuckets_ (K : HASH_KEY) =
struct
  structure Key = K

  structure Keyed = KeyedBuckets_
    (type 'a key = K.hash_key
     type 'a keys = unit
     fun hash ((), key) = K.hashVal key
     fun same ((), a, b) = K.sameKey (a, b))

  open Keyed

  type 'a hash_table = (unit, 'a) keyed
  fun mkTable (hint, missing) : 'a hash_table = new () (hint, missing)
end

functor HashTableFn (K : HASH_KEY) :> MONO_HASH_TABLE where type Key.hash_key = K.hash_key =
  MonoBuckets_ (K)

(* Keys that are their own hashes are equal whenever their hashes are. *)
structure IntHashTable :> MONO_HASH_TABLE where type Key.hash_key = int =
struct
  structure Table =
    MonoBuckets_ (type hash_key = int val hashVal = Word.fromInt fun sameKey _ = true)

  open Table

  structure Key = struct open Key val sameKey : int * int -> bool = op = end
end

structure WordHashTable :> MONO_HASH_TABLE where type Key.hash_key = word =
struct
  structure Table = MonoBuckets_ (type hash_key = word fun hashVal w = w fun sameKey _ = true)

  open Table

  structure Key = struct open Key val sameKey : word * word -> bool = op = end
end

structure AtomTable =
  HashTableFn (type hash_key = Atom.atom val hashVal = Atom.hash val sameKey = Atom.same)
