(* Each state of an editor points back to the one before, with all of its text. *)
datatype state = State of {text : char vector, cursor : int, previous : state option}
fun edit (old as State {text, cursor, ...}) =
  State {text = Vector.update (text, cursor, #"x"), cursor = (cursor + 1) mod 50, previous = SOME old}
fun undo (State {previous, ...}) = valOf previous
fun session (0, editor) = undo editor
  | session (n, editor) = session (n - 1, edit editor)
val blank = Vector.tabulate (50, fn _ => #" ")
val State {cursor, ...} = session (5000, State {text = blank, cursor = 0, previous = NONE})
val () = print (Int.toString cursor ^ "\n")
