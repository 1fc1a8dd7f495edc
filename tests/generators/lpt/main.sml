structure Main =
struct
  structure Parser = SumsParseFn (SumsLex)
  fun streamOf text = SumsLex.streamifyReader Substring.getc (Substring.full text)

  fun run text =
    let
      val map = AntlrStreamPos.mkSourcemap ()
      val (result, _, repairs, {uses}) = Parser.parse (SumsLex.lex map) (streamOf text)
      fun show (sums, whole, others) =
        String.concatWith " " (List.map Int.toString (uses :: sums))
        ^ AntlrStreamPos.spanToString map whole ^ AntlrStreamPos.spanToString map others
      val notes = List.map (AntlrRepair.repairToString SumsTokens.toString map) repairs
    in
      print (String.concatWith "; " (getOpt (Option.map show result, "none") :: notes) ^ "\n")
    end

  val () =
    app run ["let x = 2 in (x + (x!)) + x, 7, 8 !", "(1 + 2, 3, 4", "1 + + 2 + 3", "in in in"]
  val (value, _, _, _) =
    Parser.parseatom (SumsLex.lex (AntlrStreamPos.mkSourcemap ())) [("y", 5)] (streamOf "y + 1")
  val () = print (Int.toString (valOf value) ^ "\n")
end
