structure BinIO_ :>
  sig
    include BIN_IO
    val inputFrom : Host_.source -> instream
    val outputTo : string * Host_.iodesc -> outstream
    val inputDescriptor : instream -> Host_.iodesc option
    val outputDescriptor : outstream -> Host_.iodesc option
    val readerOf : Host_.source -> BinPrimIO.reader
    val writerOf : Host_.sink -> BinPrimIO.writer
  end =
  FileIO_ (val structureName = "BinIO"
           structure Elements =
           struct
             structure PrimIO = BinPrimIO
             structure Vector = Word8Vector
             structure VectorSlice = Word8VectorSlice
             fun endsLine _ = false
             val shift = SOME Host_.shiftPosition
           end
           structure Array = Word8Array
           structure ArraySlice = Word8ArraySlice)

structure BinIO : BIN_IO = BinIO_
