(* LR tables. Each state's lists are spread into arrays, so that the parser never searches. *)
structure LrTable : LR_TABLE =
struct
  datatype ('a, 'b) pairlist = EMPTY | PAIR of 'a * 'b * ('a, 'b) pairlist
  datatype state = STATE of int
  datatype term = T of int
  datatype nonterm = NT of int
  datatype action = SHIFT of state | REDUCE of int | ACCEPT | ERROR
  exception Goto of state * nonterm

  type table =
    {actions : ((term, action) pairlist * action) array, gotos : (nonterm, state) pairlist array,
     actionRows : action array vector, gotoRows : state array vector,
     numStates : int, numRules : int, initialState : state}

  val noState = STATE ~1

  (* The array ends with the last key that `pairs` has. *)
  fun spread number (pairs, default) =
    let
      fun width (EMPTY, most) = most
        | width (PAIR (key, _, rest), most) = width (rest, Int.max (most, number key + 1))
      val row = Array.array (width (pairs, 0), default)
      fun fill EMPTY = row
        | fill (PAIR (key, value, rest)) = (Array.update (row, number key, value); fill rest)
    in
      fill pairs
    end

  fun mkLrTable {actions, gotos, numStates, numRules, initialState} : table =
    {actions = actions, gotos = gotos,
     actionRows = Vector.map (spread (fn T term => term)) (Array.vector actions),
     gotoRows =
       Vector.map (fn pairs => spread (fn NT nonterm => nonterm) (pairs, noState))
         (Array.vector gotos),
     numStates = numStates, numRules = numRules, initialState = initialState}

  fun numStates (table : table) = #numStates table
  fun numRules (table : table) = #numRules table
  fun initialState (table : table) = #initialState table
  fun describeActions (table : table) (STATE state) = Array.sub (#actions table, state)
  fun describeGoto (table : table) (STATE state) = Array.sub (#gotos table, state)

  fun action (table : table) (STATE state, T term) =
    let val row = Vector.sub (#actionRows table, state)
    in
      if term < Array.length row then Array.sub (row, term)
      else #2 (Array.sub (#actions table, state))
    end

  fun goto (table : table) (STATE state, NT nonterm) =
    let
      val row = Vector.sub (#gotoRows table, state)
      val target = if nonterm < Array.length row then Array.sub (row, nonterm) else noState
    in
      if target = noState then raise Goto (STATE state, NT nonterm) else target
    end
end

structure Token_ : TOKEN =
struct
  structure LrTable = LrTable
  datatype ('value, 'pos) token = TOKEN of LrTable.term * ('value * 'pos * 'pos)
  fun sameToken (TOKEN (term, _), TOKEN (other, _)) = term = other
end
