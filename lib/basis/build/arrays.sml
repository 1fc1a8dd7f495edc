(* An item of an array from `alloc` must be written before it is read. *)

structure Array =
struct
  open Array
  fun alloc count : 'a array = array (count, Unsafe.cast ())
  val unsafeAlloc = alloc
  val unsafeArray = array
  val unsafeSub = sub
  val unsafeUpdate = update
  val unsafeCopy = copy
  val unsafeCopyVec = copyVec
end

structure Vector =
struct
  open Vector
  val unsafeFromArray = Array.vector
  val unsafeSub = sub
end

structure Word8Array = struct open Word8Array fun alloc count = array (count, 0w0) end
structure CharArray = struct open CharArray fun alloc count = array (count, #"\000") end
