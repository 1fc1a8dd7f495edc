signature UTF8 =
sig
  type wchar = word
  val maxCodePoint : wchar
  val replacementCodePoint : wchar
  exception Incomplete
  exception Invalid
  datatype decode_strategy = STRICT | REPLACE
  val getWC : decode_strategy -> (char, 's) StringCvt.reader -> (wchar, 's) StringCvt.reader
  val getWCStrict : (char, 's) StringCvt.reader -> (wchar, 's) StringCvt.reader
  val getu : (char, 's) StringCvt.reader -> (wchar, 's) StringCvt.reader
  val encode : wchar -> string
  val isAscii : wchar -> bool
  val toAscii : wchar -> char
  val fromAscii : char -> wchar
  val toString : wchar -> string
  val size : string -> int
  val size' : substring -> int
  val explode : string -> wchar list
  val implode : wchar list -> string
  val map : (wchar -> wchar) -> string -> string
  val app : (wchar -> unit) -> string -> unit
  val fold : (wchar * 'a -> 'a) -> 'a -> string -> 'a
  val all : (wchar -> bool) -> string -> bool
  val exists : (wchar -> bool) -> string -> bool
end

structure UTF8 :> UTF8 =
struct
  type wchar = word

  exception Incomplete
  exception Invalid

  datatype decode_strategy = STRICT | REPLACE

  val maxCodePoint = 0wx10FFFF
  val replacementCodePoint = 0wxFFFD

  fun code c = Word.fromInt (ord c)

  (* The ranges are those of the Unicode standard's table of well-formed byte sequences. *)
  fun getWC strategy getc stream =
    let
      fun fail (failure, rest) =
        case strategy of STRICT => raise failure | REPLACE => SOME (replacementCodePoint, rest)
      fun continue (0, point, _, _, rest) = SOME (point, rest)
        | continue (count, point, least, most, rest) =
            case getc rest of
              NONE => fail (Incomplete, rest)
            | SOME (c, after) =>
                if code c < least orelse code c > most then fail (Invalid, rest)
                else continue (count - 1, point * 0w64 + code c - 0wx80, 0wx80, 0wxBF, after)
      fun begin (lead, rest) =
        if lead < 0wx80 then SOME (lead, rest)
        else if lead < 0wxC2 orelse lead > 0wxF4 then fail (Invalid, rest)
        else if lead < 0wxE0 then continue (1, lead - 0wxC0, 0wx80, 0wxBF, rest)
        else if lead < 0wxF0 then
          continue (2, lead - 0wxE0, if lead = 0wxE0 then 0wxA0 else 0wx80,
                    if lead = 0wxED then 0wx9F else 0wxBF, rest)
        else
          continue (3, lead - 0wxF0, if lead = 0wxF0 then 0wx90 else 0wx80,
                    if lead = 0wxF4 then 0wx8F else 0wxBF, rest)
    in
      case getc stream of NONE => NONE | SOME (c, rest) => begin (code c, rest)
    end

  fun getWCStrict getc = getWC STRICT getc
  val getu = getWCStrict

  fun encode point =
    let
      fun byte (marker, shift) = chr (Word.toInt (marker + Word.>> (point, shift) mod 0w64))
      fun later shift = byte (0wx80, shift)
    in
      if point < 0wx80 then str (chr (Word.toInt point))
      else if point < 0wx800 then String.implode [byte (0wxC0, 0w6), later 0w0]
      else if point < 0wx10000 then String.implode [byte (0wxE0, 0w12), later 0w6, later 0w0]
      else if point > maxCodePoint then raise Invalid
      else String.implode [byte (0wxF0, 0w18), later 0w12, later 0w6, later 0w0]
    end

  fun isAscii point = point < 0wx80
  fun toAscii point = chr (Word.toInt (point mod 0wx80))
  fun fromAscii c = code c mod 0wx80

  fun toString point =
    if isAscii point then Char.toCString (toAscii point)
    else if point <= 0wxFFFF then "\\u" ^ StringCvt.padLeft #"0" 4 (Word.toString point)
    else "\\U" ^ StringCvt.padLeft #"0" 8 (Word.toString point)

  fun foldPart f result text =
    case getu Substring.getc text of
      NONE => result
    | SOME (point, rest) => foldPart f (f (point, result)) rest

  fun fold f initial text = foldPart f initial (Substring.full text)
  fun size' text = foldPart (fn (_, count) => count + 1) 0 text
  fun size text = size' (Substring.full text)
  fun explode text = rev (fold op :: [] text)
  fun implode points = concat (List.map encode points)
  fun map f text = implode (List.map f (explode text))
  fun app f text = fold (fn (point, ()) => f point) () text

  fun exists test text =
    let
      fun loop part =
        case getu Substring.getc part of NONE => false | SOME (c, rest) => test c orelse loop rest
    in
      loop (Substring.full text)
    end

  fun all test text = not (exists (not o test) text)
end
