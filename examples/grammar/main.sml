(* A calculator that repairs its input. Try:  echo '2 * (3 + 4; 5;' | gvm run sources.cm *)
structure Main =
struct
  structure Grammar = CalcLrValsFun (structure Token = LrParser.Token)
  structure Lexer = CalcLexFun (structure Tokens = Grammar.Tokens)
  structure Parser =
    Join (structure ParserData = Grammar.ParserData
          structure Lex = Lexer
          structure LrParser = LrParser)

  fun report (message, line, _) = print ("line " ^ Int.toString line ^ ": " ^ message ^ "\n")

  val tokens = Parser.makeLexer (fn _ => TextIO.input TextIO.stdIn)
  val () =
    #1 (Parser.parse (15, tokens, report, ()))
    handle Parser.ParseError => OS.Process.exit OS.Process.failure
end
