(* A doubly linked queue is filled faster than it is drained, among many captured variables. *)
datatype link = End | Job of {payload : int array, next : link ref, back : link ref}
fun run count =
  let
    val jobs = {front = ref End, rear = ref End}
    val (added, taken, limit) = (ref 0, ref 0, ref count)
    val recent = Array.array (1000, "")
    fun add () =
      let val job = Job {payload = Array.array (20, 0), next = ref End, back = ref (!(#rear jobs))}
      in case !(#rear jobs) of End => #front jobs := job | Job {next, ...} => next := job;
         #rear jobs := job; added := !added + 1
      end
    fun take () =
      case !(#front jobs) of
        Job {next = ref (job as Job {back, ...}), ...} =>
          (back := End; #front jobs := job; taken := !taken + 1)
      | _ => ()
    fun step n =
      if n > !limit then 0
      else (add (); add (); take (); Array.update (recent, n mod 1000, Int.toString n); 1 + step (n + 1))
  in step 1 + step 1 + !added - !taken end
val () = print (Int.toString (run 4000) ^ "\n")
