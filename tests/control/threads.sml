(* MLton's threads and continuations. *)
structure T = MLton.Thread
fun say text = print (text ^ "\n")

val ready : T.Runnable.t list ref = ref []
fun enqueue thread = ready := !ready @ [T.prepare (thread, ())]
fun next () = hd (!ready) before ready := tl (!ready)
fun yield () = T.switch (fn thread => (enqueue thread; next ()))
fun spawn work = enqueue (T.new (fn () => (work (); T.switch (fn _ => next ()))))

fun count (name, n) () = if n = 0 then () else (print name; yield (); count (name, n - 1) (); print "/")
val () = (spawn (count ("a", 3)); spawn (count ("b", 1)); spawn (count ("c", 2)))
val () = while not (null (!ready)) do yield ()
val () = say ""

val () = say (T.switch (fn t => T.prepare (T.prepend (t, Int.toString), 7)))
val () = say (T.switch (fn t => T.prepare (T.prepend (t, fn () => raise Div), ())) handle Div => "Div")
val () = say (T.switch (fn _ => raise Fail "in the switch") handle Fail why => why)
val () = T.switch (fn t => T.prepare (t, ()) before (ignore (T.prepare (t, ())) handle Fail _ => say "used"))

fun state () = case T.atomicState () of T.AtomicState.NonAtomic => "0" | T.AtomicState.Atomic n => Int.toString n
val () = say (state () ^ T.atomically state ^ T.switch (fn t => T.prepare (t, state ())) ^ state ())

structure C = MLton.Cont
val () = say (C.callcc (fn k => C.throw (C.prepend (k, Int.toString), 8)))
val () = say (C.callcc (fn k => C.throw' (k, fn () => raise Div) handle Div => "inner") handle Div => "outer")
