(* Each function reads from a stream, and gives its result with the rest of the stream. *)
structure AwkSyntax : REGEXP_PARSER =
struct
  open RegExpSyntax

  val namedClasses =
    [("alnum", Char.isAlphaNum), ("alpha", Char.isAlpha), ("ascii", Char.isAscii),
     ("blank", Char.contains " \t"), ("cntrl", Char.isCntrl), ("digit", Char.isDigit),
     ("graph", Char.isGraph), ("lower", Char.isLower), ("print", Char.isPrint),
     ("punct", Char.isPunct), ("space", Char.isSpace), ("upper", Char.isUpper),
     ("word", fn c => c = #"_" orelse Char.isAlphaNum c), ("xdigit", Char.isHexDigit)]

  fun scan getc stream =
    let
      fun required (SOME x) = x
        | required NONE = raise CannotParse
      fun after (text, s) = Option.map #2 (ParserComb.string text getc s)

      (* A number of at most `most` digits. *)
      fun number (radix, isDigit, most, s) =
        let
          fun loop (digits, s) =
            case if length digits < most then ParserComb.eatChar isDigit getc s else NONE of
              SOME (c, rest) => loop (c :: digits, rest)
            | NONE => (StringCvt.scanString (Int.scan radix) (implode (rev digits)), s)
        in
          loop ([], s)
        end

      fun isOctal c = #"0" <= c andalso c <= #"7"
      fun coded (SOME n, s) = if n <= Char.maxOrd then (chr n, s) else raise CannotParse
        | coded (NONE, _) = raise CannotParse

      fun escape s =
        case required (getc s) of
          (#"b", rest) => (#"\b", rest)
        | (#"f", rest) => (#"\f", rest)
        | (#"n", rest) => (#"\n", rest)
        | (#"r", rest) => (#"\r", rest)
        | (#"t", rest) => (#"\t", rest)
        | (#"x", rest) => coded (number (StringCvt.HEX, Char.isHexDigit, 2, rest))
        | (c, rest) =>
            if isOctal c then coded (number (StringCvt.OCT, isOctal, 3, s)) else (c, rest)

      fun character s = case required (getc s) of (#"\\", rest) => escape rest | plain => plain

      fun namedClass s =
        let
          val (name, rest) = StringCvt.splitl Char.isAlpha getc s
          val (_, test) = required (List.find (fn (known, _) => known = name) namedClasses)
        in
          (CharSet.filter test allChars, required (after (":]", rest)))
        end

      fun range s =
        let val (low, rest) = character s
        in
          case (after ("-]", rest), after ("-", rest)) of
            (NONE, SOME rest) =>
              let val (high, rest) = character rest
              in if high < low then raise CannotParse else (fromRange (low, high), rest)
              end
          | _ => (CharSet.singleton low, rest)
        end

      (* A bracket that comes first is a member. *)
      fun class (set, s) =
        let
          val (more, s) = case after ("[:", s) of SOME rest => namedClass rest | NONE => range s
          val set = CharSet.union (set, more)
        in
          case after ("]", s) of SOME rest => (set, rest) | NONE => class (set, s)
        end

      fun bounded (re, s) =
        let
          fun count s = number (StringCvt.DEC, Char.isDigit, 9, s)
          val (least, s) = count s
          val (most, s) = case after (",", s) of SOME rest => count rest | NONE => (least, s)
          val least = required least
        in
          if getOpt (most, least) < least then raise CannotParse
          else (Interval (re, least, most), required (after ("}", s)))
        end

      fun repeated (re, s) =
        case getc s of
          SOME (#"?", rest) => repeated (optional re, rest)
        | SOME (#"*", rest) => repeated (closure re, rest)
        | SOME (#"+", rest) => repeated (posClosure re, rest)
        | SOME (#"{", rest) => repeated (bounded (re, rest))
        | _ => (re, s)

      fun made make (x, s) = (make x, s)
      fun joined _ [only] = only
        | joined make reversed = make (rev reversed)

      fun atom s =
        case required (getc s) of
          (#"(", rest) =>
            let
              val (re, rest) =
                if isSome (after (")", rest)) then (Concat [], rest) else alternatives ([], rest)
            in
              (Group re, required (after (")", rest)))
            end
        | (#"[", rest) =>
            (case after ("^", rest) of
               SOME rest => made NonmatchSet (class (CharSet.empty, rest))
             | NONE => made MatchSet (class (CharSet.empty, rest)))
        | (#".", rest) => (NonmatchSet (CharSet.fromList [#"\000", #"\n"]), rest)
        | (#"^", rest) => (Begin, rest)
        | (#"$", rest) => (End, rest)
        | (c, _) => if Char.contains "|)*+?" c then raise CannotParse else made Char (character s)

      and sequence (earlier, s) =
        let val (re, s) = repeated (atom s)
        in
          case ParserComb.eatChar (Char.notContains "|)") getc s of
            SOME _ => sequence (re :: earlier, s)
          | NONE => (joined Concat (re :: earlier), s)
        end

      and alternatives (earlier, s) =
        let val (re, s) = sequence ([], s)
        in
          case after ("|", s) of
            SOME rest => alternatives (re :: earlier, rest)
          | NONE => (joined Alt (re :: earlier), s)
        end
    in
      SOME (alternatives ([], stream)) handle CannotParse => NONE
    end
end
