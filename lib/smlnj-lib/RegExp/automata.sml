(* Thompson's construction. Nodes are numbered, and each names those that follow it. *)
structure Nfa_ =
struct
  structure S = RegExpSyntax

  datatype mark = Open of int | Close

  datatype node =
      Read of (char -> bool) * int
    | Fork of int list (* The preferred way comes first. *)
    | Mark of mark * int
    | AtBegin of int
    | AtEnd of int
    | Accept of int (* The place of its expression among the rules. *)

  type nfa = {nodes : node vector, start : int, hasGroups : bool}

  val mostNodes = 1000000

  fun build rules : nfa =
    let
      val nodes = DynamicArray.array (64, Fork [])
      fun add node =
        let val number = DynamicArray.bound nodes + 1
        in
          if number = mostNodes then raise S.CannotCompile
          else (DynamicArray.update (nodes, number, node); number)
        end
      fun times (count, f, x) = if count <= 0 then x else times (count - 1, f, f x)
      val groups = ref 0

      (* A function from the node that follows to the first node. All copies of a group that a
         repetition makes have one number. *)
      fun translate (S.Char c) = (fn next => add (Read (fn d => d = c, next)))
        | translate (S.MatchSet set) =
            (fn next => add (Read (fn c => S.CharSet.member (set, c), next)))
        | translate (S.NonmatchSet set) =
            translate (S.MatchSet (S.CharSet.difference (S.allChars, set)))
        | translate S.Begin = add o AtBegin
        | translate S.End = add o AtEnd
        | translate (S.Option re) = translate (S.optional re)
        | translate (S.Star re) = translate (S.closure re)
        | translate (S.Plus re) = translate (S.posClosure re)
        | translate (S.Concat res) =
            let val parts = map translate res
            in fn next => foldr (fn (part, n) => part n) next parts
            end
        | translate (S.Alt res) =
            let val parts = map translate res
            in fn next => add (Fork (map (fn part => part next) parts))
            end
        | translate (S.Group re) =
            let
              val number = !groups before groups := !groups + 1
              val body = translate re
            in
              fn next => add (Mark (Open number, body (add (Mark (Close, next)))))
            end
        | translate (S.Interval (re, least, SOME most)) =
            let val body = translate re
            in
              fn next =>
                times (least, body, times (most - least, fn n => add (Fork [body n, next]), next))
            end
        | translate (S.Interval (re, least, NONE)) =
            let val body = translate re
            in
              fn next =>
                let
                  val again = add (Fork [])
                  val first = body again
                in
                  DynamicArray.update (nodes, again, Fork [first, next]);
                  if least = 0 then again else times (least - 1, body, first)
                end
            end

      val entries = List.mapi (fn (rule, re) => translate re (add (Accept rule))) rules
      val start = add (Fork entries)
    in
      {nodes = DynamicArray.toVector nodes, start = start, hasGroups = !groups > 0}
    end

  (* Follows the edges that read nothing. A path is a node and some state, which `mark` updates.
     Of the paths to one node only the most preferred is kept, and they stay in that order. *)
  fun closure ({nodes, ...} : nfa, isBegin, isEnd, mark) paths =
    let
      fun visit ((number, state), both as (seen, found)) =
        if IntRedBlackSet.member (seen, number) then both
        else
          let
            val both as (seen, _) = (IntRedBlackSet.add (seen, number), found)
            fun onTo (next, both) = visit ((next, state), both)
          in
            case Vector.sub (nodes, number) of
              Fork ways => foldl onTo both ways
            | Mark (kind, next) => visit ((next, mark (kind, state)), both)
            | AtBegin next => if isBegin then onTo (next, both) else both
            | AtEnd next => if isEnd then onTo (next, both) else both
            | node => (seen, (node, state) :: found)
          end
    in
      rev (#2 (foldl visit (IntRedBlackSet.empty, []) paths))
    end

  fun read c paths =
    List.mapPartial
      (fn (Read (test, next), state) => if test c then SOME (next, state) else NONE | _ => NONE)
      paths
end

(* The subset construction, done only for the states and characters that a search meets. *)
structure Dfa_ =
struct
  structure States = RedBlackMapFn (type ord_key = int list val compare = List.collate Int.compare)

  (* A move tells which rule, if not `noRule`, accepts just before a character, and
     where that leads.
     The last of a state's moves is for the end of the input. *)
  datatype move = Unknown | Stop of int | Go of int * state
  withtype state = {nodes : int list, isBegin : bool, moves : move array, visited : int ref}

  type dfa = {nfa : Nfa_.nfa, byLines : bool, states : state States.map ref, clock : int ref}

  val noRule = valOf Int.maxInt
  val endOfInput = Char.maxOrd + 1
  val mostStates = 2000 (* Past this, they are all forgotten and made again as needed. *)

  fun new (rules, byLines) : dfa =
    {nfa = Nfa_.build rules, byLines = byLines, states = ref States.empty, clock = ref 0}

  fun stateOf ({states, ...} : dfa, nodes, isBegin) =
    let val key = if isBegin then ~1 :: nodes else nodes
    in
      case States.find (!states, key) of
        SOME state => state
      | NONE =>
          let
            val state =
              {nodes = nodes, isBegin = isBegin, moves = Array.array (endOfInput + 1, Unknown),
               visited = ref 0}
            val kept = if States.numItems (!states) < mostStates then !states else States.empty
          in
            states := States.insert (kept, key, state);
            state
          end
    end

  fun start (dfa : dfa, isBegin) = stateOf (dfa, [#start (#nfa dfa)], isBegin)
  fun isLineEnd (dfa : dfa, code) = #byLines dfa andalso code = ord #"\n"

  fun discover (dfa : dfa, {nodes, isBegin, moves, ...} : state, code) =
    let
      val isEnd = code = endOfInput orelse isLineEnd (dfa, code)
      val paths = Nfa_.closure (#nfa dfa, isBegin, isEnd, ignore) (map (fn n => (n, ())) nodes)
      val rule =
        foldl (fn ((Nfa_.Accept r, ()), best) => Int.min (r, best) | (_, best) => best)
          noRule paths
      val move =
        case if code = endOfInput then [] else map #1 (Nfa_.read (chr code) paths) of
          [] => Stop rule
        | next =>
            Go (rule, stateOf (dfa, ListMergeSort.uniqueSort Int.compare next,
                               isLineEnd (dfa, code)))
    in
      Array.update (moves, code, move);
      move
    end

  fun move (dfa, state : state, code) =
    case Array.sub (#moves state, code) of Unknown => discover (dfa, state, code) | known => known

  fun codeOf next = case next of SOME (c, _) => ord c | NONE => endOfInput

  (* One attempt starts at each place until a match is found, and all advance together. Of those in
     one state only the earliest goes on, so the time is linear in the input. *)
  fun searchTogether (dfa as {clock, ...} : dfa, getc, first, offset, stream) =
    let
      val (atBegin, elsewhere) = (start (dfa, true), start (dfa, false))
      val best = ref NONE

      fun loop (attempts, offset, here) =
        let
          val next = getc here
          val code = codeOf next
          val now = (clock := !clock + 1; !clock)
          fun advance [] = []
            | advance ((state, origin as (from, first)) :: later) =
                let
                  fun others rule =
                    if rule = noRule then advance later
                    else
                      (best := SOME {rule = rule, from = from, pos = first, len = offset - from,
                                     rest = here};
                       [])
                in
                  case move (dfa, state, code) of
                    Go (rule, target as {visited, ...}) =>
                      if !visited = now then others rule
                      else (visited := now; (target, origin) :: others rule)
                  | Stop rule => others rule
                  | Unknown => advance later
                end
          val alive = advance attempts
        in
          case next of
            NONE => ()
          | SOME (_, rest) =>
              if not (isSome (!best)) then
                loop (alive @ [(if isLineEnd (dfa, code) then atBegin else elsewhere,
                                (offset + 1, rest))],
                      offset + 1, rest)
              else if null alive then ()
              else loop (alive, offset + 1, rest)
        end
    in
      loop ([(first, (offset, stream))], offset, stream);
      !best
    end

  (* The longest of the leftmost matches. Trying one place after another is quicker, unless failed
     attempts read the same text again and again. *)
  fun search (dfa, isAnchored) getc stream =
    let
      val (atBegin, elsewhere) = (start (dfa, true), start (dfa, false))

      fun attempt (first, from, pos, wasted) =
        let
          fun run (state, read, here, rule, len, rest) =
            let
              val next = getc here
              fun stop (rule, len, rest) =
                if rule <> noRule then
                  SOME {rule = rule, from = from, pos = pos, len = len, rest = rest}
                else if isAnchored then NONE
                else retry (from, pos, wasted + read)
            in
              case (move (dfa, state, codeOf next), next) of
                (Go (found, target), SOME (_, after)) =>
                  if found = noRule then run (target, read + 1, after, rule, len, rest)
                  else run (target, read + 1, after, found, read, here)
              | (Stop found, _) =>
                  stop (if found = noRule then (rule, len, rest) else (found, read, here))
              | _ => stop (rule, len, rest)
            end
        in
          run (first, 0, pos, noRule, 0, pos)
        end

      and retry (from, pos, wasted) =
        case getc pos of
          NONE => NONE
        | SOME (c, rest) =>
            let val first = if isLineEnd (dfa, ord c) then atBegin else elsewhere
            in
              if wasted > 8 * from + 64 then searchTogether (dfa, getc, first, from + 1, rest)
              else attempt (first, from + 1, rest, wasted)
            end
    in
      attempt (atBegin, 0, stream, 0)
    end
end

(* Finds the groups of a match whose extent is known, by following all paths at once as
   Pike does. *)
structure Groups_ =
struct
  (* Of a group that matched more than once, only the last match counts. *)
  fun trees marks =
    let
      fun siblings ((Nfa_.Close, stop, _) :: earlier, found) =
            (case siblings (earlier, IntRedBlackMap.empty) of
               (children, (Nfa_.Open number, start, pos) :: earlier) =>
                 siblings (earlier,
                           IntRedBlackMap.insertWith #1
                             (found, number,
                              MatchTree.Match ({pos = pos, len = stop - start}, children)))
             | (_, earlier) => siblings (earlier, found))
        | siblings (earlier, found) = (IntRedBlackMap.listItems found, earlier)
    in
      #1 (siblings (marks, IntRedBlackMap.empty))
    end

  fun find (nfa : Nfa_.nfa) getc {rule, from, pos, len, rest = _} =
    let
      fun loop (paths, offset, here) =
        let
          val next = getc here
          fun mark (kind, marks) = (kind, offset, here) :: marks
          val paths = Nfa_.closure (nfa, from + offset = 0, not (isSome next), mark) paths
        in
          case if offset < len then next else NONE of
            SOME (c, rest) => loop (Nfa_.read c paths, offset + 1, rest)
          | NONE =>
              case List.find (fn (Nfa_.Accept r, _) => r = rule | _ => false) paths of
                SOME (_, marks) => trees marks
              | NONE => []
        end
    in
      if #hasGroups nfa then loop ([(#start nfa, [])], 0, pos) else []
    end
end
