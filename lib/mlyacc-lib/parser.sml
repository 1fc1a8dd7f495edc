(* The LR driver. It remembers where it stood after its last shifts, for `Repair_` to go back to. *)
structure LrParser : LR_PARSER =
struct
  structure Stream = Stream
  structure LrTable = LrTable
  structure Token = Token_
  open LrTable Token_

  exception ParseError

  (* How many tokens before an error a repair may edit. *)
  val reach = 15

  fun parse {table, lexer, arg, saction, void, ec, lookahead} =
    let
      val {error, showTerminal, ...} = ec
      fun top stack = case hd stack of (state, _) => state

      fun reduce (rule, position, stack) =
        let val (nonterm, value, below) = saction (rule, position, stack, arg)
        in (goto table (top below, nonterm), value) :: below end

      fun shifts (stack, input, most) =
        let
          fun continue (stack, input as (TOKEN (term, value as (_, left, _)), rest), count) =
            if count = most then (count, false)
            else
              case action table (top stack, term) of
                SHIFT state => continue ((state, value) :: stack, Stream.get rest, count + 1)
              | REDUCE rule => continue (reduce (rule, left, stack), input, count)
              | ACCEPT => (count, true)
              | ERROR => (count, false)
        in
          continue (stack, input, 0)
        end

      (* Parses from the first of `points`. As in ML-Yacc's own library, a repair gives up the
         points after the one that it edits, and the window grows back only by `growth` more. *)
      fun resume (points, growth) =
        let
          val kept = length points

          (* `recent` and `older` hold the last points. A full `recent` replaces `older`. *)
          fun step (stack, input as (TOKEN (term, value as (_, left, _)), rest),
                    recent, room, older, count) =
            case action table (top stack, term) of
              SHIFT state =>
                let
                  val stack = (state, value) :: stack
                  val input = Stream.get rest
                  val recent = (stack, input) :: recent
                in
                  if room = 0 then step (stack, input, [], reach, recent, reach)
                  else step (stack, input, recent, room - 1, older, count + 1)
                end
            | REDUCE rule => step (reduce (rule, left, stack), input, recent, room, older, count)
            | ACCEPT => (case hd stack of (_, (result, _, _)) => (result, Stream.cons input))
            | ERROR => recover (term, left, recent @ older, Int.min (count, growth))

          and recover (term, position, history, grown) =
            let val window = List.take (history, kept + grown)
            in
              case Repair_.choose {points = window, shifts = shifts, ec = ec,
                                  lookahead = Int.max (lookahead, 0)} of
                SOME {message, left, right, age, input} =>
                  ( error (message, left, right)
                  ; resume ((#1 (List.nth (window, age)), input) :: List.drop (window, age + 1),
                            growth - grown) )
              | NONE =>
                  ( error ("syntax error found at " ^ showTerminal term, position, position)
                  ; raise ParseError )
            end
          val (stack, input) = hd points
        in
          step (stack, input, [], reach, points, 0)
        end

      val input as (TOKEN (_, (_, start, _)), _) = Stream.get lexer
    in
      resume ([([(initialState table, (void, start, start))], input)], reach)
    end
end
