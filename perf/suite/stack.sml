(* A deep recursion with data in every frame, which allocates on the way down, at the bottom and
   on the way up. Its roots are as many as its objects. *)
val depth = Workload.count 48

fun churn n = Workload.note (foldl op+ 0 (List.tabulate (6, fn i => n + i)))

fun descend 0 = (Workload.repeat depth churn; 0)
  | descend n =
      let
        val own = List.tabulate (3, fn i => n + i)
        val below = descend (n - 1)
      in churn n; foldl op+ below own mod 1000003 end

val () = Workload.repeat 2 (fn _ => Workload.note (descend depth))
val () = Workload.finish ()
