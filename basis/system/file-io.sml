(* What TextIO and BinIO share: streams of bytes, with short paths for files. *)

functor FileIO_
  (val structureName : string
   structure Elements : STREAM_ELEMENTS_ where type PrimIO.pos = Position.int
   structure Array : MONO_ARRAY where type vector = Elements.PrimIO.vector
   structure ArraySlice : MONO_ARRAY_SLICE
     where type vector = Elements.PrimIO.vector
     where type array = Array.array
     where type slice = Elements.PrimIO.array_slice) =
struct
  open Elements
  structure Input = StreamInput_ (Elements)
  structure Buffered = StreamOutput_ (Elements)
  structure Descriptors =
    Descriptors_ (structure Elements = Elements
                  val arrayLength = ArraySlice.length
                  val arrayContents = ArraySlice.vector
                  fun fillArray (slice, items) =
                    let val (array, start, _) = ArraySlice.base slice
                    in Array.copyVec {src = items, dst = array, di = start}
                    end)

  structure StreamIO =
  struct
    open PrimIO Input

    (* A stream over the program's own writer carries its commonest operations, so that a program
       that makes none does not link them. *)
    datatype outstream =
        File of FileOutput_.file
      | Custom of {stream : Buffered.outstream, output : vector -> unit, output1 : elem -> unit,
                   flush : unit -> unit, close : unit -> unit}
    type out_pos = outstream * pos

    val toChar : elem -> char = _primitive "cast"

    fun mkOutstream (writer, mode) =
      let val stream = Buffered.mkOutstream (writer, mode)
      in
        Custom {stream = stream,
                output = fn items => Buffered.output (stream, items),
                output1 = fn item => Buffered.output1 (stream, item),
                flush = fn () => Buffered.flushOut stream,
                close = fn () => Buffered.closeOut stream}
      end

    fun output (File file, items) = FileOutput_.output (file, Descriptors.toString items)
      | output (Custom {output, ...}, items) = output items

    fun output1 (File file, item) = FileOutput_.output1 (file, toChar item)
      | output1 (Custom {output1, ...}, item) = output1 item

    fun flushOut (File file) = FileOutput_.flush (file, "flushOut")
      | flushOut (Custom {flush, ...}) = flush ()

    fun closeOut (File (file as {name, descriptor, active, closed})) =
          (FileOutput_.flush (file, "closeOut");
           active := ~1;
           IOError_.guard (name, "closeOut") Descriptors.close
             (Host_.Descriptor (descriptor, active), closed))
      | closeOut (Custom {close, ...}) = close ()

    fun getBufferMode (File file) = FileOutput_.getMode file
      | getBufferMode (Custom {stream, ...}) = Buffered.getBufferMode stream

    fun setBufferMode (File file, mode) = FileOutput_.setMode (file, mode)
      | setBufferMode (Custom {stream, ...}, mode) = Buffered.setBufferMode (stream, mode)

    fun writerOf ({name, descriptor, active, closed} : FileOutput_.file) =
      Descriptors.writer
        {name = name, descriptor = Host_.Descriptor (descriptor, active), closed = closed,
         chunkSize = Descriptors.chunkSize}

    fun getWriter (File (file as {name, active, closed, ...})) =
          let val mode = FileOutput_.getMode file
          in
            if !closed then IOError_.fail (name, "getWriter", IO.ClosedStream) else ();
            FileOutput_.flush (file, "getWriter");
            active := ~1;
            (writerOf file, mode)
          end
      | getWriter (Custom {stream, ...}) = Buffered.getWriter stream

    (* The same position in the same file, as a stream over a writer. *)
    fun positioned (File (file as {name, active, ...}), function) =
          if !active < 0 then IOError_.fail (name, function, IO.ClosedStream)
          else
            (FileOutput_.flush (file, function);
             Buffered.unregistered (writerOf file, IO.NO_BUF))
      | positioned (Custom {stream, ...}, _) = stream

    fun getPosOut stream =
      (stream, Buffered.filePosOut (Buffered.getPosOut (positioned (stream, "getPosOut"))))

    fun setPosOut (stream, position) =
      (ignore (Buffered.setPosOut (positioned (stream, "setPosOut"), position)); stream)

    fun filePosOut ((_, position) : out_pos) = position
  end

  (* The halves of a functional stream lie in separate refs, so that a step allocates nothing. *)
  type cell = {chunk : Input.chunk ref, index : int ref}

  structure Cells =
    Imperative_ (structure StreamIO = StreamIO
                 structure Vector = Vector
                 type instream = cell
                 fun mkInstream (chunk, index) = {chunk = ref chunk, index = ref index}
                 fun getInstream {chunk, index} = (!chunk, !index)
                 fun setInstream (cell : cell, (chunk, index)) =
                   (#chunk cell := chunk; #index cell := index))
  open Cells

  (* An element travels as its code, or ~1 for none, so that there is one place that makes an
     option and a caller's `case` can remove it. *)
  val codeOf : elem -> int = _primitive "cast"
  val ofCode : int -> elem = _primitive "cast"
  fun encode (SOME item) = codeOf item
    | encode NONE = ~1
  fun decode code = if code < 0 then NONE else SOME (ofCode code)

  fun input1 (cell as {chunk, index} : cell) =
    let
      val items = Input.itemsOf (!chunk)
      val place = !index
    in
      decode (if place < Vector.length items
              then (index := place + 1; codeOf (Vector.sub (items, place)))
              else encode (Cells.input1 cell))
    end

  fun lookahead (cell as {chunk, index} : cell) =
    let
      val items = Input.itemsOf (!chunk)
      val place = !index
    in
      decode (if place < Vector.length items then codeOf (Vector.sub (items, place))
              else encode (Cells.lookahead cell))
    end

  fun inputBuffered cell = advance cell (Input.inputBuffered (getInstream cell))

  fun inputDescriptor ({chunk = ref (Input.Chunk {source, ...}), ...} : cell) =
    let val PrimIO.RD {ioDesc, ...} = #reader source in ioDesc end

  fun outputDescriptor (ref (StreamIO.File {descriptor, active, ...})) =
        SOME (Host_.Descriptor (descriptor, active))
    | outputDescriptor (ref (StreamIO.Custom {stream, ...})) =
        let val PrimIO.WR {ioDesc, ...} = #writer stream in ioDesc end

  val readerOf = Descriptors.reader
  val writerOf = Descriptors.writer

  fun inputFrom file = mkInstream (Input.fromReader (readerOf file))

  fun outputTo (name, Host_.Descriptor (number, owner)) =
    (Exit_.registerFile (number, name);
     mkOutstream
       (StreamIO.File {name = name, descriptor = number, active = owner, closed = ref false}))

  fun openFile (function, path, mode) =
    Host_.own (IOError_.guard (path, structureName ^ function) Host_.openFile (path, mode))

  fun openIn path =
    let val descriptor = openFile (".openIn", path, Host_.Read)
    in
      inputFrom {name = path, descriptor = descriptor,
                 start = if Host_.isRegular descriptor then SOME 0 else NONE}
    end

  fun openOut path = outputTo (path, openFile (".openOut", path, Host_.Truncate))

  fun openAppend path =
    let val descriptor = openFile (".openAppend", path, Host_.Append)
    in
      ignore (Host_.using descriptor (fn number => _primitive "io_seek" (number, 0, 2)));
      outputTo (path, descriptor)
    end
end
