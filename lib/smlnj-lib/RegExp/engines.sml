signature REGEXP_ENGINE =
sig
  type regexp
  type 'a match = {pos : 'a, len : int} MatchTree.match_tree
  val compile : RegExpSyntax.syntax -> regexp
  val find : regexp -> (char, 'a) StringCvt.reader -> ('a match, 'a) StringCvt.reader
  val prefix : regexp -> (char, 'a) StringCvt.reader -> ('a match, 'a) StringCvt.reader
  val match :
    (RegExpSyntax.syntax * ('a match -> 'b)) list
    -> (char, 'a) StringCvt.reader -> ('b, 'a) StringCvt.reader
end

(* The three engines are one. They differ as SML/NJ's do: in whether they report groups, whether `^`
   and `$` hold at each line, and which of two rules wins if their matches are equally long. *)
functor Engine_ (val reportsGroups : bool val byLines : bool val lastRuleWins : bool)
  :> REGEXP_ENGINE =
struct
  type regexp = Dfa_.dfa
  type 'a match = {pos : 'a, len : int} MatchTree.match_tree

  fun compile syntax = Dfa_.new ([syntax], byLines)

  fun run (dfa : regexp, isAnchored, act) getc stream =
    case Dfa_.search (dfa, isAnchored) getc stream of
      NONE => NONE
    | SOME (found as {rule, pos, len, rest, ...}) =>
        let val groups = if reportsGroups then Groups_.find (#nfa dfa) getc found else []
        in SOME (act (rule, MatchTree.Match ({pos = pos, len = len}, groups)), rest)
        end

  fun find dfa = run (dfa, false, #2)
  fun prefix dfa = run (dfa, true, #2)

  fun match rules =
    let val (syntaxes, actions) = ListPair.unzip (if lastRuleWins then rev rules else rules)
    in run (Dfa_.new (syntaxes, byLines), true, fn (rule, tree) => List.nth (actions, rule) tree)
    end
end

structure BackTrackEngine =
  Engine_ (val reportsGroups = true val byLines = false val lastRuleWins = true)

structure DfaEngine =
  Engine_ (val reportsGroups = false val byLines = false val lastRuleWins = false)

structure ThompsonEngine =
  Engine_ (val reportsGroups = false val byLines = true val lastRuleWins = false)

signature REGEXP =
sig
  type regexp
  type 'a match = {pos : 'a, len : int} MatchTree.match_tree
  exception CannotParse
  val compile : (char, 'a) StringCvt.reader -> (regexp, 'a) StringCvt.reader
  val compileString : string -> regexp
  val find : regexp -> (char, 'a) StringCvt.reader -> ('a match, 'a) StringCvt.reader
  val prefix : regexp -> (char, 'a) StringCvt.reader -> ('a match, 'a) StringCvt.reader
  val match :
    (string * ('a match -> 'b)) list -> (char, 'a) StringCvt.reader -> ('b, 'a) StringCvt.reader
end

functor RegExpFn (structure P : REGEXP_PARSER structure E : REGEXP_ENGINE)
  :> REGEXP where type regexp = E.regexp =
struct
  open E

  exception CannotParse = RegExpSyntax.CannotParse

  fun parse text =
    case StringCvt.scanString P.scan text of SOME re => re | NONE => raise CannotParse

  fun compile getc = ParserComb.wrap (P.scan, E.compile) getc
  fun compileString text = E.compile (parse text)
  fun match rules = E.match (map (fn (text, action) => (parse text, action)) rules)
end
