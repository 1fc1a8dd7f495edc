signature LIST_XPROD =
sig
  val app : ('a * 'b -> unit) -> 'a list * 'b list -> unit
  val map : ('a * 'b -> 'c) -> 'a list * 'b list -> 'c list
  val fold : ('a * 'b * 'c -> 'c) -> 'c -> 'a list * 'b list -> 'c
  val appX : ('a * 'b -> 'c) -> 'a list * 'b list -> unit
  val mapX : ('a * 'b -> 'c) -> 'a list * 'b list -> 'c list
  val foldX : ('a * 'b * 'c -> 'c) -> 'a list * 'b list -> 'c -> 'c
end

structure ListXProd : LIST_XPROD =
struct
  fun fold f initial (xs, ys) =
    foldl (fn (x, result) => foldl (fn (y, result) => f (x, y, result)) result ys) initial xs

  fun app f lists = fold (fn (x, y, ()) => f (x, y)) () lists
  fun map f lists = rev (fold (fn (x, y, done) => f (x, y) :: done) [] lists)
  fun appX f lists = app (ignore o f) lists
  val mapX = map
  fun foldX f lists initial = fold f initial lists
end

signature LIST_FORMAT =
sig
  val fmt : {init : string, sep : string, final : string, fmt : 'a -> string} -> 'a list -> string
  val listToString : ('a -> string) -> 'a list -> string
  val scan :
    {init : string, sep : string, final : string,
     scan : (char, 'b) StringCvt.reader -> ('a, 'b) StringCvt.reader}
    -> (char, 'b) StringCvt.reader -> ('a list, 'b) StringCvt.reader
end

structure ListFormat : LIST_FORMAT =
struct
  fun fmt {init, sep, final, fmt} items =
    concat [init, String.concatWith sep (map fmt items), final]

  fun listToString f items = fmt {init = "[", sep = ",", final = "]", fmt = f} items

  fun scan {init, sep, final, scan} getc stream =
    let
      val skip = StringCvt.skipWS getc
      fun after (text, stream) = Option.map #2 (ParserComb.string text getc (skip stream))
      fun finish (items, stream) = Option.map (fn rest => (rev items, rest)) (after (final, stream))
      fun more (items, stream) =
        case Option.mapPartial (scan getc o skip)
               (if null items then SOME stream else after (sep, stream)) of
          SOME (item, rest) => more (item :: items, rest)
        | NONE => finish (items, stream)
    in
      Option.mapPartial (fn rest => more ([], rest)) (after (init, stream))
    end
end
