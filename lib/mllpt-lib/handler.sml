(* Runs a recursive-descent parser over a list of tokens that is filled on demand, and repairs its
   errors by editing that list.

   The error is at the furthest token that the parser looked at. Each edit of one token, there or
   just before, is tried by parsing again from the start, which needs no continuations. *)
functor AntlrErrHandler (structure Tok : ANTLR_TOKENS structure Lex : ANTLR_LEXER) :>
sig
  exception ParseError
  type 'state err_handler
  type wstream
  type lexer = Lex.strm -> Tok.token * AntlrStreamPos.span * Lex.strm
  type 'a wreader = wstream -> 'a * AntlrStreamPos.span * wstream

  (* `get` and `put` save and restore whatever the actions change. *)
  val mkErrHandler :
    {get : unit -> 'state, put : 'state -> unit} -> 'state err_handler * Tok.token wreader
  (* The flag tells whether the input must end where the parser stops. *)
  val launch :
    'state err_handler * lexer * 'a wreader * bool -> Lex.strm
    -> 'a option * Lex.strm * Tok.token AntlrRepair.repair list
  val failure : 'state err_handler -> 'a
  val getPos : wstream -> AntlrStreamPos.pos
  val getSpan : wstream -> AntlrStreamPos.span
  val whileDisabled : 'state err_handler -> (unit -> 'a) -> 'a
end =
struct
  open AntlrRepair
  exception ParseError
  exception FarEnough

  type lexer = Lex.strm -> Tok.token * AntlrStreamPos.span * Lex.strm

  (* `index` counts the lexer's tokens before this point, so an inserted token shares the next's. *)
  datatype wstream =
    Point of {index : int, source : Lex.strm, lexer : lexer,
              next : (Tok.token * AntlrStreamPos.span * wstream) option ref}
  type 'a wreader = wstream -> 'a * AntlrStreamPos.span * wstream
  type 'state err_handler =
    {get : unit -> 'state, put : 'state -> unit, furthest : int ref, limit : int ref}

  val reach = 4  (* How many tokens before the error may be edited. *)
  val enough = 15  (* A trial stops this many tokens after the error. *)
  val leastGain = 2
  val leastKeywordGain = 4  (* An edit of a keyword changes the meaning more. *)

  fun point (index, source, lexer) =
    Point {index = index, source = source, lexer = lexer, next = ref NONE}

  fun read (Point {index, source, lexer, next}) =
    case !next of
      SOME known => known
    | NONE =>
        let
          val (token, span, rest) = lexer source
          val known = (token, span, point (index + 1, rest, lexer))
        in
          next := SOME known; known
        end

  fun getPos stream = #1 (#2 (read stream))
  fun getSpan stream = (getPos stream, getPos stream)
  fun failure _ = raise ParseError
  fun whileDisabled _ parse = parse ()  (* Nothing is repaired until the whole parse has failed. *)

  fun look ({furthest, limit, ...} : 'state err_handler) (stream as Point {index, ...}) =
    if index <= !furthest then read stream
    else if index >= !limit then raise FarEnough
    else (furthest := index; read stream)

  fun mkErrHandler {get, put} =
    let val handler = {get = get, put = put, furthest = ref ~1, limit = ref 0}
    in (handler, look handler) end

  (* Each edit at a point: what it is, the point's new contents, and whether it has a keyword. *)
  fun edits (Point {index, source, lexer, ...}, known as (token, span as (left, _), rest)) =
    let
      val others = List.filter (not o Tok.isEOF) Tok.allToks
      val displaced = Point {index = index, source = source, lexer = lexer, next = ref (SOME known)}
      fun insertion new = (Insert [new], (new, (left, left), displaced), Tok.isKW new)
      fun substitution new =
        (Subst {old = [token], new = [new]}, (new, span, rest), Tok.isKW token orelse Tok.isKW new)
    in
      if Tok.isEOF token then map insertion others
      else (Delete [token], read rest, Tok.isKW token) :: map insertion others
           @ map substitution others
    end

  (* The points from `reach` tokens before the one at `errorIndex` up to it, the nearest first. *)
  fun window (stream as Point {index, ...}, errorIndex, found) =
    if index > errorIndex then found
    else
      let
        val (token, _, rest) = read stream
        val found = if index >= errorIndex - reach then stream :: found else found
      in
        if Tok.isEOF token then found else window (rest, errorIndex, found)
      end

  fun launch (handler as {get, put, furthest, limit}, lexer, parser, needsEnd) source =
    let
      val start = point (0, source, lexer)
      val initial = get ()

      fun parse last =
        let
          val () = (put initial; furthest := ~1; limit := last)
          val (value, _, rest) = parser start
        in
          if needsEnd andalso not (Tok.isEOF (#1 (look handler rest))) then NONE
          else SOME (value, rest)
        end
        handle ParseError => NONE

      fun bestEdit (errorIndex, points) =
        let
          fun gain () =
            (if isSome (parse (errorIndex + enough)) then enough else !furthest - errorIndex)
            handle FarEnough => enough
          fun try (stream as Point {next, ...}) ((action, edited, hasKeyword), best as (most, _)) =
            if most = enough then best
            else
              let
                val original = !next
                val gained = (next := SOME edited; gain () before next := original)
                val least = if hasKeyword then leastKeywordGain else leastGain
              in
                if gained > most andalso gained >= least then (gained, SOME (stream, action, edited))
                else best
              end
          fun tryAt (stream, best) = foldl (try stream) best (edits (stream, read stream))
        in
          #2 (foldl tryAt (0, NONE) points)
        end

      fun run repairs =
        case parse (valOf Int.maxInt) of
          SOME (value, Point {source = rest, ...}) => (SOME value, rest, rev repairs)
        | NONE =>
            let
              val errorIndex = Int.max (!furthest, 0)
              val points = window (start, errorIndex, [])
              val culprit = hd points
            in
              case bestEdit (errorIndex, points) of
                SOME (stream as Point {next, ...}, action, edited) =>
                  let val repair = (getPos stream, action)
                  in next := SOME edited; run (repair :: repairs) end
              | NONE =>
                  let val failure = (getPos culprit, FailureAt (#1 (read culprit)))
                  in put initial; (NONE, source, rev (failure :: repairs)) end
            end
    in
      run []
    end
end
