signature BASE64 =
sig
  val isBase64 : char -> bool
  val encode : Word8Vector.vector -> string
  val encodeSlice : Word8VectorSlice.slice -> string
  exception Incomplete
  exception Invalid of int * char
  val decode : string -> Word8Vector.vector
  val decodeSlice : substring -> Word8Vector.vector
  val decodeStrict : string -> Word8Vector.vector
  val decodeSliceStrict : substring -> Word8Vector.vector
end

(* RFC 4648. *)
structure Base64 : BASE64 =
struct
  exception Incomplete
  exception Invalid of int * char

  val alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

  fun digit c =
    if Char.isUpper c then SOME (ord c - ord #"A")
    else if Char.isLower c then SOME (ord c - ord #"a" + 26)
    else if Char.isDigit c then SOME (ord c - ord #"0" + 52)
    else case c of #"+" => SOME 62 | #"/" => SOME 63 | _ => NONE

  fun isBase64 c = isSome (digit c)

  fun encodeSlice bytes =
    let
      val count = Word8VectorSlice.length bytes
      fun byte i = if i < count then Word8.toInt (Word8VectorSlice.sub (bytes, i)) else 0
      fun character i =
        let
          val first = 6 * i div 8
          val pair = Word.fromInt (256 * byte first + byte (first + 1))
          val bits = Word.>> (pair, Word.fromInt (10 - 6 * i mod 8))
        in
          if first < count then String.sub (alphabet, Word.toInt bits mod 64) else #"="
        end
    in
      CharVector.tabulate (4 * ((count + 2) div 3), character)
    end

  fun encode bytes = encodeSlice (Word8VectorSlice.full bytes)

  fun decodeSkipping isSkipped text =
    let
      val bytes = Word8Array.array (3 * Substring.size text div 4, 0w0)
      (* `bits` holds the last few of the `digits` so far. Only `pads` may follow a pad. *)
      fun loop (i, digits, pads, bits) =
        if i = Substring.size text then
          if (digits + pads) mod 4 = 0 then 6 * digits div 8 else raise Incomplete
        else
          let val c = Substring.sub (text, i)
          in
            case (digit c, pads) of
              (SOME d, 0) =>
                let
                  val bits = bits mod 64 * 64 + d
                  val byte = Word.>> (Word.fromInt bits, Word.fromInt (6 * (digits + 1) mod 8))
                in
                  if digits mod 4 = 0 then ()
                  else Word8Array.update (bytes, 6 * digits div 8, Word8.fromInt (Word.toInt byte));
                  loop (i + 1, digits + 1, 0, bits)
                end
            | _ =>
                if isSkipped c then loop (i + 1, digits, pads, bits)
                else if c = #"=" andalso digits mod 4 >= 2 andalso digits mod 4 + pads < 4 then
                  loop (i + 1, digits, pads + 1, bits)
                else raise Invalid (i, c)
          end
    in
      Word8ArraySlice.vector (Word8ArraySlice.slice (bytes, 0, SOME (loop (0, 0, 0, 0))))
    end

  fun decodeSlice text = decodeSkipping Char.isSpace text
  fun decodeSliceStrict text = decodeSkipping (fn _ => false) text
  fun decode text = decodeSlice (Substring.full text)
  fun decodeStrict text = decodeSliceStrict (Substring.full text)
end
