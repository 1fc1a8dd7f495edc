(* Bounds checks that cannot overflow, whatever the arguments. *)
structure Bounds_ =
struct
  val maxLength = 0x7FFFFFFF

  (* Is 0 <= index < size? A negative index reads as a huge word. *)
  fun within (index : int, size : int) =
    _primitive "word_less" (_primitive "cast" index, _primitive "cast" size)

  (* Checks that a sequence of this size has `count` items from `start`. *)
  fun check (size, start, count) =
    if start < 0 orelse count < 0 orelse count > size - start
    then raise Subscript_.ofRange (start, count, size)
    else ()

  (* Where those items end. *)
  fun stop (size, start, count) = (check (size, start, count); start + count)

  (* The same, where NONE means all the rest. *)
  fun optionalStop (size, start, SOME count) = stop (size, start, count)
    | optionalStop (size, start, NONE) =
        if start < 0 orelse start > size then raise Subscript_.ofIndex (start, size) else size
end

(* The read-only loops of vectors, arrays and their slices. A sequence is the items of a store
   from `start` up to, but not including, `stop`. *)
functor Traversal_
  (type 'a elem
   type 'a store
   type 'a sequence
   val get : 'a store * int -> 'a elem
   val range : 'a sequence -> 'a store * int * int) =
struct
  (* `f` gets the store and a position in it, so a caller that wants no index pays for none.
     The position steps last, so that it can stay in one register. *)
  fun each f (store, start, stop) =
    let fun loop i = if i < stop then (f (store, i) : unit; loop (i + 1)) else ()
    in loop start
    end

  fun upward f initial (store, start, stop) =
    let fun loop (result, i) = if i < stop then loop (f (store, i, result), i + 1) else result
    in loop (initial, start)
    end

  fun downward f initial (store, start, stop) =
    let fun loop (result, i) = if i >= start then loop (f (store, i, result), i - 1) else result
    in loop (initial, stop - 1)
    end

  fun foldl f initial sequence =
    upward (fn (store, i, result) => f (get (store, i), result)) initial (range sequence)

  fun foldr f initial sequence =
    downward (fn (store, i, result) => f (get (store, i), result)) initial (range sequence)

  fun foldli f initial sequence =
    let val whole as (_, start, _) = range sequence
    in upward (fn (store, i, result) => f (i - start, get (store, i), result)) initial whole
    end

  fun foldri f initial sequence =
    let val whole as (_, start, _) = range sequence
    in downward (fn (store, i, result) => f (i - start, get (store, i), result)) initial whole
    end

  fun app f sequence = each (fn (store, i) => f (get (store, i))) (range sequence)

  fun appi f sequence =
    let val whole as (_, start, _) = range sequence
    in each (fn (store, i) => f (i - start, get (store, i))) whole
    end

  fun search (test, found, missing) sequence =
    let
      val (store, start, stop) = range sequence
      fun loop i =
        if i < stop then
          let val x = get (store, i)
          in if test (i - start, x) then found (i - start, x) else loop (i + 1)
          end
        else missing
    in
      loop start
    end

  fun findi test sequence = search (test, SOME, NONE) sequence
  fun find test sequence = search (fn (_, x) => test x, fn (_, x) => SOME x, NONE) sequence
  fun exists test sequence = search (fn (_, x) => test x, fn _ => true, false) sequence
  fun all test sequence = search (fn (_, x) => not (test x), fn _ => false, true) sequence

  fun collate compare (left, right) =
    let
      val (leftStore, leftStart, leftStop) = range left
      val (rightStore, rightStart, rightStop) = range right
      val excess = (leftStop - leftStart) - (rightStop - rightStart)
      val stop = if excess > 0 then leftStop - excess else leftStop
      fun loop (i, j) =
        if i < stop then
          case compare (get (leftStore, i), get (rightStore, j)) of
            EQUAL => loop (i + 1, j + 1)
          | unequal => unequal
        else if excess = 0 then EQUAL
        else if excess < 0 then LESS
        else GREATER
    in
      loop (leftStart, rightStart)
    end
end

(* What slices of vectors and of arrays have in common. *)
functor Slice_
  (type 'a elem
   type 'a store
   val size : 'a store -> int
   val get : 'a store * int -> 'a elem) =
struct
  (* The store, start and stop. The copying primitives trust them to be in bounds. *)
  type 'a slice = 'a store * int * int

  structure Loops = Traversal_
    (type 'a elem = 'a elem
     type 'a store = 'a store
     type 'a sequence = 'a slice
     val get = get
     fun range slice = slice)
  open Loops

  fun length (_, start, stop : int) = stop - start
  fun isEmpty (_, start, stop : int) = start >= stop
  fun base (store, start, stop : int) = (store, start, stop - start)
  fun full store = (store, 0, size store)
  fun slice (store, start, count) = (store, start, Bounds_.optionalStop (size store, start, count))

  fun subslice ((store, start, stop), from, count) =
    let val upTo = Bounds_.optionalStop (stop - start, from, count)
    in (store, start + from, start + upTo)
    end

  fun position (start, stop, index) =
    if Bounds_.within (index, stop - start) then start + index
    else raise Subscript_.ofIndex (index, stop - start)

  fun sub ((store, start, stop), index) = get (store, position (start, stop, index))

  fun getItem (store, start, stop) =
    if start < stop then SOME (get (store, start), (store, start + 1, stop)) else NONE
end
