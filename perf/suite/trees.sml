(* A forest of long-lived trees, replaced one at a time among many that die young. *)
datatype tree = Leaf | Node of tree * int * tree

fun grow (0, _) = Leaf
  | grow (depth, n) = Node (grow (depth - 1, n + 1), n, grow (depth - 1, n + 2))
fun total Leaf = 0
  | total (Node (left, n, right)) = total left + n + total right

val size = Workload.count (255 * 24)
val forest = Array.tabulate (size, fn n => grow (8, n))

fun step n =
  ( Workload.repeat 6 (fn depth => Workload.note (total (grow (depth + 3, n))))
  ; Array.update (forest, Workload.random size, grow (8, n))
  )

val () = Workload.repeat (4 * size) step
val () = Array.app (Workload.note o total) forest
val () = Workload.finish ()
