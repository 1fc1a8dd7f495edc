(* Datatypes with the same names are different types, and may be laid out differently. *)
fun hidden x = Array.sub (Array.fromList [x], 0)
fun say truth = print (Bool.toString truth ^ "\n")

structure Several = struct datatype t = Entry of string * string | Nothing end
structure Single = struct datatype t = Entry of string * string end
structure Later = struct datatype t = Blank | Entry of string * string end

fun single (Several.Entry (k, v)) = Single.Entry (k, v) | single _ = raise Fail "blank"
fun later (Several.Entry (k, v)) = Later.Entry (k, v) | later _ = Later.Blank
fun several (Single.Entry (k, v)) = Several.Entry (k, v)
fun same (a, b) = hidden a = hidden b

val entry = hidden (Several.Entry ("a", "x"))
val () = say (same (single entry, Single.Entry ("a", "x")))
val () = say (same (later entry, Later.Entry ("a", "x")))
val () = say (same (several (single entry), entry))
val () = case hidden (SOME (hidden (single entry))) of
           SOME (Single.Entry (k, v)) => print (k ^ "=" ^ v ^ "\n")
         | NONE => ()

datatype t = Job of int * (int -> int) | Skip
fun parts (Job (n, f)) = (n, f) | parts Skip = raise Fail "skip"
val draft = hidden (Job (41, fn x => x + 1))
datatype t = Job of int * (int -> int)
val () = case hidden (SOME (hidden (Job (parts draft)))) of
           SOME (Job (n, f)) => print (Int.toString (f n) ^ "\n")
         | NONE => ()
