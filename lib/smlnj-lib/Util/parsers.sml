signature PARSER_COMB =
sig
  type ('a, 's) parser = (char, 's) StringCvt.reader -> ('a, 's) StringCvt.reader
  val result : 'a -> ('a, 's) parser
  val failure : ('a, 's) parser
  val wrap : ('a, 's) parser * ('a -> 'b) -> ('b, 's) parser
  val seq : ('a, 's) parser * ('b, 's) parser -> ('a * 'b, 's) parser
  val seqWith : ('a * 'b -> 'c) -> ('a, 's) parser * ('b, 's) parser -> ('c, 's) parser
  val bind : ('a, 's) parser * ('a -> ('b, 's) parser) -> ('b, 's) parser
  val eatChar : (char -> bool) -> (char, 's) parser
  val char : char -> (char, 's) parser
  val string : string -> (string, 's) parser
  val skipBefore : (char -> bool) -> ('a, 's) parser -> ('a, 's) parser
  val or : ('a, 's) parser * ('a, 's) parser -> ('a, 's) parser
  val or' : ('a, 's) parser list -> ('a, 's) parser
  val zeroOrMore : ('a, 's) parser -> ('a list, 's) parser
  val oneOrMore : ('a, 's) parser -> ('a list, 's) parser
  val option : ('a, 's) parser -> ('a option, 's) parser
  val join : ('a option, 's) parser -> ('a, 's) parser
  val token : (char -> bool) -> (string, 's) parser
end

structure ParserComb : PARSER_COMB =
struct
  type ('a, 's) parser = (char, 's) StringCvt.reader -> ('a, 's) StringCvt.reader

  fun result x _ stream = SOME (x, stream)
  fun failure _ _ = NONE

  fun bind (parser, next) getc stream =
    case parser getc stream of SOME (x, rest) => next x getc rest | NONE => NONE

  fun or (first, second) getc stream =
    case first getc stream of NONE => second getc stream | success => success

  fun wrap (parser, f) getc stream = bind (parser, result o f) getc stream
  fun seqWith f (first, second) = bind (first, fn x => wrap (second, fn y => f (x, y)))
  fun seq parsers = seqWith (fn both => both) parsers
  fun or' parsers = foldr or failure parsers
  fun option parser = or (wrap (parser, SOME), result NONE)
  fun join parser = bind (parser, fn SOME x => result x | NONE => failure)

  fun eatChar test getc stream =
    case getc stream of SOME (c, rest) => if test c then SOME (c, rest) else NONE | NONE => NONE

  fun char wanted = eatChar (fn c : char => c = wanted)

  fun string text getc stream =
    let
      fun from (i, stream) =
        if i = size text then SOME (text, stream)
        else
          case char (String.sub (text, i)) getc stream of
            SOME (_, rest) => from (i + 1, rest)
          | NONE => NONE
    in
      from (0, stream)
    end

  fun skipBefore test parser getc stream = parser getc (StringCvt.dropl test getc stream)

  fun zeroOrMore parser getc stream =
    let
      fun loop (items, stream) =
        case parser getc stream of
          SOME (x, rest) => loop (x :: items, rest)
        | NONE => SOME (rev items, stream)
    in
      loop ([], stream)
    end

  fun oneOrMore parser = seqWith op :: (parser, zeroOrMore parser)
  fun token test = wrap (oneOrMore (eatChar test), implode)
end
