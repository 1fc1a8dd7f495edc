(* How a traced or debugged function hears at which types it is being called: see
   gvm/observing/type_passing.py. A use sets both just before the call, which takes them. *)

structure Instances_ =
struct
  val callee = ref 0
  val instance : exn ref = ref (_primitive "cast" 0)
end
