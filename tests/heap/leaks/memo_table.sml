(* A memo table in a structure is never emptied. *)
structure Render = struct
  datatype table = Table of {buckets : (int * string) list array, count : int ref}
  val memo = Table {buckets = Array.array (101, []), count = ref 0}
  fun remember (Table {buckets, count}, key, page) =
    ( count := !count + 1
    ; Array.update (buckets, key mod 101, (key, page) :: Array.sub (buckets, key mod 101))
    ; page
    )
  fun page key = remember (memo, key, CharVector.tabulate (200, fn i => chr ((i + key) mod 128)))
end
val weights = Array.tabulate (20000, real)
fun loop (0, total) = total
  | loop (n, total) = loop (n - 1, total + Array.sub (weights, size (Render.page n)))
val () = print (Real.toString (loop (6000, 0.0)) ^ "\n")
