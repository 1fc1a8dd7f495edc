signature REGEXP_SYNTAX =
sig
  exception CannotParse
  exception CannotCompile
  structure CharSet : ORD_SET where type Key.ord_key = char
  datatype syntax =
      Group of syntax
    | Alt of syntax list
    | Concat of syntax list
    | Interval of syntax * int * int option
    | Option of syntax
    | Star of syntax
    | Plus of syntax
    | MatchSet of CharSet.set
    | NonmatchSet of CharSet.set
    | Char of char
    | Begin
    | End
  val optional : syntax -> syntax
  val closure : syntax -> syntax
  val posClosure : syntax -> syntax
  val fromRange : char * char -> CharSet.set
  val addRange : CharSet.set * char * char -> CharSet.set
  val allChars : CharSet.set
  val alnum : CharSet.set
  val alpha : CharSet.set
  val ascii : CharSet.set
  val blank : CharSet.set
  val cntl : CharSet.set
  val digit : CharSet.set
  val graph : CharSet.set
  val lower : CharSet.set
  val print : CharSet.set
  val punct : CharSet.set
  val space : CharSet.set
  val upper : CharSet.set
  val word : CharSet.set
  val xdigit : CharSet.set
end

structure RegExpSyntax : REGEXP_SYNTAX =
struct
  exception CannotParse
  exception CannotCompile

  structure CharSet = RedBlackSetFn (type ord_key = char val compare = Char.compare)

  (* Older programs build `Option`, `Star` and `Plus`. Nothing here does. *)
  datatype syntax =
      Group of syntax
    | Alt of syntax list
    | Concat of syntax list
    | Interval of syntax * int * int option
    | Option of syntax
    | Star of syntax
    | Plus of syntax
    | MatchSet of CharSet.set
    | NonmatchSet of CharSet.set
    | Char of char
    | Begin
    | End

  fun optional re = Interval (re, 0, SOME 1)
  fun closure re = Interval (re, 0, NONE)
  fun posClosure re = Interval (re, 1, NONE)

  fun those test = CharSet.fromList (List.filter test (List.tabulate (Char.maxOrd + 1, chr)))

  fun fromRange (low, high) =
    if high < low then raise Size else those (fn c => low <= c andalso c <= high)

  fun addRange (set, low, high) = CharSet.union (set, fromRange (low, high))

  val allChars = those (fn _ => true)
  val alnum = those Char.isAlphaNum
  val alpha = those Char.isAlpha
  val ascii = those Char.isAscii
  val blank = those (Char.contains " \t")
  val cntl = those Char.isCntrl
  val digit = those Char.isDigit
  val graph = those Char.isGraph
  val lower = those Char.isLower
  val print = those Char.isPrint
  val punct = those Char.isPunct
  val space = those Char.isSpace
  val upper = those Char.isUpper
  val word = CharSet.add (alnum, #"_")
  val xdigit = those Char.isHexDigit
end

signature REGEXP_PARSER =
sig
  val scan : (char, 'a) StringCvt.reader -> (RegExpSyntax.syntax, 'a) StringCvt.reader
end
