(* A mutable graph whose edges are rewired all the time. A node that is replaced dies once the
   edges to it have moved on, and it is in a cycle with its own array of edges. *)
datatype node = Absent | Node of {weight : int, edges : node array}

val degree = 4
val size = Workload.count 88

fun newNode weight =
  let
    val edges = Array.array (degree, Absent)
    val node = Node {weight = weight, edges = edges}
  in Array.modify (fn _ => node) edges; node end

val nodes = Array.tabulate (size, newNode)

fun rewire (Node {edges, ...}) =
      Array.update (edges, 1 + Workload.random (degree - 1), Array.sub (nodes, Workload.random size))
  | rewire Absent = ()

fun walk (Node {weight, edges}, steps) =
      if steps = 0 then weight
      else walk (Array.sub (edges, Workload.random degree), steps - 1)
  | walk (Absent, _) = 0

(* The old node is left pointing at itself alone, or dead nodes would keep each other alive. *)
fun replace (place, weight) =
  ( case Array.sub (nodes, place) of
      old as Node {edges, ...} => Array.modify (fn _ => old) edges
    | Absent => ()
  ; Array.update (nodes, place, newNode weight)
  )

fun step n =
  let val place = Workload.random size
  in
    Workload.note (walk (Array.sub (nodes, place), 2));
    replace (place, n);
    rewire (Array.sub (nodes, place))
  end

val () = Array.app rewire nodes
val () = Workload.repeat (3 * size) step
val () = Array.app (fn node => Workload.note (walk (node, 0))) nodes
val () = Workload.finish ()
