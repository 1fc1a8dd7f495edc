(* The format strings that `Format` and `Scan` share. *)
structure FormatString_ =
struct
  datatype fmt_item =
      ATOM of Atom.atom
    | LINT of LargeInt.int
    | INT of int
    | LWORD of LargeWord.word
    | WORD of word
    | WORD8 of Word8.word
    | BOOL of bool
    | CHR of char
    | STR of string
    | REAL of real
    | LREAL of LargeReal.real
    | LEFT of int * fmt_item
    | RIGHT of int * fmt_item

  exception BadFormat

  type field = {flags : string, width : int, precision : int option, conversion : char}
  datatype piece = Text of string | Field of field

  fun has (flag, {flags, ...} : field) = Char.contains flags flag

  fun number text =
    let val (digits, rest) = Substring.splitl Char.isDigit text
    in (getOpt (Int.fromString (Substring.string digits), 0), rest)
    end
    handle Overflow => raise BadFormat

  fun field text =
    let
      val (flags, text) = Substring.splitl (Char.contains " +~0-#") text
      val (width, text) = number text
      val (precision, text) =
        case Substring.getc text of
          SOME (#".", rest) => let val (n, rest) = number rest in (SOME n, rest) end
        | _ => (NONE, text)
      val (conversion, rest) =
        case Substring.getc text of SOME both => both | NONE => raise BadFormat
      val field =
        {flags = Substring.string flags, width = width, precision = precision,
         conversion = conversion}
    in
      if Char.contains (if isSome precision then "eEfFgGs" else "eEfFgGsdoxXbc") conversion
         andalso not (has (#" ", field) andalso has (#"+", field))
      then (field, rest)
      else raise BadFormat
    end

  fun pieces text =
    if Substring.isEmpty text then []
    else if Substring.isPrefix "%%" text then Text "%" :: pieces (Substring.triml 2 text)
    else if Substring.isPrefix "%" text then
      let val (first, rest) = field (Substring.triml 1 text) in Field first :: pieces rest end
    else
      let val (plain, rest) = Substring.splitl (fn c => c <> #"%") text
      in Text (Substring.string plain) :: pieces rest
      end

  fun parse text = pieces (Substring.full text)

  fun radix #"d" = SOME StringCvt.DEC
    | radix #"o" = SOME StringCvt.OCT
    | radix c = if Char.toLower c = #"x" then SOME StringCvt.HEX else NONE
end

(* Finite reals that are not negative, as `Format` writes them. A tie rounds up. *)
structure RealFields_ =
struct
  (* The next real up if `x` lies midway between two numbers with so many decimal places. *)
  fun pastTie (x, places) =
    let
      val scaled = Real.fromManExp {man = x, exp = places + 1}
      val unit = Math.pow (5.0, real (Int.max (0, ~places)))
    in
      if scaled < 1E14 andalso Real.== (Real.rem (scaled, 2.0 * unit), unit)
         andalso x * Math.pow (10.0, real places) < 1E14
      then Real.nextAfter (x, Real.posInf)
      else x
    end

  fun fixed (x, places) = Real.fmt (StringCvt.FIX (SOME places)) (pastTie (x, places))

  fun scientific (x, places) =
    let
      fun parts x =
        let
          val text = Substring.full (Real.fmt (StringCvt.SCI (SOME places)) x)
          val (digits, exponent) = Substring.splitl (fn c => c <> #"E") text
        in
          (Substring.string digits,
           valOf (Int.fromString (Substring.string (Substring.triml 1 exponent))))
        end
      val result as (_, exponent) = parts x
      val nudged = pastTie (x, places - exponent)
    in
      if nudged > x then parts nudged else result
    end

  fun write (x, field as {precision, conversion, ...} : FormatString_.field, minus) =
    let
      val places = getOpt (precision, 6)
      val keepsPoint = FormatString_.has (#"#", field)
      fun pointed digits =
        if keepsPoint andalso not (Char.contains digits #".") then digits ^ "." else digits
      fun trimmed digits =
        if keepsPoint orelse not (Char.contains digits #".") then pointed digits
        else
          Substring.string
            (Substring.dropr (fn c => c = #".")
               (Substring.dropr (fn c => c = #"0") (Substring.full digits)))
      fun suffix exponent =
        concat [if Char.isUpper conversion then "E" else "e", if exponent < 0 then minus else "",
                StringCvt.padLeft #"0" 2 (Int.toString (abs exponent))]
    in
      case Char.toLower conversion of
        #"f" => pointed (fixed (x, places))
      | #"e" => let val (digits, e) = scientific (x, places) in pointed digits ^ suffix e end
      | _ =>
          let
            val significant = Int.max (places, 1)
            val (digits, e) = scientific (x, significant - 1)
          in
            if e < ~4 orelse e >= significant then trimmed digits ^ suffix e
            else trimmed (fixed (x, significant - 1 - e))
          end
    end
end

signature FORMAT =
sig
  datatype fmt_item =
      ATOM of Atom.atom
    | LINT of LargeInt.int
    | INT of int
    | LWORD of LargeWord.word
    | WORD of word
    | WORD8 of Word8.word
    | BOOL of bool
    | CHR of char
    | STR of string
    | REAL of real
    | LREAL of LargeReal.real
    | LEFT of int * fmt_item
    | RIGHT of int * fmt_item
  exception BadFormat
  exception BadFmtList
  val format : string -> fmt_item list -> string
  val formatf : string -> (string -> unit) -> fmt_item list -> unit
end

structure Format : FORMAT =
struct
  open FormatString_

  exception BadFmtList

  fun minus field = if has (#"~", field) then "~" else "-"

  fun sign (isNegative, field) =
    if isNegative then minus field
    else if has (#"+", field) then "+"
    else if has (#" ", field) then " "
    else ""

  fun padded (width, text) = StringCvt.padLeft #" " width text

  fun integer (n, field as {width, conversion, ...} : field) =
    let
      val digits =
        case radix conversion of SOME base => LargeInt.fmt base (abs n) | NONE => raise BadFmtList
      val base =
        if conversion = #"d" orelse not (has (#"#", field)) then ""
        else if conversion = #"o" then "0"
        else "0" ^ str conversion
      val prefix = sign (n < 0, field) ^ base
    in
      if has (#"0", field) then prefix ^ StringCvt.padLeft #"0" (width - size prefix) digits
      else padded (width, prefix ^ digits)
    end

  fun floating (x, field as {width, conversion, ...} : field) =
    if not (Char.contains "eEfFgG" conversion) then raise BadFmtList
    else if Real.isNan x then "nan"
    else if not (Real.isFinite x) then sign (x < 0.0, field) ^ "inf"
    else padded (width, sign (x < 0.0, field) ^ RealFields_.write (abs x, field, minus field))

  fun convert (field as {width, precision, conversion, ...} : field, item) =
    let
      fun plain (wanted, text) =
        if conversion <> wanted then raise BadFmtList
        else padded (width, substring (text, 0, Int.min (size text, getOpt (precision, size text))))
    in
      case item of
        ATOM atom => plain (#"s", Atom.toString atom)
      | STR text => plain (#"s", text)
      | CHR c => plain (#"c", str c)
      | BOOL b => plain (#"b", Bool.toString b)
      | INT n => integer (Int.toLarge n, field)
      | LINT n => integer (n, field)
      | WORD w => integer (Word.toLargeInt w, field)
      | WORD8 w => integer (Word8.toLargeInt w, field)
      | LWORD w => integer (LargeWord.toLargeInt w, field)
      | REAL x => floating (x, field)
      | LREAL x => floating (x, field)
      | LEFT (n, inner) => padded (n, convert (field, inner))
      | RIGHT (n, inner) => padded (n, convert (field, inner)) (* On the left too, as in SML/NJ. *)
    end

  fun texts (Text text :: more, items) = text :: texts (more, items)
    | texts (Field field :: more, item :: items) = convert (field, item) :: texts (more, items)
    | texts ([], []) = []
    | texts _ = raise BadFmtList

  fun format text = let val pieces = parse text in fn items => concat (texts (pieces, items)) end

  fun formatf text =
    let val formatted = format text in fn consume => fn items => consume (formatted items) end
end

signature SCAN =
sig
  datatype fmt_item = datatype Format.fmt_item
  exception BadFormat
  val sscanf : string -> string -> fmt_item list option
  val scanf : string -> (char, 'a) StringCvt.reader -> (fmt_item list, 'a) StringCvt.reader
end

structure Scan : SCAN =
struct
  open FormatString_

  fun integer n = INT (Int.fromLarge n) handle Overflow => LINT n

  fun item conversion getc =
    let fun read (parser, make) = ParserComb.wrap (parser, make) getc
    in
      case (radix conversion, conversion) of
        (SOME base, _) => read (LargeInt.scan base, integer)
      | (_, #"b") => read (Bool.scan, BOOL)
      | (_, #"c") => read (fn getc => getc, CHR)
      | (_, #"s") => read (fn getc => SOME o StringCvt.splitl (not o Char.isSpace) getc, STR)
      | _ => read (Real.scan, REAL)
    end

  fun scanPieces pieces getc stream =
    let
      val skip = StringCvt.skipWS getc
      (* The reader of a field, whose streams carry how many more characters it may take. *)
      fun limited (0, _) = NONE
        | limited (left, stream) = Option.map (fn (c, rest) => (c, (left - 1, rest))) (getc stream)
      fun words ([], stream) = SOME stream
        | words (word :: more, stream) =
            Option.mapPartial (fn (_, rest) => words (more, rest))
              (ParserComb.string word getc (skip stream))
      fun loop ([], items, stream) = SOME (rev items, stream)
        | loop (Text text :: more, items, stream) =
            Option.mapPartial (fn rest => loop (more, items, rest))
              (words (String.tokens Char.isSpace text, stream))
        | loop (Field {width, conversion, ...} :: more, items, stream) =
            case item conversion limited (if width = 0 then ~1 else width, skip stream) of
              SOME (x, (_, rest)) => loop (more, x :: items, rest)
            | NONE => NONE
    in
      loop (pieces, [], stream)
    end

  fun scanf text = scanPieces (parse text)
  fun sscanf text = StringCvt.scanString (scanf text)
end
