signature PACK_REAL =
sig
  type real

  val bytesPerElem : int
  val isBigEndian : bool
  val toBytes : real -> Word8Vector.vector
  val fromBytes : Word8Vector.vector -> real
  val subVec : Word8Vector.vector * int -> real
  val subArr : Word8Array.array * int -> real
  val update : Word8Array.array * int * real -> unit
end

functor PackReal_ (structure Pack : PACK_WORD
                   type real
                   val toBits : real -> word64
                   val fromBits : word64 -> real) : PACK_REAL =
struct
  type real = real

  val bytesPerElem = Pack.bytesPerElem
  val isBigEndian = Pack.isBigEndian

  fun subVec place = fromBits (Pack.subVec place)
  fun subArr place = fromBits (Pack.subArr place)
  fun update (array, i, r) = Pack.update (array, i, toBits r)
  fun fromBytes vector = subVec (vector, 0)

  fun toBytes r =
    let val array = Word8Array.array (bytesPerElem, 0w0)
    in update (array, 0, r); Word8Array.vector array end
end

functor PackDouble_ (Pack : PACK_WORD) =
  PackReal_ (structure Pack = Pack type real = real open RealBinary_)

functor PackSingle_ (Pack : PACK_WORD) =
  PackReal_ (structure Pack = Pack
             type real = real32
             fun toBits x = Word.toLarge (RealSingle_.toBits x)
             fun fromBits bits = RealSingle_.fromBits (Word.fromLarge bits))

structure PackReal32Big = PackSingle_ (PackWord32Big)
structure PackReal32Little = PackSingle_ (PackWord32Little)
structure PackRealBig = PackDouble_ (PackWord64Big)
structure PackRealLittle = PackDouble_ (PackWord64Little)
structure PackReal64Big = PackRealBig
structure PackReal64Little = PackRealLittle
