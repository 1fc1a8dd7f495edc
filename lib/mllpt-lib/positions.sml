(* Positions in a stream of characters, and source maps, which turn them into lines and columns. *)
structure AntlrStreamPos :>
sig
  structure FilePos : INTEGER where type int = Int.int
  type pos = int
  type span = pos * pos
  type sourceloc = {fileName : string option, lineNo : int, colNo : int}
  type sourcemap
  exception PosMustIncrease

  val forward : pos * int -> pos
  val mkSourcemap : unit -> sourcemap
  val mkSourcemap' : string -> sourcemap
  val same : sourcemap * sourcemap -> bool
  val markNewLine : sourcemap -> pos -> unit
  val resynch : sourcemap -> pos * sourceloc -> unit
  val sourceLoc : sourcemap -> pos -> sourceloc
  val fileName : sourcemap -> pos -> string option
  val lineNo : sourcemap -> pos -> int
  val colNo : sourcemap -> pos -> int
  val toString : sourcemap -> pos -> string
  val spanToString : sourcemap -> span -> string
end =
struct
  structure FilePos = Int
  type pos = int
  type span = pos * pos
  type sourceloc = {fileName : string option, lineNo : int, colNo : int}
  exception PosMustIncrease

  (* The first `count` marks are in use, in order. Each gives the location of one position. *)
  type sourcemap = {marks : (pos * sourceloc) array ref, count : int ref}

  val forward = Int.+

  fun new fileName : sourcemap =
    {marks = ref (Array.array (16, (~1, {fileName = fileName, lineNo = 1, colNo = 0}))),
     count = ref 1}
  fun mkSourcemap () = new NONE
  fun mkSourcemap' name = new (SOME name)
  fun same (one : sourcemap, other : sourcemap) = #count one = #count other

  fun lastMark ({marks, count} : sourcemap) = Array.sub (!marks, !count - 1)

  fun add ({marks, count} : sourcemap) mark =
    ( if !count < Array.length (!marks) then ()
      else
        let val larger = Array.array (2 * !count, mark)
        in Array.copy {src = !marks, dst = larger, di = 0}; marks := larger end
    ; Array.update (!marks, !count, mark)
    ; count := !count + 1 )

  (* A newline is column 0 of the line that it starts. *)
  fun markNewLine map position =
    let val (last, {fileName, lineNo, ...}) = lastMark map
    in
      if position <= last then ()
      else add map (position, {fileName = fileName, lineNo = lineNo + 1, colNo = 0})
    end

  (* A scanner may have looked past the position. It marks those lines again when it gets there. *)
  fun resynch (map as {count, ...} : sourcemap) (mark as (position, _)) =
    if !count > 1 andalso #1 (lastMark map) > position then (count := !count - 1; resynch map mark)
    else add map mark

  fun sourceLoc ({marks, count} : sourcemap) position =
    let
      fun search (low, high) =
        if high - low <= 1 then Array.sub (!marks, low)
        else
          let val middle = (low + high) div 2
          in
            if #1 (Array.sub (!marks, middle)) <= position then search (middle, high)
            else search (low, middle)
          end
      val (marked, {fileName, lineNo, colNo}) = search (0, !count)
    in
      {fileName = fileName, lineNo = lineNo, colNo = colNo + position - marked}
    end

  fun fileName map position = #fileName (sourceLoc map position)
  fun lineNo map position = #lineNo (sourceLoc map position)
  fun colNo map position = #colNo (sourceLoc map position)

  fun place ({lineNo, colNo, ...} : sourceloc) = Int.toString lineNo ^ "." ^ Int.toString colNo
  fun fullPlace (location : sourceloc) =
    case #fileName location of
      SOME name => name ^ ":" ^ place location
    | NONE => place location

  fun toString map position = "[" ^ fullPlace (sourceLoc map position) ^ "]"

  fun spanToString map (first, last) =
    let val (from, to) = (sourceLoc map first, sourceLoc map last)
    in if from = to then toString map first else "[" ^ fullPlace from ^ "-" ^ place to ^ "]" end
end
