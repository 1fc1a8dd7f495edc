(* Joins a generated lexer and grammar with the driver, to make a parser. *)
functor JoinGrammar_
  (structure ParserData : PARSER_DATA
   structure LrParser : LR_PARSER
   sharing ParserData.LrTable = LrParser.LrTable
   sharing ParserData.Token = LrParser.Token) : JOINED_PARSER_ =
struct
  structure Token = ParserData.Token
  structure Stream = LrParser.Stream
  exception ParseError = LrParser.ParseError
  type pos = ParserData.pos
  type result = ParserData.result
  type arg = ParserData.arg
  type svalue = ParserData.svalue

  val sameToken = Token.sameToken

  fun parse (lookahead, lexer, error, arg) =
    let
      open ParserData.EC ParserData.Actions
      val ec =
        {is_keyword = is_keyword, noShift = noShift, preferred_change = preferred_change,
         errtermvalue = errtermvalue, showTerminal = showTerminal, terms = terms, error = error}
      val (value, rest) =
        LrParser.parse {table = ParserData.table, lexer = lexer, arg = arg, saction = actions,
                        void = void, ec = ec, lookahead = lookahead}
    in
      (extract value, rest)
    end
end

functor Join
  (structure Lex : LEXER
   structure ParserData : PARSER_DATA
   structure LrParser : LR_PARSER
   sharing ParserData.LrTable = LrParser.LrTable
   sharing ParserData.Token = LrParser.Token
   sharing type Lex.UserDeclarations.svalue = ParserData.svalue
   sharing type Lex.UserDeclarations.pos = ParserData.pos
   sharing type Lex.UserDeclarations.token = ParserData.Token.token) : PARSER =
struct
  structure Joined = JoinGrammar_ (structure ParserData = ParserData structure LrParser = LrParser)
  open Joined
  fun makeLexer input = Stream.streamify (Lex.makeLexer input)
end

functor JoinWithArg
  (structure Lex : ARG_LEXER
   structure ParserData : PARSER_DATA
   structure LrParser : LR_PARSER
   sharing ParserData.LrTable = LrParser.LrTable
   sharing ParserData.Token = LrParser.Token
   sharing type Lex.UserDeclarations.svalue = ParserData.svalue
   sharing type Lex.UserDeclarations.pos = ParserData.pos
   sharing type Lex.UserDeclarations.token = ParserData.Token.token) : ARG_PARSER =
struct
  structure Joined = JoinGrammar_ (structure ParserData = ParserData structure LrParser = LrParser)
  open Joined
  type lexarg = Lex.UserDeclarations.arg
  fun makeLexer input argument = Stream.streamify (Lex.makeLexer input argument)
end
