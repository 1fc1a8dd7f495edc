(* A variable keeps the head of a lazy stream, and so all of it that has been forced. *)
datatype stream = More of int * stream Lazy.susp
fun from n = More (n, Lazy.delay (fn () => from (n + 1)))
fun sum (0, _, total) = total
  | sum (n, More (x, rest), total) = sum (n - 1, Lazy.force rest, total + x)
fun mean count =
  let
    val naturals = from 0
    val total = sum (count, naturals, 0)
  in total div sum (2, naturals, count) end
val () = print (Int.toString (mean 50000) ^ "\n")
