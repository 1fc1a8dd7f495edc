(* Shows any value as Poly/ML would, given a description of its type. The compiler writes the
   descriptions; frontend/statics/descriptors.py has their grammar. *)

structure Show_ :> sig
  val value : string -> 'a -> string
  val brief : string -> 'a -> string
  val exn : exn -> string

  (* The same, and on a second line what a Match, a Bind or a Subscript has to tell. *)
  val uncaught : exn -> string

  (* A description whose parameters stand for other types, as far as those are known. *)
  type view
  val view : string * view list -> view
  val viewed : view -> 'a -> string

  (* How much `brief` shows: levels of nesting, and of one sequence, string or integer. *)
  val depth : int ref
  val items : int ref
  val characters : int ref
  val digits : int ref
end =
struct
  datatype shape =
      Leaf of string
    | Container of string * shape
    | Tuple of shape list
    | Record of (string * shape) list
    | Data of int * shape list
    | Parameter of int

  (* A shape with the meaning of the names in it: the datatypes and the current parameters. *)
  datatype view = View of shape * (string * int * shape option) vector vector * view list

  (* Stands for a value of any type. *)
  type any = exn

  val cast = _primitive "cast"
  val identical = _primitive "identical"
  val field = _primitive "unsafe_record_field"
  val constructorTag = _primitive "unsafe_constructor_tag"
  val constructorArgument = _primitive "unsafe_constructor_argument"
  val exceptionType = _primitive "exception_type"
  val exceptionArgument = _primitive "unsafe_exception_argument"

  fun read description =
    let
      val words = ref (String.tokens (fn c => c = #" ") description)
      fun word () = hd (!words) before words := tl (!words)
      fun number () = CharVector.foldl (fn (c, n) => 10 * n + ord c - ord #"0") 0 (word ())
      fun several item = List.tabulate (number (), fn _ => item ())
      fun shape () =
        case word () of
          "tuple" => Tuple (several shape)
        | "record" => Record (several (fn () => (word (), shape ())))
        | "data" => Data (number (), several shape)
        | "parameter" => Parameter (number ())
        | name as ("list" | "vector" | "array" | "array2" | "ref") => Container (name, shape ())
        | name => Leaf name
      fun argument () = if hd (!words) = "none" then (word (); NONE) else SOME (shape ())
      fun datatypes found =
        if null (!words) then Vector.fromList (rev found)
        else datatypes (vector (several (fn () => (word (), number (), argument ()))) :: found)
    in
      View (shape (), datatypes [], [])
    end

  fun view (description, parameters) =
    case read description of View (shape, datatypes, _) => View (shape, datatypes, parameters)

  fun parameter (views, index) =
    List.nth (views, index) handle Subscript => View (Leaf "?", Vector.fromList [], [])

  fun quoted text = "\"" ^ String.toString text ^ "\""

  fun leaf (name, x : any) =
    case name of
      ("int" | "int8" | "int16" | "int31" | "int32") => Int.toString (cast x)
    | "int64" => Int64.toString (cast x)
    | ("word" | "word8" | "word16" | "word31" | "word32") => "0wx" ^ Word.toString (cast x)
    | "word64" => "0wx" ^ Word64.toString (cast x)
    | ("real" | "real32") => Real.toString (cast x)
    | "char" => "#" ^ quoted (str (cast x))
    | "bool" => if cast x then "true" else "false"
    | "time" => Time.toString (cast x)
    | "fn" => "fn"
    | _ => "?"

  (* Each mutable cell is compared with those around it, to stop at a cycle. *)
  val deepestCell = 10000

  (* A place needs parentheses around what binds no tighter than its level, unless that has the
     one fixity that it tolerates. A fixity is twice a level, plus one if it groups rightward. *)
  val anywhere = (0, 0)
  val application = 22
  val operand = (application div 2, 0)

  (* `parts` bounds the whole value. *)
  type limits = {parts : int, depth : int, items : int, characters : int, digits : int}

  fun text ({parts, depth, items, characters, digits} : limits) (view, x : any) =
    let
      val pieces = ref []
      val fuel = ref parts
      val levelsLeft = ref depth
      fun put piece = pieces := piece :: !pieces
      fun more count = concat ["... (* ", Int.toString count, " more *)"]
      fun between (opening, closing) show items =
        ( put opening
        ; foldl (fn (item, separator) => (put separator; show item; ", ")) "" items
        ; put closing
        )
      fun series opening show (count, next) =
        let
          fun from index =
            if index = count then ()
            else
              ( if index > 0 then put ", " else ()
              ; if index >= items orelse !fuel <= 0 then put (more (count - index))
                else (show (next index); from (index + 1))
              )
        in
          put opening; from 0; put "]"
        end
      fun clipped (show, whole, most) =
        if size whole <= most then put (show whole)
        else (put (show (substring (whole, 0, most))); put (more (size whole - most)))
      fun string whole =
        ( clipped (quoted, whole, characters)
        ; fuel := !fuel - Int.min (size whole, characters) div 8
        )
      fun numbered items = ListPair.zip (List.tabulate (length items, fn i => i), items)

      fun show (View (Parameter index, _, parameters), x, place, cells) =
            show (parameter (parameters, index), x, place, cells)
        | show (view as View (Leaf _, _, _), x, place, cells) = write (view, x, place, cells)
        | show arguments =
            if !fuel <= 0 orelse !levelsLeft <= 0 then put "..."
            else (levelsLeft := !levelsLeft - 1; write arguments; levelsLeft := !levelsLeft + 1)

      and write (View (shape, datatypes, parameters), x, (level, tolerated), cells) =
        let
          val () = fuel := !fuel - 1
          fun view shape = View (shape, datatypes, parameters)
          fun part shape x = show (view shape, x, anywhere, cells)
          fun enclosed fixity write =
            if fixity div 2 > level orelse fixity = tolerated then write ()
            else (put "("; write (); put ")")
          fun applied (name, view, argument, cells) =
            enclosed application (fn () =>
              (put (name ^ " "); show (view, argument, operand, cells)))
          fun cell (x : any) contents =
            if length cells >= deepestCell orelse List.exists (fn c => identical (c, x)) cells
            then put "..."
            else contents (x :: cells)
          fun sequence (item, count, sub) cells =
            enclosed application (fn () =>
              series "fromList[" (fn x => show (view item, x, anywhere, cells)) (count, sub))
          fun bytes (length, sub) all =
            sequence (Leaf "word8", length all, fn i => cast (sub (all, i))) cells
          fun list (item, all) =
            let val rest = ref all
            in series "[" (part item) (length all, fn _ => hd (!rest) before rest := tl (!rest))
            end
          fun data (cases, arguments) =
            let
              val count = Vector.length cases
              fun resolved (Parameter index) = parameter (parameters, index)
                | resolved shape = view shape
              fun inner shape = View (shape, datatypes, map resolved arguments)
              fun side (shape, index, fixity) =
                show
                  ( inner shape, field (constructorArgument (x, count), index)
                  , (fixity div 2, if fixity mod 2 = index then fixity else 0), cells
                  )
            in
              case Vector.sub (cases, constructorTag (x, count)) of
                (name, _, NONE) => put name
              | (name, 0, SOME shape) =>
                  applied (name, inner shape, constructorArgument (x, count), cells)
              | (name, fixity, SOME (Tuple [left, right])) =>
                  enclosed fixity (fn () =>
                    (side (left, 0, fixity); put (" " ^ name ^ " "); side (right, 1, fixity)))
              | (name, _, SOME shape) =>
                  applied ("op " ^ name, inner shape, constructorArgument (x, count), cells)
            end
        in
          case shape of
            Tuple shapes =>
              between ("(", ")") (fn (i, shape) => part shape (field (x, i))) (numbered shapes)
          | Record fields =>
              between ("{", "}")
                (fn (i, (label, shape)) => (put (label ^ " = "); part shape (field (x, i))))
                (numbered fields)
          | Container ("list", item) => list (item, cast x)
          | Container ("vector", item) =>
              sequence (item, Vector.length (cast x), fn i => Vector.sub (cast x, i)) cells
          | Container ("array", item) =>
              cell x (sequence (item, Array.length (cast x), fn i => Array.sub (cast x, i)))
          | Container ("array2", item) =>
              let
                fun row i = List.tabulate (Array2.nCols (cast x), fn j => Array2.sub (cast x, i, j))
                val items = field (x, 0) (* The record around them has no identity. *)
              in
                cell items (sequence (Container ("list", item), Array2.nRows (cast x), cast o row))
              end
          | Container (_, item) =>
              cell x (fn cells => applied ("ref", view item, !(cast x), cells))
          | Data (index, arguments) => data (Vector.sub (datatypes, index), arguments)
          | Leaf "exn" =>
              (case exceptionType x of
                 "" => put (exnName x)
               | description =>
                   if !fuel < 0 then put "..."
                   else applied (exnName x, read description, exceptionArgument x, cells))
          | Leaf "string" => string (cast x)
          | Leaf "substring" => string (Substring.string (cast x))
          | Leaf "char_array" => string (CharArray.vector (cast x))
          | Leaf "byte_array" => bytes (Word8Array.length, Word8Array.sub) (cast x)
          | Leaf "byte_vector" => bytes (Word8Vector.length, Word8Vector.sub) (cast x)
          | Leaf "intinf" => clipped (fn text => text, IntInf.toString (cast x), digits)
          | Leaf name => put (leaf (name, x))
          | Parameter _ => put "?"
        end
    in
      show (view, x, anywhere, []);
      concat (rev (!pieces))
    end

  val most = 0x3FFFFFFFFFFFFFFF
  val whole = {parts = most, depth = most, items = most, characters = most, digits = most}
  val screenful = {parts = 2000, depth = most, items = 500, characters = 4000, digits = 4000}

  val depth = ref (#depth screenful)
  val items = ref (#items screenful)
  val characters = ref (#characters screenful)
  val digits = ref (#digits screenful)

  (* Room for longer sequences makes as much more for the whole value. *)
  fun chosen () =
    let val items = Int.min (!items, Bounds_.maxLength)
    in
      {parts = Int.max (#parts screenful, items * #parts screenful div #items screenful),
       depth = !depth, items = items,
       characters = Int.max (0, !characters), digits = Int.max (0, !digits)}
    end

  fun value description x = text whole (read description, cast x)
  fun brief description x = text (chosen ()) (read description, cast x)
  fun exn e = text screenful (View (Leaf "exn", Vector.fromList [], []), e)
  fun viewed view x = text screenful (view, cast x)

  val isSmall = _primitive "is_small"

  fun outOfBounds (place : any, length) =
    (if isSmall place then "index " ^ Int.toString (cast place)
     else "start " ^ Int.toString (field (place, 0)) ^ ", count " ^ Int.toString (field (place, 1)))
    ^ ", length " ^ Int.toString length

  fun unmatched (values : (string * any) list) =
    (if length values = 1 then "unmatched value: " else "unmatched arguments: ")
    ^ String.concatWith ", " (map (fn (description, x) => viewed (read description) x) values)

  fun uncaught e =
    if exceptionType e <> "" orelse isSmall (exceptionArgument e : any) then exn e
    else if exnName e = "Subscript" then "Subscript\n" ^ outOfBounds (exceptionArgument e)
    else exnName e ^ "\n" ^ unmatched (exceptionArgument e)
end
