(* A long queue. Every job outlives the nursery and the oldest dies first, which is the opposite of
   what a generational collector expects. *)
datatype link = End | Job of {number : int, parts : int list, next : link ref}

val front = ref End
val rear = ref front

fun add number =
  let val next = ref End
  in
    !rear := Job {number = number, parts = List.tabulate (3, fn n => number + n), next = next};
    rear := next
  end

fun take () =
  case !front of
    End => raise Empty
  | Job {number, parts, next} => (front := !next; Workload.note (foldl op+ number parts))

val size = Workload.count 80
val () = Workload.repeat size add
val () = Workload.repeat (8 * size) (fn n => (add n; take ()))
val () = Workload.finish ()
