signature MONO_HASH2_TABLE =
sig
  structure Key1 : HASH_KEY
  structure Key2 : HASH_KEY
  type 'a hash_table
  val mkTable : int * exn -> 'a hash_table
  val clear : 'a hash_table -> unit
  val insert : 'a hash_table -> Key1.hash_key * Key2.hash_key * 'a -> unit
  val inDomain1 : 'a hash_table -> Key1.hash_key -> bool
  val inDomain2 : 'a hash_table -> Key2.hash_key -> bool
  val lookup1 : 'a hash_table -> Key1.hash_key -> 'a
  val lookup2 : 'a hash_table -> Key2.hash_key -> 'a
  val find1 : 'a hash_table -> Key1.hash_key -> 'a option
  val find2 : 'a hash_table -> Key2.hash_key -> 'a option
  val remove1 : 'a hash_table -> Key1.hash_key -> 'a
  val remove2 : 'a hash_table -> Key2.hash_key -> 'a
  val numItems : 'a hash_table -> int
  val listItems : 'a hash_table -> 'a list
  val listItemsi : 'a hash_table -> (Key1.hash_key * Key2.hash_key * 'a) list
  val app : ('a -> unit) -> 'a hash_table -> unit
  val appi : (Key1.hash_key * Key2.hash_key * 'a -> unit) -> 'a hash_table -> unit
  val map : ('a -> 'b) -> 'a hash_table -> 'b hash_table
  val mapi : (Key1.hash_key * Key2.hash_key * 'a -> 'b) -> 'a hash_table -> 'b hash_table
  val fold : ('a * 'b -> 'b) -> 'b -> 'a hash_table -> 'b
  val foldi : (Key1.hash_key * Key2.hash_key * 'a * 'b -> 'b) -> 'b -> 'a hash_table -> 'b
  val filter : ('a -> bool) -> 'a hash_table -> unit
  val filteri : (Key1.hash_key * Key2.hash_key * 'a -> bool) -> 'a hash_table -> unit
  val copy : 'a hash_table -> 'a hash_table
  val bucketSizes : 'a hash_table -> int list * int list
end

functor Hash2TableFn (structure Key1 : HASH_KEY structure Key2 : HASH_KEY)
  :> MONO_HASH2_TABLE where type Key1.hash_key = Key1.hash_key
                      where type Key2.hash_key = Key2.hash_key =
struct
  structure Key1 = Key1
  structure Key2 = Key2
  structure First = HashTableFn (Key1)
  structure Second = HashTableFn (Key2)

  (* Each half holds the item together with its other key. *)
  type 'a hash_table =
    (Key2.hash_key * 'a) First.hash_table * (Key1.hash_key * 'a) Second.hash_table

  fun mkTable sizing = (First.mkTable sizing, Second.mkTable sizing)
  fun clear (first, second) = (First.clear first; Second.clear second)
  fun copy (first, second) = (First.copy first, Second.copy second)
  fun bucketSizes (first, second) = (First.bucketSizes first, Second.bucketSizes second)
  fun numItems (first, _) = First.numItems first
  fun item (_, x) = x

  fun inDomain1 (first, _) key = First.inDomain first key
  fun inDomain2 (_, second) key = Second.inDomain second key
  fun lookup1 (first, _) key = item (First.lookup first key)
  fun lookup2 (_, second) key = item (Second.lookup second key)
  fun find1 (first, _) key = Option.map item (First.find first key)
  fun find2 (_, second) key = Option.map item (Second.find second key)
  fun remove1 (first, second) key = item (Second.remove second (#1 (First.remove first key)))
  fun remove2 (first, second) key = item (First.remove first (#1 (Second.remove second key)))

  fun insert (table as (first, second)) (key1, key2, x) =
    (if inDomain1 table key1 then ignore (remove1 table key1) else ();
     if inDomain2 table key2 then ignore (remove2 table key2) else ();
     First.insert first (key1, (key2, x));
     Second.insert second (key2, (key1, x)))

  fun foldi f initial (first, _) =
    First.foldi (fn (key1, (key2, x), result) => f (key1, key2, x, result)) initial first

  fun fold f initial table = foldi (fn (_, _, x, result) => f (x, result)) initial table
  fun appi f table = foldi (fn (key1, key2, x, ()) => f (key1, key2, x)) () table
  fun app f table = appi (fn (_, _, x) => f x) table
  fun listItems table = fold op :: [] table
  fun listItemsi table = foldi (fn (key1, key2, x, rest) => (key1, key2, x) :: rest) [] table

  fun mapi f (first, second) =
    let val mapped = First.mapi (fn (key1, (key2, x)) => (key2, f (key1, key2, x))) first
    in (mapped, Second.map (fn (key1, _) => (key1, item (First.lookup mapped key1))) second)
    end

  fun map f table = mapi (fn (_, _, x) => f x) table

  fun filteri keep table =
    appi (fn entry => if keep entry then () else ignore (remove1 table (#1 entry))) table

  fun filter keep table = filteri (fn (_, _, x) => keep x) table
end
