(* How one kind of vector and array is stored. For bytes, the type variable means nothing. *)
signature STORAGE_ =
sig
  type 'a elem
  type 'a vector
  type 'a array
  val vectorLength : 'a vector -> int
  val vectorGet : 'a vector * int -> 'a elem
  val arrayLength : 'a array -> int
  val arrayGet : 'a array * int -> 'a elem
  val arraySet : 'a array * int * 'a elem -> unit
  val array : int * 'a elem -> 'a array
  val allocate : int -> 'a array (* The caller must set each item before any is read. *)
  val freeze : 'a array -> 'a vector (* The array must never be written again. *)
  (* Unchecked: source, start, count, target, and where to put them. *)
  val copyArray : 'a array * int * int * 'a array * int -> unit
  val copyVector : 'a vector * int * int * 'a array * int -> unit
end

(* Vectors, arrays and the slices of both, over one kind of storage. *)
functor Sequences_ (S : STORAGE_) =
struct
  fun tabulateArray (count, f) =
    let
      val result = S.allocate count
      fun loop i = if i < count then (S.arraySet (result, i, f i); loop (i + 1)) else result
    in
      loop 0
    end

  fun arrayOfList items =
    let val result = S.allocate (length items)
    in ignore (foldl (fn (x, i) => (S.arraySet (result, i, x); i + 1)) 0 items); result
    end

  fun duplicate copy (store, start, count) =
    let val result = S.allocate count
    in copy (store, start, count, result, 0); result
    end

  fun copyChecked copy ((store, start, stop), target, at) =
    if at < 0 orelse at > S.arrayLength target - (stop - start)
    then raise Subscript_.ofRange (at, stop - start, S.arrayLength target)
    else copy (store, start, stop - start, target, at)

  fun concatenate range pieces =
    let
      fun add (piece, total) = case range piece of (_, start, stop) => total + (stop - start)
      val result = S.allocate (foldl add 0 pieces)
      fun place (piece, at) =
        let val (store, start, stop) = range piece
        in S.copyVector (store, start, stop - start, result, at); at + (stop - start)
        end
    in
      ignore (foldl place 0 pieces); S.freeze result
    end

  structure VectorSlice =
  struct
    structure Common = Slice_
      (type 'a elem = 'a S.elem
       type 'a store = 'a S.vector
       val size = S.vectorLength
       val get = S.vectorGet)
    open Common

    fun vector (store, start, stop) =
      if stop - start = S.vectorLength store then store
      else S.freeze (duplicate S.copyVector (store, start, stop - start))

    fun concat slices = concatenate (fn slice => slice) slices

    fun mapi f (store, start, stop) =
      S.freeze (tabulateArray (stop - start, fn i => f (i, S.vectorGet (store, start + i))))

    fun map f slice = mapi (fn (_, x) => f x) slice
  end

  structure Vector =
  struct
    structure Loops = Traversal_
      (type 'a elem = 'a S.elem
       type 'a store = 'a S.vector
       type 'a sequence = 'a S.vector
       val get = S.vectorGet
       val range = VectorSlice.full)
    open Loops

    val maxLen = Bounds_.maxLength
    val length = S.vectorLength
    val sub = S.vectorGet
    fun fromList items = S.freeze (arrayOfList items)
    fun tabulate (count, f) = S.freeze (tabulateArray (count, f))
    fun concat vectors = concatenate VectorSlice.full vectors
    fun mapi f vector = tabulate (length vector, fn i => f (i, sub (vector, i)))
    fun map f vector = tabulate (length vector, fn i => f (sub (vector, i)))

    fun update (vector, index, x) =
      let val result = duplicate S.copyVector (vector, 0, length vector)
      in S.arraySet (result, index, x); S.freeze result
      end
  end

  structure ArraySlice =
  struct
    structure Common = Slice_
      (type 'a elem = 'a S.elem
       type 'a store = 'a S.array
       val size = S.arrayLength
       val get = S.arrayGet)
    open Common

    fun update ((store, start, stop), index, x) =
      S.arraySet (store, position (start, stop, index), x)

    fun vector slice = S.freeze (duplicate S.copyArray (base slice))
    fun copy {src, dst, di} = copyChecked S.copyArray (src, dst, di)
    fun copyVec {src, dst, di} = copyChecked S.copyVector (src, dst, di)

    fun modifyi f (slice as (_, start, _)) =
      each (fn (store, i) => S.arraySet (store, i, f (i - start, S.arrayGet (store, i)))) slice

    fun modify f slice =
      each (fn (store, i) => S.arraySet (store, i, f (S.arrayGet (store, i)))) slice
  end

  structure Array =
  struct
    structure Loops = Traversal_
      (type 'a elem = 'a S.elem
       type 'a store = 'a S.array
       type 'a sequence = 'a S.array
       val get = S.arrayGet
       val range = ArraySlice.full)
    open Loops

    val maxLen = Bounds_.maxLength
    val array = S.array
    val fromList = arrayOfList
    val tabulate = tabulateArray
    val length = S.arrayLength
    val sub = S.arrayGet
    val update = S.arraySet
    fun vector array = ArraySlice.vector (ArraySlice.full array)
    fun copy {src, dst, di} = copyChecked S.copyArray (ArraySlice.full src, dst, di)
    fun copyVec {src, dst, di} = copyChecked S.copyVector (VectorSlice.full src, dst, di)
    fun modifyi f array = ArraySlice.modifyi f (ArraySlice.full array)
    fun modify f array = ArraySlice.modify f (ArraySlice.full array)
  end
end
