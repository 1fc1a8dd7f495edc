(*) Successor ML, as MLton has it. "This comment ends with its line.
fun say text = print (text ^ "\n")
do say "(*) is not a comment here"
(* In a comment, (*) hides this: *)
*)
datatype shape =
  | Dot
  | Box of {width : int, height : int}
fun
  | area Dot = 0
  | area (Box {width, height}) = width * height
and | box width height = Box {width, height}
do say (Int.toString (area (box 1_000 0b1_01)))
val size = fn | 1_0 => "ten" | 0b11 => "three" | _ => "other"
do (say (size 10); say (size 3); say (size 1);)
val n = let do say "inside" val n = ~0b10 in say "body"; n; end
do say (case n of | ~2 => "minus two" | _ => "wrong") handle | Div => ()
do say (Word.toString (0wb1111_0000 + 0wxF_00 + 0w1_0))
do say (Real.toString 1_2.5_0e0_1)
val (m, 0) | (0, m) = (0, 4)
do say (Int.toString m;)
