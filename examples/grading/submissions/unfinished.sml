(* `sum` loops unless the list is empty, `largest` exits if it is, and `runs` is missing. *)

fun sum [] = 0
  | sum (all as _ :: _) = sum all

fun largest [] = OS.Process.exit OS.Process.success
  | largest (x :: rest) = SOME (foldl Int.max x rest)
