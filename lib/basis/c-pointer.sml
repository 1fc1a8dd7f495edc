(* MLton.Pointer, with C's types for offsets and for what it points to. *)
structure C_Pointer =
struct
  local
    structure P = MLton.Pointer
    fun bytes offset = Word.fromLargeInt (Int64.toLarge offset)
    fun getter get (p, index) = get (p, Int64.toInt index)
    fun setter set (p, index, x) = set (p, Int64.toInt index, x)
  in
    type t = P.t

    val null = P.null
    val compare = P.compare
    val sizeofPointer : C_Size.t = 0w8
    fun isNull p = p = null
    fun add (p, offset) = P.add (p, bytes offset)
    fun sub (p, offset) = P.sub (p, bytes offset)
    fun diff (p, q) = Int64.fromLarge (Word.toLargeIntX (P.diff (p, q)))
    fun fromWord address = P.add (null, Word.fromLarge address)
    fun toWord p = Word.toLargeX (P.diff (p, null))

    val (getInt8, setInt8) = (getter P.getInt8, setter P.setInt8)
    val (getInt16, setInt16) = (getter P.getInt16, setter P.setInt16)
    val (getInt32, setInt32) = (getter P.getInt32, setter P.setInt32)
    val (getInt64, setInt64) = (getter P.getInt64, setter P.setInt64)
    val (getWord8, setWord8) = (getter P.getWord8, setter P.setWord8)
    val (getWord16, setWord16) = (getter P.getWord16, setter P.setWord16)
    val (getWord32, setWord32) = (getter P.getWord32, setter P.setWord32)
    val (getWord64, setWord64) = (getter P.getWord64, setter P.setWord64)
    val getReal32 = Unsafe.Real32.castFromWord o getWord32
    fun setReal32 (p, index, x) = setWord32 (p, index, Unsafe.Real32.castToWord x)
    val (getReal64, setReal64) = (getter P.getReal64, setter P.setReal64)
    val (getC_Pointer, setC_Pointer) = (getter P.getPointer, setter P.setPointer)

    val (getC_SChar, setC_SChar) = (getInt8, setInt8)
    val (getC_UChar, setC_UChar) = (getWord8, setWord8)
    val (getC_SShort, setC_SShort) = (getInt16, setInt16)
    val (getC_UShort, setC_UShort) = (getWord16, setWord16)
    val (getC_SInt, setC_SInt) = (getInt32, setInt32)
    val (getC_UInt, setC_UInt) = (getWord32, setWord32)
    val (getC_SLong, setC_SLong) = (getInt64, setInt64)
    val (getC_ULong, setC_ULong) = (getWord64, setWord64)
    val (getC_SLongLong, setC_SLongLong) = (getInt64, setInt64)
    val (getC_ULongLong, setC_ULongLong) = (getWord64, setWord64)
    val (getC_Float, setC_Float) = (getReal32, setReal32)
    val (getC_Double, setC_Double) = (getReal64, setReal64)
    val (getC_Size, setC_Size) = (getWord64, setWord64)
    val (getC_Ptrdiff, setC_Ptrdiff) = (getInt64, setInt64)
    val (getC_Intmax, setC_Intmax) = (getInt64, setInt64)
    val (getC_UIntmax, setC_UIntmax) = (getWord64, setWord64)
    val (getC_Intptr, setC_Intptr) = (getInt64, setInt64)
    val (getC_UIntptr, setC_UIntptr) = (getWord64, setWord64)
  end
end
