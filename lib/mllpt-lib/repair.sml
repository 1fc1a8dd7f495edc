(* What a parser made by ml-antlr asks of its lexer and its tokens, and how it reports a repair. *)
signature ANTLR_LEXER =
sig
  type strm
  type pos = AntlrStreamPos.pos
  val getPos : strm -> pos
end

signature ANTLR_TOKENS =
sig
  type token
  val toString : token -> string
  val allToks : token list
  val isKW : token -> bool
  val isEOF : token -> bool
end

structure AntlrRepair =
struct
  datatype 'token repair_action =
    Insert of 'token list
  | Delete of 'token list
  | Subst of {old : 'token list, new : 'token list}
  | FailureAt of 'token
  type 'token repair = AntlrStreamPos.pos * 'token repair_action
  datatype add_or_delete = ADD | DEL

  fun actionToString' show action =
    let fun showAll change tokens = String.concatWith " " (map (show change) tokens)
    in
      case action of
        Insert tokens => "try inserting " ^ showAll ADD tokens
      | Delete tokens => "try deleting " ^ showAll DEL tokens
      | Subst {old, new} => "try substituting " ^ showAll ADD new ^ " for " ^ showAll DEL old
      | FailureAt token => "syntax error at " ^ show DEL token
    end

  fun repairToString' show map (position, action) =
    AntlrStreamPos.toString map position ^ ": " ^ actionToString' show action

  fun actionToString show = actionToString' (fn _ => show)
  fun repairToString show = repairToString' (fn _ => show)
end
