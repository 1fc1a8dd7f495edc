(* The 64-bit FNV-1a hash. *)
structure FNVHash :
sig
  val offsetBasis : Word64.word
  val hashByte : Word8.word * Word64.word -> Word64.word
  val hashChar : char * Word64.word -> Word64.word
  val hashString : string -> word
  val hashSubstring : substring -> word
end =
struct
  val offsetBasis : Word64.word = 0wxCBF29CE484222325

  fun hashChar (c, hash) = Word64.xorb (hash, Word64.fromInt (ord c)) * 0wx100000001B3
  fun hashByte (byte, hash) = hashChar (Byte.byteToChar byte, hash)

  (* The low 63 bits of the hash do not depend on its top bit, so a `word` will do. *)
  val start = 0wx4BF29CE484222325
  fun step (c, hash) = Word.xorb (hash, Word.fromInt (ord c)) * 0wx100000001B3
  fun hashString text = CharVector.foldl step start text
  fun hashSubstring text = Substring.foldl step start text
end

structure HashString =
struct
  val hashString = FNVHash.hashString
  val hashSubstring = FNVHash.hashSubstring
end

structure PrimeSizes =
struct
  (* A prime above the given size. The larger ones lie midway between powers of two. *)
  fun pick size =
    let
      fun isPrime (n, d) = d * d > n orelse n mod d <> 0 andalso isPrime (n, d + 1)
      fun primeFrom n = if isPrime (n, 2) then n else primeFrom (n + 1)
      fun loop least =
        if real size > 2.0 * least then loop (2.0 * least)
        else
          let val prime = primeFrom (ceil least)
          in if prime > size then prime else loop (2.0 * least)
          end
    in
      getOpt (List.find (fn prime => prime > size) [11, 13, 17], loop (16.0 * Math.sqrt 2.0))
    end
end
