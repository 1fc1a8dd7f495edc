(* What `--trace` and `:trace` put around a function: see gvm/observing/tracing.py. *)

structure Trace_ =
struct
  val depth = ref 0
  val deepestIndented = 30
  val longestValue = 200

  fun brief text =
    if size text <= longestValue then text else String.substring (text, 0, longestValue) ^ "..."

  (* Descriptions of types, and for each declaration around them a token that says what their
     parameters stand for, with the number of those. A token is 0 if they are not known. *)
  type described = string list * (exn * int) list

  fun views ((descriptions, tokens) : described) =
    let
      fun parameters (token, count) =
        if _primitive "is_small" token then List.tabulate (count, fn _ => Show_.view ("?", []))
        else views (_primitive "cast" token)
      val known = List.concat (map parameters tokens)
    in
      map (fn description => Show_.view (description, known)) descriptions
    end

  fun show (described, x) = Show_.viewed (hd (views described)) x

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
