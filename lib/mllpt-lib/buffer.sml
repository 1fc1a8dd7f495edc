(* A functional stream of characters over an input function, which is called once for each chunk. *)
structure ULexBuffer :>
sig
  type stream
  exception Incomplete  (* The input is not UTF-8. *)
  val mkStream : AntlrStreamPos.pos * (unit -> string) -> stream
  val getc : stream -> (char * stream) option
  val getu : stream -> (word * stream) option
  val getpos : stream -> AntlrStreamPos.pos
  val subtract : stream * stream -> substring  (* The text from the second to the first. *)
  val eof : stream -> bool
  val lastWasNL : stream -> bool
end =
struct
  datatype chunk = Chunk of {text : string, position : int, startsLine : bool, next : next ref}
  and next = Unread of unit -> string | Read of chunk | Ended
  type stream = chunk * int
  exception Incomplete

  fun mkStream (position, input) =
    (Chunk {text = "", position = position, startsLine = true, next = ref (Unread input)}, 0)

  fun getpos (Chunk {position, ...}, index) = position + index

  fun lastWasNL (Chunk {text, startsLine, ...}, index) =
    if index = 0 then startsLine else String.sub (text, index - 1) = #"\n"

  (* A chunk that follows another is never empty. *)
  fun following (chunk as Chunk {text, position, next, ...}) =
    case !next of
      Read found => SOME found
    | Ended => NONE
    | unread as Unread input =>
        ( next :=
            (case input () of
               "" => Ended
             | more => Read (Chunk {text = more, position = position + size text,
                                    startsLine = lastWasNL (chunk, size text), next = ref unread}))
        ; following chunk )

  fun getc (chunk as Chunk {text, ...}, index) =
    if index < size text then SOME (String.sub (text, index), (chunk, index + 1))
    else
      case following chunk of
        SOME (found as Chunk {text, ...}) => SOME (String.sub (text, 0), (found, 1))
      | NONE => NONE

  fun eof stream = not (isSome (getc stream))

  fun getu stream =
    let
      fun continue (0, code, rest) = (Word.fromInt code, rest)
        | continue (count, code, stream) =
            case getc stream of
              SOME (char, rest) =>
                if ord char div 64 = 2 then continue (count - 1, code * 64 + ord char mod 64, rest)
                else raise Incomplete
            | NONE => raise Incomplete
      fun decode (char, rest) =
        case ord char of
          byte => if byte < 0x80 then continue (0, byte, rest)
                  else if byte < 0xC0 orelse byte >= 0xF8 then raise Incomplete
                  else if byte < 0xE0 then continue (1, byte - 0xC0, rest)
                  else if byte < 0xF0 then continue (2, byte - 0xE0, rest)
                  else continue (3, byte - 0xF0, rest)
    in
      Option.map decode (getc stream)
    end

  fun subtract (stop, (chunk, index)) =
    let
      fun gather (chunk as Chunk {text, position, ...}, index, earlier) =
        let val last = getpos stop - position
        in
          if last <= size text then Substring.substring (text, index, last - index) :: earlier
          else gather (valOf (following chunk), 0, Substring.extract (text, index, NONE) :: earlier)
        end
    in
      case gather (chunk, index, []) of
        [only] => only
      | pieces => Substring.full (Substring.concat (rev pieces))
    end
end
