(* Readers and writers of file descriptors, for elements that are bytes. *)

functor Descriptors_
  (structure Elements : STREAM_ELEMENTS_ where type PrimIO.pos = Position.int
   val arrayLength : Elements.PrimIO.array_slice -> int
   val arrayContents : Elements.PrimIO.array_slice -> Elements.PrimIO.vector
   val fillArray : Elements.PrimIO.array_slice * Elements.PrimIO.vector -> unit) =
struct
  open Elements

  val toString : PrimIO.vector -> string = _primitive "cast"
  val fromString : string -> PrimIO.vector = _primitive "cast"

  val chunkSize = 65536
  val promptWriteSize = 512  (* What any pipe that polls as writable will take at once. *)
  val lastStandard = 2

  fun tell number = Host_.seek (number, 0, 1)
  fun moveTo (number, position) = Host_.seek (number, Position.toInt position, 0)
  fun endOf number = Position.fromInt (#size (Host_.descriptorStatus number))

  fun close (descriptor, closed) =
    if !closed then ()
    else
      (closed := true;
       Host_.using descriptor (fn number =>
         if number > lastStandard then Host_.close number else ()))

  (* The operation, made to fail once the descriptor is closed, and to keep it open until then. *)
  fun guarded (name, descriptor, closed) function operation =
    Closing_.unless (closed, name, function)
      (fn argument => Host_.using descriptor (fn _ => operation argument))

  fun reader ({name, descriptor as Host_.Descriptor (number, _), start} : Host_.source) =
    let
      val closed = ref false
      val seekable = isSome start
      fun live function operation = guarded (name, descriptor, closed) function operation
      fun positional function operation = if seekable then SOME (live function operation) else NONE
      val position = ref (getOpt (start, 0))
      fun getPos () = Position.fromInt (!position)

      fun isReady microseconds = Host_.isReady (number, Host_.readable, microseconds)
      fun ifReady read argument = if isReady 0 then SOME (read argument) else NONE
      fun readVec count =
        let val text = Host_.read (number, count)
        in position := !position + size text; fromString text
        end
      fun readArr slice =
        let val items = readVec (arrayLength slice)
        in fillArray (slice, items); Vector.length items
        end
      fun avail () =
        let val {kind, size, ...} = Host_.descriptorStatus number
        in if kind = Host_.Kind.file then SOME (Int.max (0, size - tell number)) else NONE
        end
    in
      PrimIO.RD
        {name = name, chunkSize = chunkSize,
         readVec = SOME (live "readVec" readVec),
         readArr = SOME (live "readArr" readArr),
         readVecNB = SOME (live "readVecNB" (ifReady readVec)),
         readArrNB = SOME (live "readArrNB" (ifReady readArr)),
         block = SOME (live "block" (fn () => ignore (isReady Host_.forever))),
         canInput = SOME (live "canInput" (fn () => isReady 0)),
         avail = live "avail" avail,
         getPos = if seekable then SOME getPos else NONE,
         setPos = positional "setPos" (fn target => position := moveTo (number, target)),
         endPos = positional "endPos" (fn () => endOf number),
         verifyPos = positional "verifyPos" (fn () => (position := tell number; getPos ())),
         close = fn () => close (descriptor, closed),
         ioDesc = SOME descriptor}
    end

  fun writer ({name, descriptor as Host_.Descriptor (number, _), closed, chunkSize} : Host_.sink) =
    let
      val seekable = Host_.isRegular descriptor
      fun live function operation = SOME (guarded (name, descriptor, closed) function operation)
      fun positional function operation = if seekable then live function operation else NONE

      fun isReady microseconds = Host_.isReady (number, Host_.writable, microseconds)
      fun writeVec slice =
        let
          fun piece (start, count) =
            toString (VectorSlice.vector (VectorSlice.subslice (slice, start, SOME count)))
        in
          Host_.whenReady (number, Host_.writable)
            (fn () => Host_.write (number, VectorSlice.length slice, piece))
        end
      fun writeVecNB slice =
        if seekable then SOME (writeVec slice)
        else if isReady 0 then
          let val count = Int.min (VectorSlice.length slice, promptWriteSize)
          in SOME (writeVec (VectorSlice.subslice (slice, 0, SOME count)))
          end
        else NONE
      fun getPos () = Position.fromInt (tell number)
      val contents = VectorSlice.full o arrayContents
    in
      PrimIO.WR
        {name = name, chunkSize = chunkSize,
         writeVec = live "writeVec" writeVec,
         writeArr = live "writeArr" (writeVec o contents),
         writeVecNB = live "writeVecNB" writeVecNB,
         writeArrNB = live "writeArrNB" (writeVecNB o contents),
         block = live "block" (fn () => ignore (isReady Host_.forever)),
         canOutput = live "canOutput" (fn () => isReady 0),
         getPos = positional "getPos" getPos,
         setPos = positional "setPos" (fn target => ignore (moveTo (number, target))),
         endPos = positional "endPos" (fn () => endOf number),
         verifyPos = positional "verifyPos" getPos,
         close = fn () => close (descriptor, closed),
         ioDesc = SOME descriptor}
    end
end
