structure UUID :>
sig
  type t
  val null : t
  val compare : t * t -> order
  val same : t * t -> bool
  val hash : t -> word
  val toString : t -> string
  val fromString : string -> t option
  val toBytes : t -> Word8Vector.vector
  val fromBytes : Word8Vector.vector -> t
end =
struct
  type t = string (* Of 16 bytes. *)

  val null = CharVector.tabulate (16, fn _ => #"\000")
  val compare = String.compare
  val same : t * t -> bool = op =
  val hash = HashString.hashString
  val toBytes = Byte.stringToBytes

  fun fromBytes bytes =
    if Word8Vector.length bytes = 16 then Byte.bytesToString bytes else raise Size

  fun toString id =
    let
      fun hex c = StringCvt.padLeft #"0" 2 (String.map Char.toLower (Int.fmt StringCvt.HEX (ord c)))
      fun group (start, count) = String.translate hex (substring (id, start, count))
    in
      String.concatWith "-" (map group [(0, 4), (4, 2), (6, 2), (8, 2), (10, 6)])
    end

  fun fromString text =
    let
      fun isPart c = c = #"-" orelse Char.isHexDigit c
      val written = Substring.takel isPart (Substring.dropl Char.isSpace (Substring.full text))
      val groups = Substring.fields (fn c => c = #"-") written
      val digits = Substring.concat groups
      fun byte i = valOf (Word8.fromString (substring (digits, 2 * i, 2)))
    in
      if map Substring.size groups = [8, 4, 4, 4, 12] then
        SOME (fromBytes (Word8Vector.tabulate (16, byte)))
      else NONE
    end
end

(* Version 4 of RFC 9562, from the system's random bytes. *)
structure GenUUID =
struct
  fun new () =
    let
      val file = Host_.openFile ("/dev/urandom", Host_.Read)
      val bytes = Byte.stringToBytes (Host_.readOnce (file, 16)) before Host_.close file
      fun marked (6, byte) = 0wx40 + byte mod 0wx10
        | marked (8, byte) = 0wx80 + byte mod 0wx40
        | marked (_, byte) = byte
    in
      UUID.fromBytes (Word8Vector.mapi marked bytes)
    end
end
