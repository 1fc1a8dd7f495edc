(* What the workloads of `gvm bench --suite` share. Each keeps about as many bytes alive as its
   argument says, works in proportion to that, and prints a checksum. *)
structure Workload :
sig
  val count : int -> int   (* How many items of this many bytes to keep; at least 8. *)
  val random : int -> int  (* From 0 up to, but not including, the argument. *)
  val note : int -> unit   (* Adds to the checksum. *)
  val repeat : int -> (int -> unit) -> unit
  val finish : unit -> unit
end =
struct
  val liveBytes = valOf (Int.fromString (List.last (CommandLine.arguments ())))
  fun count bytes = Int.max (8, liveBytes div bytes)

  val seed = ref 1
  fun random limit = (seed := !seed * 48271 mod 2147483647; !seed mod limit)

  val checksum = ref 0
  fun note n = checksum := (!checksum * 31 + n) mod 1000000007

  fun repeat times action =
    let fun from n = if n < times then (action n; from (n + 1)) else ()
    in from 0 end

  fun finish () = print (Int.toString (!checksum) ^ "\n")
end
