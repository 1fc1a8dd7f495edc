structure TextIO_ :>
  sig
    include TEXT_IO
    val inputBuffered : instream -> string
    val inputFrom : Host_.source -> instream
    val outputTo : string * Host_.iodesc -> outstream
    val inputDescriptor : instream -> Host_.iodesc option
    val outputDescriptor : outstream -> Host_.iodesc option
    val readerOf : Host_.source -> TextPrimIO.reader
    val writerOf : Host_.sink -> TextPrimIO.writer
  end =
struct
  fun findNewline (text, start) = _primitive "unsafe_string_find" (text, start, size text, "\n")

  structure Files =
    FileIO_ (val structureName = "TextIO"
             structure Elements =
             struct
               structure PrimIO = TextPrimIO
               structure Vector = CharVector
               structure VectorSlice = CharVectorSlice
               fun endsLine text = findNewline (text, 0) >= 0
               val shift = SOME Host_.shiftPosition
             end
             structure Array = CharArray
             structure ArraySlice = CharArraySlice)
  open Files

  structure StreamIO =
  struct
    open StreamIO

    fun inputLine (chunk, index) =
      let
        fun loop (chunk, index, pieces) =
          case findNewline (itemsOf chunk, index) of
            ~1 =>
              let
                val pieces = addRest (chunk, index, pieces)
                val next = successor (chunk, "inputLine")
              in
                if lengthOf next > 0 then loop (next, 0, pieces)
                else if null pieces then NONE
                else SOME (join ("\n" :: pieces), (chunk, lengthOf chunk))
              end
          | last => SOME (join (part (chunk, index, last + 1 - index) :: pieces), (chunk, last + 1))
      in
        loop (chunk, index, [])
      end

    fun outputSubstr (stream, text) = output (stream, Substring.string text)
  end

  fun inputLineAcrossChunks cell =
    case StreamIO.inputLine (getInstream cell) of
      SOME (line, rest) => advance cell (SOME line, rest)
    | NONE => (ignore (input cell) (* Steps past the end of stream. *); NONE)

  fun inputLine (cell as {chunk, index} : cell) =
    let
      val text = Input.itemsOf (!chunk)
      val start = !index
      val stop = findNewline (text, start) + 1
    in
      if stop = 0 then inputLineAcrossChunks cell
      else (index := stop; SOME (_primitive "unsafe_substring" (text, start, stop - start)))
    end

  fun outputSubstr (cell, text) = StreamIO.outputSubstr (!cell, text)

  fun openString text = mkInstream (StreamIO.mkInstream (TextPrimIO.nullRd (), text))

  fun scanStream scan cell = Option.map (advance cell) (scan StreamIO.input1 (getInstream cell))

  val stdIn = inputFrom {name = "stdIn", descriptor = Host_.unowned 0, start = NONE}
  val stdOut = ref (StreamIO.File FileOutput_.standardOutput)
  val stdErr = ref (StreamIO.File FileOutput_.standardError)

  fun print text =
    case !stdOut of
      StreamIO.File file => (FileOutput_.output (file, text); FileOutput_.flush (file, "flushOut"))
    | StreamIO.Custom {output, flush, ...} => (output text; flush ())
end

structure TextIO : TEXT_IO = TextIO_

val print = TextIO.print
