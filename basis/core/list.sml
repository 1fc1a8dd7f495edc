signature LIST =
sig
  datatype list = datatype list
  exception Empty
  val null : 'a list -> bool
  val length : 'a list -> int
  val @ : 'a list * 'a list -> 'a list
  val hd : 'a list -> 'a
  val tl : 'a list -> 'a list
  val last : 'a list -> 'a
  val getItem : 'a list -> ('a * 'a list) option
  val nth : 'a list * int -> 'a
  val take : 'a list * int -> 'a list
  val drop : 'a list * int -> 'a list
  val rev : 'a list -> 'a list
  val concat : 'a list list -> 'a list
  val revAppend : 'a list * 'a list -> 'a list
  val app : ('a -> unit) -> 'a list -> unit
  val map : ('a -> 'b) -> 'a list -> 'b list
  val mapPartial : ('a -> 'b option) -> 'a list -> 'b list
  val find : ('a -> bool) -> 'a list -> 'a option
  val filter : ('a -> bool) -> 'a list -> 'a list
  val partition : ('a -> bool) -> 'a list -> 'a list * 'a list
  val foldl : ('a * 'b -> 'b) -> 'b -> 'a list -> 'b
  val foldr : ('a * 'b -> 'b) -> 'b -> 'a list -> 'b
  val exists : ('a -> bool) -> 'a list -> bool
  val all : ('a -> bool) -> 'a list -> bool
  val tabulate : int * (int -> 'a) -> 'a list
  val collate : ('a * 'a -> order) -> 'a list * 'a list -> order
end

(* Each higher-order function keeps its loop local and calls its argument in one place, so that
   the optimiser can inline the two into the caller. *)
structure List : LIST =
struct
  datatype list = datatype list
  exception Empty = Empty

  fun null [] = true
    | null _ = false

  fun hd (x :: _) = x
    | hd [] = raise Empty

  fun tl (_ :: rest) = rest
    | tl [] = raise Empty

  fun getItem (x :: rest) = SOME (x, rest)
    | getItem [] = NONE

  fun foldl f initial items =
    let
      fun loop ([], result) = result
        | loop (x :: rest, result) = loop (rest, f (x, result))
    in
      loop (items, initial)
    end

  fun length items = foldl (fn (_, count) => count + 1) 0 items
  fun revAppend (items, tail) = foldl op :: tail items
  fun rev items = revAppend (items, [])

  fun foldr f initial items =
    let
      fun loop [] = initial
        | loop (x :: rest) = f (x, loop rest)
    in
      loop items
    end

  fun append ([], tail) = tail
    | append ([a], tail) = a :: tail
    | append ([a, b], tail) = a :: b :: tail
    | append ([a, b, c], tail) = a :: b :: c :: tail
    | append (a :: b :: c :: d :: rest, tail) = a :: b :: c :: d :: append (rest, tail)

  fun items @ [] = items
    | items @ tail = append (items, tail)

  fun concat [] = []
    | concat (items :: rest) = items @ concat rest

  fun last [x] = x
    | last (_ :: rest) = last rest
    | last [] = raise Empty

  fun drop (items, count) =
    let
      fun loop (rest, 0) = rest
        | loop (_ :: rest, n) = loop (rest, n - 1)
        | loop ([], n) = raise Subscript_.ofIndex (count, count - n)
    in
      if count < 0 then raise Subscript_.ofIndex (count, length items) else loop (items, count)
    end

  fun nth (items, index) =
    case drop (items, index) of
      x :: _ => x
    | [] => raise Subscript_.ofIndex (index, index)

  fun take (items, count) =
    let
      fun loop (_, 0) = []
        | loop (x :: rest, n) = x :: loop (rest, n - 1)
        | loop ([], n) = raise Subscript_.ofRange (0, count, count - n)
    in
      if count < 0 then raise Subscript_.ofRange (0, count, length items) else loop (items, count)
    end

  fun app f items =
    let
      fun loop [] = ()
        | loop (x :: rest) = (f x : unit; loop rest)
    in
      loop items
    end

  fun map f items =
    let
      fun loop [] = []
        | loop (x :: rest) = f x :: loop rest
    in
      loop items
    end

  fun mapPartial f items =
    let
      fun loop [] = []
        | loop (x :: rest) = case f x of SOME y => y :: loop rest | NONE => loop rest
    in
      loop items
    end

  fun filter keep items =
    let
      fun loop [] = []
        | loop (x :: rest) = if keep x then x :: loop rest else loop rest
    in
      loop items
    end

  fun partition test items =
    let
      fun loop ([], passed, failed) = (rev passed, rev failed)
        | loop (x :: rest, passed, failed) =
            if test x then loop (rest, x :: passed, failed) else loop (rest, passed, x :: failed)
    in
      loop (items, [], [])
    end

  fun find test items =
    let
      fun loop [] = NONE
        | loop (x :: rest) = if test x then SOME x else loop rest
    in
      loop items
    end

  fun exists test items =
    let
      fun loop [] = false
        | loop (x :: rest) = test x orelse loop rest
    in
      loop items
    end

  fun all test items =
    let
      fun loop [] = true
        | loop (x :: rest) = test x andalso loop rest
    in
      loop items
    end

  fun tabulate (count, f) =
    let fun loop i = if i < count then f i :: loop (i + 1) else []
    in if count < 0 then raise Size else loop 0
    end

  fun collate compare (left, right) =
    let
      fun loop ([], []) = EQUAL
        | loop ([], _) = LESS
        | loop (_, []) = GREATER
        | loop (x :: xs, y :: ys) =
            case compare (x, y) of EQUAL => loop (xs, ys) | unequal => unequal
    in
      loop (left, right)
    end
end

val op @ = List.@
val app = List.app
val foldl = List.foldl
val foldr = List.foldr
val hd = List.hd
val length = List.length
val map = List.map
val null = List.null
val rev = List.rev
val tl = List.tl
