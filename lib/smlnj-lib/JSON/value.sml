(* The utility library declares it, and this one passes it on. *)
structure JSON = JSON
