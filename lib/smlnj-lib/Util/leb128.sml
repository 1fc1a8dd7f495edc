signature LEB128 =
sig
  type ('ty, 'src) decoder = (Word8.word, 'src) StringCvt.reader -> 'src -> ('ty * 'src) option
  type ('ty, 'dst) encoder = ('dst * Word8.word -> 'dst) -> 'dst * 'ty -> 'dst
  val decodeInt : (int, 'src) decoder
  val encodeInt : (int, 'dst) encoder
  val sizeOfInt : int -> int
  val intToBytes : int -> Word8Vector.vector
  val decodeNativeInt : (NativeInt.int, 'src) decoder
  val encodeNativeInt : (NativeInt.int, 'dst) encoder
  val sizeOfNativeInt : NativeInt.int -> int
  val nativeIntToBytes : NativeInt.int -> Word8Vector.vector
  val decodeInt64 : (Int64.int, 'src) decoder
  val encodeInt64 : (Int64.int, 'dst) encoder
  val sizeOfInt64 : Int64.int -> int
  val int64ToBytes : Int64.int -> Word8Vector.vector
  val decodeIntInf : (IntInf.int, 'src) decoder
  val encodeIntInf : (IntInf.int, 'dst) encoder
  val sizeOfIntInf : IntInf.int -> int
  val intInfToBytes : IntInf.int -> Word8Vector.vector
  val decodeWord : (word, 'src) decoder
  val encodeWord : (word, 'dst) encoder
  val sizeOfWord : word -> int
  val wordToBytes : word -> Word8Vector.vector
  val decodeNativeWord : (NativeWord.word, 'src) decoder
  val encodeNativeWord : (NativeWord.word, 'dst) encoder
  val sizeOfNativeWord : NativeWord.word -> int
  val nativeWordToBytes : NativeWord.word -> Word8Vector.vector
  val decodeWord64 : (Word64.word, 'src) decoder
  val encodeWord64 : (Word64.word, 'dst) encoder
  val sizeOfWord64 : Word64.word -> int
  val word64ToBytes : Word64.word -> Word8Vector.vector
  val decodeUIntInf : (IntInf.int, 'src) decoder
  val encodeUIntInf : (IntInf.int, 'dst) encoder
  val sizeOfUIntInf : IntInf.int -> int
  val uIntInfToBytes : IntInf.int -> Word8Vector.vector
end

(* Numbers in base 128, least significant digit first. A byte's top bit says that more follow. *)
structure LEB128 : LEB128 =
struct
  type ('ty, 'src) decoder = (Word8.word, 'src) StringCvt.reader -> 'src -> ('ty * 'src) option
  type ('ty, 'dst) encoder = ('dst * Word8.word -> 'dst) -> 'dst * 'ty -> 'dst

  datatype sign = Signed | Unsigned

  fun decode (sign, fromLarge) getByte source =
    let
      fun loop (source, sum : IntInf.int, weight) =
        case getByte source of
          NONE => NONE
        | SOME (byte, rest) =>
            let
              val sum = sum + weight * Word8.toLargeInt (byte mod 0w128)
              val isNegative = sign = Signed andalso byte >= 0w64
            in
              if byte >= 0w128 then loop (rest, sum, 128 * weight)
              else SOME (fromLarge (if isNegative then sum - 128 * weight else sum), rest)
            end
    in
      loop (source, 0, 1)
    end

  fun encode (sign, toLarge) putByte (target, number) =
    let
      fun isLast (n : IntInf.int) = if sign = Signed then ~64 <= n andalso n < 64 else n < 128
      fun loop (target, n) =
        if isLast n then putByte (target, Word8.fromLargeInt (n mod 128))
        else loop (putByte (target, Word8.fromLargeInt (n mod 128) + 0w128), n div 128)
      val n = toLarge number
    in
      if sign = Unsigned andalso n < 0 then raise Domain else loop (target, n)
    end

  fun sizeWith encoder number = encoder (fn (count, _) => count + 1) (0, number)

  fun bytesWith encoder number =
    Word8Vector.fromList (rev (encoder (fn (bytes, byte) => byte :: bytes) ([], number)))

  fun same n = n
  fun within (bits, n) = if n < IntInf.pow (2, bits) then n else raise Overflow
  fun toWord n = Word.fromLargeInt (within (Word.wordSize, n))
  fun toWord64 n = Word64.fromLargeInt (within (64, n))

  fun decodeInt get = decode (Signed, Int.fromLarge) get
  fun encodeInt put = encode (Signed, Int.toLarge) put
  fun sizeOfInt n = sizeWith encodeInt n
  fun intToBytes n = bytesWith encodeInt n

  fun decodeNativeInt get = decode (Signed, Int64.fromLarge) get
  fun encodeNativeInt put = encode (Signed, Int64.toLarge) put
  fun sizeOfNativeInt n = sizeWith encodeNativeInt n
  fun nativeIntToBytes n = bytesWith encodeNativeInt n

  fun decodeInt64 get = decode (Signed, Int64.fromLarge) get
  fun encodeInt64 put = encode (Signed, Int64.toLarge) put
  fun sizeOfInt64 n = sizeWith encodeInt64 n
  fun int64ToBytes n = bytesWith encodeInt64 n

  fun decodeIntInf get = decode (Signed, same) get
  fun encodeIntInf put = encode (Signed, same) put
  fun sizeOfIntInf n = sizeWith encodeIntInf n
  fun intInfToBytes n = bytesWith encodeIntInf n

  fun decodeWord get = decode (Unsigned, toWord) get
  fun encodeWord put = encode (Unsigned, Word.toLargeInt) put
  fun sizeOfWord n = sizeWith encodeWord n
  fun wordToBytes n = bytesWith encodeWord n

  fun decodeNativeWord get = decode (Unsigned, toWord64) get
  fun encodeNativeWord put = encode (Unsigned, Word64.toLargeInt) put
  fun sizeOfNativeWord n = sizeWith encodeNativeWord n
  fun nativeWordToBytes n = bytesWith encodeNativeWord n

  fun decodeWord64 get = decode (Unsigned, toWord64) get
  fun encodeWord64 put = encode (Unsigned, Word64.toLargeInt) put
  fun sizeOfWord64 n = sizeWith encodeWord64 n
  fun word64ToBytes n = bytesWith encodeWord64 n

  fun decodeUIntInf get = decode (Unsigned, same) get
  fun encodeUIntInf put = encode (Unsigned, same) put
  fun sizeOfUIntInf n = sizeWith encodeUIntInf n
  fun uIntInfToBytes n = bytesWith encodeUIntInf n
end
