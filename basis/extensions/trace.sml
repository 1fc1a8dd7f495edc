(* What `--trace` and `:trace` put around each clause of a function. *)

structure Trace_ =
struct
  val depth = ref 0
  val deepestIndented = 30
  val longestValue = 200

  fun brief text =
    if size text <= longestValue then text else String.substring (text, 0, longestValue) ^ "..."

  fun asArgument text =
    if Char.contains text #" " andalso not (Char.contains "([{\"#" (String.sub (text, 0)))
    then "(" ^ brief text ^ ")"
    else brief text

  fun say (level, text) =
    let
      val bars = List.tabulate (Int.min (level, deepestIndented), fn _ => "| ")
      val number = if level > deepestIndented then "[" ^ Int.toString level ^ "] " else ""
    in
      TextIO.flushOut TextIO.stdOut;
      TextIO.output (TextIO.stdErr, concat (bars @ [number, text, "\n"]))
    end

  fun call (name, arguments, body, show) =
    let
      val level = !depth
      val text = String.concatWith " " (name :: map asArgument arguments)
      val () = (say (level, text); depth := level + 1)
      val result =
        body ()
        handle failure =>
          (depth := level; say (level, text ^ " raised " ^ brief (Show_.exn failure)); raise failure)
    in
      depth := level;
      say (level, text ^ " = " ^ brief (show result));
      result
    end
end
