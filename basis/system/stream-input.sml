(* Functional input streams. A stream is a place in a chain of the chunks read so far; the chain
   links forward only, so what no stream can reach any more is garbage. *)

functor StreamInput_ (Elements : STREAM_ELEMENTS_) =
struct
  open Elements

  datatype state = Active | Truncated | Closed
  type source = {reader : PrimIO.reader, state : state ref}

  datatype chunk =
    Chunk of {items : PrimIO.vector, start : PrimIO.pos option, next : link ref, source : source}
  and link =
      Unread
    | More of chunk  (* Never empty. *)
    | EndThen of chunk  (* An end of stream, and an empty chunk to go on from. *)

  type instream = chunk * int

  fun empty () = Vector.fromList []
  fun itemsOf (Chunk {items, ...}) = items
  fun lengthOf chunk = Vector.length (itemsOf chunk)
  fun part (chunk, index, count) =
    if count = lengthOf chunk then itemsOf chunk
    else VectorSlice.vector (VectorSlice.slice (itemsOf chunk, index, SOME count))
  fun rest (chunk, index) = part (chunk, index, lengthOf chunk - index)

  fun addRest (chunk, index, pieces) =
    if index < lengthOf chunk then rest (chunk, index) :: pieces else pieces

  fun join [only] = only
    | join reversed = Vector.concat (rev reversed)

  fun newChunk (items, start, source) =
    Chunk {items = items, start = start, next = ref Unread, source = source}

  (* A stream that has read nothing, and asks nothing of the reader yet. *)
  fun fromReader reader = (newChunk (empty (), NONE, {reader = reader, state = ref Active}), 0)

  fun mkInstream (reader as PrimIO.RD {getPos, ...}, items) =
    let
      val start =
        case (getPos, shift) of
          (SOME getPos, SOME shift) => (SOME (shift (getPos (), ~ (Vector.length items)))
                                        handle _ => NONE)
        | _ => NONE
    in
      (newChunk (items, start, {reader = reader, state = ref Active}), 0)
    end

  (* What comes after a chunk: still Unread if `read` would have to wait, and so gives NONE. *)
  fun extend (chunk as Chunk {next, source as {reader = PrimIO.RD r, state}, ...}, function, read) =
    case (!next, !state) of
      (Unread, Active) =>
        let
          fun attempt () = (Option.map (fn getPos => getPos ()) (#getPos r), read (PrimIO.RD r))
        in
          case IOError_.guard (#name r, function) attempt () of
            (start, SOME items) =>
              next := (if Vector.length items = 0 then EndThen else More)
                        (newChunk (items, start, source))
          | (_, NONE) => ();
          !next
        end
    | (Unread, _) =>
        EndThen (if lengthOf chunk = 0 then chunk else newChunk (empty (), NONE, source))
    | (known, _) => known

  fun readWaiting (PrimIO.RD {readVec = SOME read, chunkSize, ...}) = SOME (read chunkSize)
    | readWaiting _ = raise IO.BlockingNotSupported

  (* All that is wanted in one chunk, if the reader has it, so that it need not be copied again. *)
  fun readMany wanted (reader as PrimIO.RD {readVec = SOME read, chunkSize, avail, ...}) =
        if wanted <= chunkSize then readWaiting reader
        else
          let val ready = Int.min (getOpt (avail (), 0), Vector.maxLen) handle _ => 0
          in SOME (read (Int.max (chunkSize, Int.min (wanted, ready))))
          end
    | readMany _ reader = readWaiting reader

  fun readPromptly (PrimIO.RD {readVecNB = SOME read, chunkSize, ...}) = read chunkSize
    | readPromptly _ = raise IO.NonblockingNotSupported

  fun othersRanFirst (Chunk {next, source = {reader = PrimIO.RD {ioDesc, ...}, state}, ...}) =
    case (!next, !state) of (Unread, Active) => Host_.othersRanBeforeReading ioDesc | _ => false

  (* The chunk after this one, which is empty just if an end of stream comes between them. *)
  fun successorBy read (chunk, function) =
    case if othersRanFirst chunk then Unread else extend (chunk, function, read) of
      More next => next
    | EndThen next => next
    | Unread => successorBy read (chunk, function)

  fun successor (chunk, function) = successorBy readWaiting (chunk, function)

  fun input (chunk, index) =
    if index < lengthOf chunk then (rest (chunk, index), (chunk, lengthOf chunk))
    else
      let val next = successor (chunk, "input")
      in (itemsOf next, (next, lengthOf next))
      end

  fun firstAfter chunk =
    let val next = successor (chunk, "input1")
    in if lengthOf next = 0 then NONE else SOME (Vector.sub (itemsOf next, 0), (next, 1))
    end

  fun input1 (chunk, index) =
    if index < lengthOf chunk then SOME (Vector.sub (itemsOf chunk, index), (chunk, index + 1))
    else firstAfter chunk

  fun endOfStream (chunk, index) =
    index >= lengthOf chunk andalso lengthOf (successor (chunk, "endOfStream")) = 0

  (* Takes `wanted` elements, or all up to and past an end of stream. *)
  fun gather (function, (chunk, index), wanted) =
    let
      fun loop (chunk, index, wanted, pieces) =
        if wanted <= lengthOf chunk - index then
          (join (part (chunk, index, wanted) :: pieces), (chunk, index + wanted))
        else
          let
            val pieces = addRest (chunk, index, pieces)
            val wanted = wanted - (lengthOf chunk - index)
            val next = successorBy (readMany wanted) (chunk, function)
          in
            if lengthOf next = 0 then (join pieces, (next, 0)) else loop (next, 0, wanted, pieces)
          end
    in
      loop (chunk, index, wanted, [])
    end

  fun inputN (stream, count) = if count < 0 then raise Size else gather ("inputN", stream, count)
  fun inputAll stream = gather ("inputAll", stream, Vector.maxLen + 1)

  (* What has been taken from the reader but not yet from the stream. It never reads. *)
  fun inputBuffered (chunk, index) =
    let
      fun loop (chunk as Chunk {next, ...}, index, pieces) =
        case !next of
          More following => loop (following, 0, addRest (chunk, index, pieces))
        | _ => (join (addRest (chunk, index, pieces)), (chunk, lengthOf chunk))
    in
      loop (chunk, index, [])
    end

  fun canInput ((chunk, index), wanted) =
    let
      fun count (chunk as Chunk {source = {reader = PrimIO.RD r, ...}, ...}, found) =
        if found >= wanted andalso found > 0 then SOME wanted
        else if found > 0 andalso not (isSome (#readVecNB r)) then SOME found
        else
          case extend (chunk, "canInput", readPromptly) of
            More next => count (next, found + lengthOf next)
          | EndThen _ => SOME found
          | Unread => if found > 0 then SOME found else NONE
    in
      if wanted < 0 then raise Size else count (chunk, lengthOf chunk - index)
    end

  fun closeIn (Chunk {source = {reader = PrimIO.RD {name, close, ...}, state}, ...}, _ : int) =
    case !state of
      Closed => ()
    | _ => (state := Closed; IOError_.guard (name, "closeIn") close ())

  fun activeReader (Chunk {source = {reader = PrimIO.RD r, state}, ...}, function) =
    case !state of
      Active => r
    | _ => IOError_.fail (#name r, function, IO.ClosedStream)

  fun getReader (stream as (chunk as Chunk {source = {state, ...}, ...}, _)) =
    let val r = activeReader (chunk, "getReader")
    in state := Truncated; (PrimIO.RD r, #1 (inputAll stream))
    end

  fun filePosIn (chunk as Chunk {start, next, ...}, index) =
    let
      val r = activeReader (chunk, "filePosIn")
      fun supported (SOME operation) = operation
        | supported NONE = raise IO.RandomAccessNotSupported
      fun reread start =
        let
          val (getPos, setPos) = (supported (#getPos r), supported (#setPos r))
          val current = getPos ()
        in
          setPos start; ignore (supported (#readVec r) index); getPos () before setPos current
        end
      fun locate () =
        if index < lengthOf chunk then
          case shift of
            SOME shift => shift (supported start, index)
          | NONE => reread (supported start)
        else
          case !next of
            More (Chunk {start, ...}) => supported start
          | EndThen (Chunk {start, ...}) => supported start
          | Unread => supported (#getPos r) ()
    in
      IOError_.guard (#name r, "filePosIn") locate ()
    end
end
