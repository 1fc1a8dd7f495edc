functor Growable_
  (type 'a elem
   type 'a store
   val array : int * 'a elem -> 'a store
   val tabulate : int * (int -> 'a elem) -> 'a store
   val fromList : 'a elem list -> 'a store
   val length : 'a store -> int
   val sub : 'a store * int -> 'a elem
   val update : 'a store * int * 'a elem -> unit
   val copy : {src : 'a store, dst : 'a store, di : int} -> unit) =
struct
  (* Every place in the store above the bound holds the default. *)
  type 'a growable = {store : 'a store ref, default : 'a elem, bound : int ref}

  fun full (store, default) = {store = ref store, default = default, bound = ref (length store - 1)}
  fun default (items : 'a growable) = #default items
  fun bound (items : 'a growable) = !(#bound items)

  fun get ({store = ref store, default, ...} : 'a growable, i) =
    if i < length store then sub (store, i) else default

  fun set ({store, default, bound} : 'a growable, i, x) =
    (if i < length (!store) then ()
     else
       let val larger = array (Int.max (i + 1, 2 * length (!store)), default)
       in copy {src = !store, dst = larger, di = 0}; store := larger
       end;
     update (!store, i, x);
     if i > !bound then bound := i else ())

  fun truncate ({store, bound, ...} : 'a growable, count) =
    if count < 0 then raise Size
    else if count > !bound then ()
    else (store := tabulate (count, fn i => sub (!store, i)); bound := count - 1)

  fun subArray (items, low, high) =
    if low < 0 orelse high < low - 1 then raise Size
    else
      let val count = Int.max (0, Int.min (high, bound items) - low + 1)
      in full (tabulate (count, fn i => get (items, low + i)), default items)
      end

  fun toList items = List.tabulate (bound items + 1, fn i => get (items, i))

  val array = fn (hint, x) => {store = ref (array (hint, x)), default = x, bound = ref ~1}
  val fromList = fn (items, default) => full (fromList items, default)
  val tabulate = fn (count, f, default) => full (tabulate (count, f), default)
  val sub = get
  val update = set
end

signature DYNAMIC_ARRAY =
sig
  type 'a array
  val array : int * 'a -> 'a array
  val subArray : 'a array * int * int -> 'a array
  val fromList : 'a list * 'a -> 'a array
  val fromVector : 'a vector * 'a -> 'a array
  val toList : 'a array -> 'a list
  val toVector : 'a array -> 'a vector
  val tabulate : int * (int -> 'a) * 'a -> 'a array
  val default : 'a array -> 'a
  val sub : 'a array * int -> 'a
  val update : 'a array * int * 'a -> unit
  val bound : 'a array -> int
  val truncate : 'a array * int -> unit
  val appi : (int * 'a -> unit) -> 'a array -> unit
  val app : ('a -> unit) -> 'a array -> unit
  val modifyi : (int * 'a -> 'a) -> 'a array -> unit
  val modify : ('a -> 'a) -> 'a array -> unit
  val foldli : (int * 'a * 'b -> 'b) -> 'b -> 'a array -> 'b
  val foldri : (int * 'a * 'b -> 'b) -> 'b -> 'a array -> 'b
  val foldl : ('a * 'b -> 'b) -> 'b -> 'a array -> 'b
  val foldr : ('a * 'b -> 'b) -> 'b -> 'a array -> 'b
  val findi : (int * 'a -> bool) -> 'a array -> (int * 'a) option
  val find : ('a -> bool) -> 'a array -> 'a option
  val exists : ('a -> bool) -> 'a array -> bool
  val all : ('a -> bool) -> 'a array -> bool
  val collate : ('a * 'a -> order) -> 'a array * 'a array -> order
  val vector : 'a array -> 'a vector
end

structure DynamicArray :> DYNAMIC_ARRAY =
struct
  structure Growable = Growable_ (open Array type 'a elem = 'a type 'a store = 'a array)

  open Growable

  type 'a array = 'a growable

  fun defined (items : 'a array) = ArraySlice.slice (!(#store items), 0, SOME (bound items + 1))
  fun fromVector (items, x) = tabulate (Vector.length items, fn i => Vector.sub (items, i), x)
  fun toVector items = ArraySlice.vector (defined items)
  val vector = toVector
  fun appi f items = ArraySlice.appi f (defined items)
  fun app f items = ArraySlice.app f (defined items)
  fun modifyi f items = ArraySlice.modifyi f (defined items)
  fun modify f items = ArraySlice.modify f (defined items)
  fun foldli f initial items = ArraySlice.foldli f initial (defined items)
  fun foldri f initial items = ArraySlice.foldri f initial (defined items)
  fun foldl f initial items = ArraySlice.foldl f initial (defined items)
  fun foldr f initial items = ArraySlice.foldr f initial (defined items)
  fun findi test items = ArraySlice.findi test (defined items)
  fun find test items = ArraySlice.find test (defined items)
  fun exists test items = ArraySlice.exists test (defined items)
  fun all test items = ArraySlice.all test (defined items)
  fun collate compare (a, b) = ArraySlice.collate compare (defined a, defined b)
end

signature MONO_DYNAMIC_ARRAY =
sig
  type elem
  type array
  val array : int * elem -> array
  val subArray : array * int * int -> array
  val fromList : elem list * elem -> array
  val toList : array -> elem list
  val tabulate : int * (int -> elem) * elem -> array
  val default : array -> elem
  val sub : array * int -> elem
  val update : array * int * elem -> unit
  val bound : array -> int
  val truncate : array * int -> unit
end

functor DynamicArrayFn (A : MONO_ARRAY) : MONO_DYNAMIC_ARRAY =
struct
  structure Growable = Growable_ (open A type 'a elem = A.elem type 'a store = A.array)

  open Growable

  type elem = A.elem
  type array = unit growable
end

functor MonoArrayFn (type elem) :> MONO_ARRAY where type elem = elem =
struct
  open Array

  type elem = elem
  type array = elem array
  type vector = elem vector
end
