signature BIT_ARRAY =
sig
  include MONO_ARRAY where type elem = bool
  val fromString : string -> array option
  val bits : int * int list -> array
  val getBits : array -> int list
  val toString : array -> string
  val isZero : array -> bool
  val extend0 : array * int -> array
  val extend1 : array * int -> array
  val eqBits : array * array -> bool
  val equal : array * array -> bool
  val andb : array * array * int -> array
  val orb : array * array * int -> array
  val xorb : array * array * int -> array
  val notb : array -> array
  val << : array * word -> array
  val >> : array * word -> array
  val setBit : array * int -> unit
  val clrBit : array * int -> unit
  val union : array -> array -> unit
  val intersection : array -> array -> unit
  val complement : array -> unit
  val lshift : array * int -> array
  val rshift : array * int -> array
end

structure BitArray :> BIT_ARRAY =
struct
  (* The length, and eight bits to a byte. The spare bits of the last byte are zero. *)
  type array = int * Word8Array.array
  type vector = array
  type elem = bool

  val maxLen = Array.maxLen

  fun length (count, _) = count

  fun byteAt ((_, bytes), i) =
    if i < Word8Array.length bytes then Word8Array.sub (bytes, i) else 0w0

  fun mask i = Word8.<< (0w1, Word.andb (Word.fromInt i, 0w7))

  fun modifyBytes f (count, bytes) =
    Word8Array.modifyi
      (fn (i, byte) =>
         if i < count div 8 then f (i, byte) else Word8.andb (f (i, byte), mask count - 0w1))
      bytes

  fun fromBytes (count, f) =
    if count < 0 orelse count > maxLen then raise Size
    else
      let val bits = (count, Word8Array.array ((count + 7) div 8, 0w0))
      in modifyBytes (f o #1) bits; bits
      end

  fun array (count, bit) = fromBytes (count, fn _ => if bit then 0wxFF else 0w0)

  fun place ((count, _), i) =
    if i < 0 orelse i >= count then raise Subscript
    else Word.toIntX (Word.>> (Word.fromInt i, 0w3))

  fun sub (bits : array, i) = Word8.andb (Word8Array.sub (#2 bits, place (bits, i)), mask i) <> 0w0

  fun update (bits as (_, bytes), i, bit) =
    let
      val at = place (bits, i)
      val others = Word8.andb (Word8Array.sub (bytes, at), Word8.notb (mask i))
    in
      Word8Array.update (bytes, at, if bit then Word8.orb (others, mask i) else others)
    end

  fun setBit (bits, i) = update (bits, i, true)
  fun clrBit (bits, i) = update (bits, i, false)

  fun foldli f initial bits =
    let fun loop (i, x) = if i < length bits then loop (i + 1, f (i, sub (bits, i), x)) else x
    in loop (0, initial)
    end

  fun foldri f initial bits =
    let fun loop (i, x) = if i >= 0 then loop (i - 1, f (i, sub (bits, i), x)) else x
    in loop (length bits - 1, initial)
    end

  fun findi test bits =
    let
      fun from i =
        if i = length bits then NONE
        else if test (i, sub (bits, i)) then SOME (i, sub (bits, i))
        else from (i + 1)
    in
      from 0
    end

  fun foldl f initial bits = foldli (fn (_, bit, x) => f (bit, x)) initial bits
  fun foldr f initial bits = foldri (fn (_, bit, x) => f (bit, x)) initial bits
  fun appi f bits = foldli (fn (i, bit, ()) => f (i, bit)) () bits
  fun app f bits = appi (f o #2) bits
  fun modifyi f bits = appi (fn (i, bit) => update (bits, i, f (i, bit))) bits
  fun modify f bits = modifyi (f o #2) bits
  fun find test bits = Option.map #2 (findi (test o #2) bits)
  fun exists test bits = isSome (find test bits)
  fun all test bits = not (exists (not o test) bits)
  fun toList bits = foldr op :: [] bits
  fun collate compare (a, b) = List.collate compare (toList a, toList b)
  fun tabulate (count, f) = let val bits = array (count, false) in modifyi (f o #1) bits; bits end

  fun fromList items =
    let val items = Vector.fromList items
    in tabulate (Vector.length items, fn i => Vector.sub (items, i))
    end

  fun extend0 (bits, count) =
    if count < 0 then raise Size
    else fromBytes (Int.max (count, length bits), fn i => byteAt (bits, i))

  fun vector bits = extend0 (bits, 0)
  val toVector = vector
  val fromVector = vector

  fun copy {src, dst, di} =
    if di < 0 orelse di > length dst - length src then raise Subscript
    else appi (fn (i, bit) => update (dst, di + i, bit)) src

  val copyVec = copy

  fun extend1 (bits, count) =
    let val longer = extend0 (bits, count)
    in modifyi (fn (i, bit) => bit orelse i >= length bits) longer; longer
    end

  fun bits (count, places) =
    let val bits = array (count, false) in List.app (fn i => setBit (bits, i)) places; bits end

  fun getBits bits = foldri (fn (i, bit, rest) => if bit then i :: rest else rest) [] bits
  fun isZero (_, bytes) = Word8Array.all (fn byte => byte = 0w0) bytes

  fun bytewise f (a, b, count) = fromBytes (count, fn i => f (byteAt (a, i), byteAt (b, i)))
  fun andb operands = bytewise Word8.andb operands
  fun orb operands = bytewise Word8.orb operands
  fun xorb operands = bytewise Word8.xorb operands
  fun notb bits = fromBytes (length bits, fn i => Word8.notb (byteAt (bits, i)))
  fun eqBits (a, b) = isZero (xorb (a, b, Int.max (length a, length b)))
  fun equal (a, b) = length a = length b andalso eqBits (a, b)
  fun union a b = modifyBytes (fn (i, byte) => Word8.orb (byte, byteAt (b, i))) a
  fun intersection a b = modifyBytes (fn (i, byte) => Word8.andb (byte, byteAt (b, i))) a
  fun complement bits = modifyBytes (Word8.notb o #2) bits

  fun lshift (bits, n) =
    if n < 0 then raise Size
    else tabulate (length bits + n, fn i => i >= n andalso sub (bits, i - n))

  fun rshift (bits, n) =
    if n < 0 then raise Size else tabulate (Int.max (0, length bits - n), fn i => sub (bits, i + n))

  fun << (bits, n) = lshift (bits, Word.toInt n)
  fun >> (bits, n) = rshift (bits, Word.toInt n)

  (* As text, the array is a hexadecimal number whose least significant bit has the index 0. *)
  fun toString bits =
    let
      val digits = (length bits + 3) div 4
      fun digit k = Word8.toInt (byteAt (bits, k div 2)) div (if k mod 2 = 0 then 1 else 16) mod 16
    in
      CharVector.tabulate (digits, fn i => String.sub ("0123456789abcdef", digit (digits - 1 - i)))
    end

  fun fromString text =
    let
      fun digit k =
        if k >= size text then 0w0
        else valOf (Word8.fromString (String.substring (text, size text - 1 - k, 1)))
    in
      if CharVector.all Char.isHexDigit text then
        SOME (fromBytes (4 * size text, fn i => digit (2 * i) + 0w16 * digit (2 * i + 1)))
      else NONE
    end
end
