(* Continuations that are entered at most once. *)
open SMLofNJ.Cont
fun show n = print (Int.toString n ^ "\n")

fun product items =
  callcc (fn k => foldr (fn (0, _) => throw k 0 | (x, rest) => (print "*"; x * rest)) 1 items)
val () = (show (product [1, 2, 3]); show (product [4, 0, 5]))

(* A continuation has the handlers that it was captured with. *)
exception Boom of int
val () =
  show ((callcc (fn k => (throw k 1) handle Boom n => 100 + n); raise Boom 2) handle Boom n => n)
val () = show (callcc (fn _ => raise Boom 3) handle Boom n => n)
fun nested 0 = callcc (fn _ => raise Boom 0)
  | nested n = 1 + nested (n - 1) handle Div => 0
val () = show (nested 50 handle Boom n => n + 4)
val () = show (capture (fn k => 1 + escape k 5))

(* A generator, whose frames leave and return many times. *)
datatype tree = Leaf | Node of tree * int * tree
fun build (low, high) =
  if low > high then Leaf
  else let val middle = (low + high) div 2
       in Node (build (low, middle - 1), middle, build (middle + 1, high)) end
fun generator tree =
  let
    val caller : int option cont option ref = ref NONE
    val paused : unit cont option ref = ref NONE
    fun give item = callcc (fn k => (paused := SOME k; throw (valOf (!caller)) item))
    fun walk Leaf = ()
      | walk (Node (left, item, right)) = (walk left; give (SOME item); walk right)
  in
    fn () => callcc (fn k =>
      (caller := SOME k;
       case !paused of SOME rest => throw rest () | NONE => (walk tree; give NONE; NONE)))
  end
fun weigh (next, index) = case next () of NONE => 0 | SOME x => index * x + weigh (next, index + 1)
val () = show (weigh (generator (build (1, 30)), 1))

(* Frames keep numbers of every kind, and tuples come back whole. *)
fun hidden x = Array.sub (Array.fromList [x], 0)
fun pause () = callcc (fn k => throw k ())
fun mixed (0, x, _) = (pause (); (x, 0w1 : Word64.word))
  | mixed (n, x : real, w : Word64.word) =
      let
        val (y, v, text) = (x / 3.0, w * 0w3, Int.toString n)
        val (a, b) = mixed (n - 1, x + 1.0, w + 0w2)
      in
        pause (); (a + y * 3.0 + real (size text), b + v)
      end
val (sum, bits) = mixed (hidden 3, 1.0, 0wx1000000000000001)
val () = (show (Real.round sum); print (Word64.toString bits ^ "\n"))

(* A closure with many variables reads them only when it needs them, which is after the pause. *)
fun late [a, b, c, d, e, f, g, h, i, j] = (fn () => (pause (); a + b + c + d + e + f + g + h + i * j))
  | late _ = raise Empty
val () = show (hidden (late (hidden [1, 2, 3, 4, 5, 6, 7, 8, 9, 10])) ())

val () = throw (isolate (fn n => show (n + 1))) 41
val () = print "never\n"
