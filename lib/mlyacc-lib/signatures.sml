signature STREAM =
sig
  type 'a stream
  val streamify : (unit -> 'a) -> 'a stream
  val cons : 'a * 'a stream -> 'a stream
  val get : 'a stream -> 'a * 'a stream
end

signature LR_TABLE =
sig
  datatype ('a, 'b) pairlist = EMPTY | PAIR of 'a * 'b * ('a, 'b) pairlist
  datatype state = STATE of int
  datatype term = T of int
  datatype nonterm = NT of int
  datatype action = SHIFT of state | REDUCE of int | ACCEPT | ERROR
  type table
  exception Goto of state * nonterm

  (* Each state has its actions by terminal, and then the action for any other terminal. *)
  val mkLrTable :
    {actions : ((term, action) pairlist * action) array, gotos : (nonterm, state) pairlist array,
     numStates : int, numRules : int, initialState : state} -> table
  val numStates : table -> int
  val numRules : table -> int
  val initialState : table -> state
  val describeActions : table -> state -> (term, action) pairlist * action
  val describeGoto : table -> state -> (nonterm, state) pairlist
  val action : table -> state * term -> action
  val goto : table -> state * nonterm -> state
end

signature TOKEN =
sig
  structure LrTable : LR_TABLE
  datatype ('value, 'pos) token = TOKEN of LrTable.term * ('value * 'pos * 'pos)
  val sameToken : ('value, 'pos) token * ('value, 'pos) token -> bool
end

signature LR_PARSER =
sig
  structure Stream : STREAM
  structure LrTable : LR_TABLE
  structure Token : TOKEN
  sharing LrTable = Token.LrTable
  exception ParseError

  val parse :
    {table : LrTable.table,
     lexer : ('value, 'pos) Token.token Stream.stream,
     arg : 'arg,
     saction :
       int * 'pos * (LrTable.state * ('value * 'pos * 'pos)) list * 'arg
       -> LrTable.nonterm * ('value * 'pos * 'pos) * (LrTable.state * ('value * 'pos * 'pos)) list,
     void : 'value,
     ec : {is_keyword : LrTable.term -> bool,
           noShift : LrTable.term -> bool,
           preferred_change : (LrTable.term list * LrTable.term list) list,
           errtermvalue : LrTable.term -> 'value,
           showTerminal : LrTable.term -> string,
           terms : LrTable.term list,
           error : string * 'pos * 'pos -> unit},
     lookahead : int}
    -> 'value * ('value, 'pos) Token.token Stream.stream
end

signature LEXER =
sig
  structure UserDeclarations : sig type ('a, 'b) token type pos type svalue end
  val makeLexer :
    (int -> string) -> unit
    -> (UserDeclarations.svalue, UserDeclarations.pos) UserDeclarations.token
end

signature ARG_LEXER =
sig
  structure UserDeclarations : sig type ('a, 'b) token type pos type svalue type arg end
  val makeLexer :
    (int -> string) -> UserDeclarations.arg -> unit
    -> (UserDeclarations.svalue, UserDeclarations.pos) UserDeclarations.token
end

signature PARSER_DATA =
sig
  type pos
  type svalue
  type arg
  type result
  structure LrTable : LR_TABLE
  structure Token : TOKEN
  sharing Token.LrTable = LrTable

  structure Actions :
    sig
      val actions :
        int * pos * (LrTable.state * (svalue * pos * pos)) list * arg
        -> LrTable.nonterm * (svalue * pos * pos) * (LrTable.state * (svalue * pos * pos)) list
      val void : svalue
      val extract : svalue -> result
    end

  structure EC :
    sig
      val is_keyword : LrTable.term -> bool
      val noShift : LrTable.term -> bool
      val preferred_change : (LrTable.term list * LrTable.term list) list
      val errtermvalue : LrTable.term -> svalue
      val showTerminal : LrTable.term -> string
      val terms : LrTable.term list
    end

  val table : LrTable.table
end

(* What PARSER and ARG_PARSER have in common. *)
signature JOINED_PARSER_ =
sig
  structure Token : TOKEN
  structure Stream : STREAM
  exception ParseError
  type pos
  type result
  type arg
  type svalue
  val parse :
    int * (svalue, pos) Token.token Stream.stream * (string * pos * pos -> unit) * arg
    -> result * (svalue, pos) Token.token Stream.stream
  val sameToken : (svalue, pos) Token.token * (svalue, pos) Token.token -> bool
end

signature PARSER =
sig
  include JOINED_PARSER_
  val makeLexer : (int -> string) -> (svalue, pos) Token.token Stream.stream
end

signature ARG_PARSER =
sig
  include JOINED_PARSER_
  type lexarg
  val makeLexer : (int -> string) -> lexarg -> (svalue, pos) Token.token Stream.stream
end
