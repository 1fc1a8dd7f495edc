(* Burke and Fisher's repair of a syntax error: try small edits at each of the last few tokens, and
   choose the one that lets the parser read furthest.

   A point is where the parser stood just after a shift: its stack, its next token and the stream
   after that. Points are listed newest first, so the first holds the token that was refused. *)
structure Repair_ =
struct
  open LrTable Token_

  (* The most tokens that one repair deletes. *)
  val longestDeletion = 3

  (* A keyword changes the meaning so much that inserting one must gain this many more tokens. *)
  val keywordPenalty = 3

  (* `shifts (stack, input, most)` tells how many tokens the parser would shift, and whether it
     would accept. It stops at `most`, unless that is negative. The result has the message, its
     positions, the age of the point that is edited, and that point's new input. *)
  fun choose {points, shifts, lookahead, ec} =
    let
      val {is_keyword, noShift, preferred_change, errtermvalue, showTerminal, terms, error = _} = ec
      val best = ref NONE
      val bestGain = ref 0

      (* Replaces the `old` terminals, which `rest` follows. The gain counts tokens past the one
         after the error. An earlier trial wins a tie. *)
      fun try (age, stack) {old, new, rest, at, left, right} =
        let
          fun add (term, stream) = Stream.cons (TOKEN (term, (errtermvalue term, at, at)), stream)
          val input = Stream.get (foldr add rest new)
          val throughError = age + length new - length old + 1
          val (count, isAccepted) = shifts (stack, input, throughError + lookahead)
          val gain = count - throughError - 1
          val gain = if isAccepted andalso gain >= 0 then lookahead else gain
          val needed = if List.exists is_keyword new then 1 + keywordPenalty else 1
        in
          if gain >= needed andalso gain > !bestGain then
            ( bestGain := gain
            ; best := SOME {old = old, new = new, left = left, right = right, age = age,
                            input = input} )
          else ()
        end

      (* The next `count` terminals, where the last one ends, and what follows; unless one of them
         may not be shifted. *)
      fun take (0, taken, right, stream) = SOME (rev taken, right, stream)
        | take (count, taken, _, stream) =
            let val (TOKEN (term, (_, _, right)), rest) = Stream.get stream
            in if noShift term then NONE else take (count - 1, term :: taken, right, rest) end

      fun preferred (point, input as (TOKEN (_, (_, left, _)), _)) =
        let
          fun match ([], right, stream) = SOME (right, stream)
            | match (wanted :: others, _, stream) =
                let val (TOKEN (term, (_, _, right)), rest) = Stream.get stream
                in if term = wanted then match (others, right, rest) else NONE end
          fun change (old, new) =
            case match (old, left, Stream.cons input) of
              SOME (right, rest) =>
                try point {old = old, new = new, rest = rest, at = right, left = left,
                           right = right}
            | NONE => ()
        in
          app change preferred_change
        end

      fun insertions (point, input as (TOKEN (_, (_, left, _)), _)) =
        app (fn term => try point {old = [], new = [term], rest = Stream.cons input, at = left,
                                   left = left, right = left})
          terms

      fun replacements (count, choices) (point, input as (TOKEN (_, (_, left, _)), _)) =
        case take (count, [], left, Stream.cons input) of
          SOME (old, right, rest) =>
            app (fn new => try point {old = old, new = new, rest = rest, at = right, left = left,
                                      right = right})
              choices
        | NONE => ()

      val substitutions = replacements (1, map (fn term => [term]) terms)
      val deletions = List.tabulate (longestDeletion, fn extra => replacements (1 + extra, [[]]))

      (* From the oldest point to the newest. *)
      fun everywhere edits =
        ignore (foldr (fn ((stack, input), age) => (edits ((age, stack), input); age - 1))
                  (length points - 1) points)

      fun show terms = String.concat (map (fn term => " " ^ showTerminal term) terms)
      fun describe ([], new) = "inserting " ^ show new
        | describe (old, []) = "deleting " ^ show old
        | describe (old, new) = "replacing " ^ show old ^ " with " ^ show new
    in
      app everywhere (preferred :: insertions :: substitutions :: deletions);
      Option.map
        (fn {old, new, left, right, age, input} =>
           {message = "syntax error: " ^ describe (old, new), left = left, right = right,
            age = age, input = input})
        (!best)
    end
end
