(* A persistent map with its latest versions. Each update copies a path, so young objects point at
   old ones, and lifetimes run from a moment at the root to the whole run at the leaves. *)
datatype map = Tip | Branch of map * int * int * map

fun build (low, high) =
  if low >= high then Tip
  else
    let val middle = (low + high) div 2
    in Branch (build (low, middle), middle, 0, build (middle + 1, high)) end

fun update (Tip, _, _) = Tip
  | update (Branch (left, here, old, right), key, value) =
      if key < here then Branch (update (left, key, value), here, old, right)
      else if key > here then Branch (left, here, old, update (right, key, value))
      else Branch (left, key, value, right)

fun total Tip = 0
  | total (Branch (left, _, value, right)) = total left + value + total right

val size = Workload.count 40
val kept = size div 64 + 1
val history = Array.array (kept, build (0, size))

fun step n =
  let val latest = Array.sub (history, n mod kept)
  in Array.update (history, (n + 1) mod kept, update (latest, Workload.random size, n)) end

val () = Workload.repeat (size div 2) step
val () = Workload.note (total (Array.sub (history, 0)))
val () = Workload.finish ()
