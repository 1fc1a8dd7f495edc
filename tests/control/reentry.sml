(* Continuations that are entered again. *)
open SMLofNJ.Cont
fun show items = print (String.concatWith " " (map Int.toString items) ^ "\n")

val choices : (unit -> unit) list ref = ref []
fun backtrack () =
  case !choices of [] => () | retry :: others => (choices := others; retry ())
fun choose items =
  callcc (fn k => (choices := map (fn x => fn () => throw k x) (tl items) @ !choices; hd items))
fun all compute =
  let val found = ref []
  in found := compute () :: !found; backtrack (); rev (!found)
  end

(* A list that was returned must not change when the recursion that built it goes on again. *)
fun spread [] = []
  | spread (x :: rest) = choose [x, x * 10] :: spread rest
val () = app show (all (fn () => spread [1, 2]))
val () = app show (all (fn () => map (fn x => choose [x, ~x]) [3, 4]))

(* A local ref is shared by all the entries. *)
fun count () =
  let val n = ref 0
  in choose [1, 2, 3]; n := !n + 1; !n
  end
val () = show (all count)
fun total () =
  let val (i, sum) = (ref 0, ref 0)
  in while !i < 2 do (i := !i + 1; sum := choose [1, 100] + !sum); !sum
  end
val () = show (all total)

(* A handler may run many times. *)
val () = show (all (fn () => 12 div choose [0, 4, 0] handle Div => ~1))

(* Each entry binds the top level's names anew. *)
val saved : (unit -> int * int) list ref = ref []
val x = choose [1, 2, 3]
val cell = ref 0
exception Fresh
fun get () = (x, !cell)
val () = (cell := !cell + 10 * x; saved := get :: !saved; backtrack ())
val () = app (fn get => show [#1 (get ()), #2 (get ())]) (!saved)
