(* The small heap that a page replays when the program's own is too large to draw. A tree grows by
   copying paths, a list keeps only its newest items, and a cycle is dropped and made again. *)
datatype tree = Leaf | Node of tree * int * tree
datatype ring = Open | Link of int * ring ref

fun insert (key, Leaf) = Node (Leaf, key, Leaf)
  | insert (key, Node (left, here, right)) =
      if key < here then Node (insert (key, left), here, right)
      else if key > here then Node (left, here, insert (key, right))
      else Node (left, key, right)

fun newRing n =
  let val last = ref Open
  in last := Link (n, ref (Link (n + 1, last))); !last end

val tree = ref Leaf
val recent = ref ([] : int list)
val ring = ref Open

fun step n =
  ( tree := insert (n * 7 mod 17, !tree)
  ; recent := n :: List.take (!recent, Int.min (n, 4))
  ; if n mod 5 = 0 then ring := newRing n else ()
  ; if n mod 24 = 23 then Gc.collect () else ()
  )

fun loop n = if n < 96 then (step n; loop (n + 1)) else ()
val () = loop 0
val () = case (!tree, !recent, !ring) of (Leaf, [], Open) => raise Empty | _ => ()
