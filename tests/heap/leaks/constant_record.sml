(* A top-level record is a constant to the compiler, though what it holds grows. *)
val state = {seen = ref ([] : int list), hits = ref 0}
fun loop i = if i > 100000 then () else (#seen state := i :: !(#seen state); loop (i + 1))
val () = loop 1
val () = print (Int.toString (length (!(#seen state))) ^ "\n")
