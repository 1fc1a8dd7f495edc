signature FORMAT_COMB =
sig
  type 'a format
  type ('a, 'b) fragment = 'a format -> 'b format
  type 'a glue = ('a, 'a) fragment
  type ('a, 't) element = ('a, 't -> 'a) fragment
  type 'a gg
  val format : (string, 'a) fragment -> 'a
  val format' : (string list -> 'b) -> ('b, 'a) fragment -> 'a
  val using : ('t -> string) -> ('a, 't) element
  val int : ('a, int) element
  val real : ('a, real) element
  val bool : ('a, bool) element
  val string : ('a, string) element
  val string' : ('a, string) element
  val char : ('a, char) element
  val char' : ('a, char) element
  val int' : StringCvt.radix -> ('a, int) element
  val real' : StringCvt.realfmt -> ('a, real) element
  val list : ('a, 'x) element -> ('a, 'x list) element
  val option : ('a, 'x) element -> ('a, 'x option) element
  val seq :
    (('x * 'a gg -> 'a gg) -> 'a gg -> 's -> 'a gg)
    -> 'a glue -> ('a, 'x) element -> ('a, 's) element
  val glue : ('a, 't) element -> 't -> 'a glue
  val elem : ('t -> 'a glue) -> ('a, 't) element
  val nothing : 'a glue
  val text : string -> 'a glue
  val sp : int -> 'a glue
  val nl : 'a glue
  val tab : 'a glue
  val listg : ('t -> 'a glue) -> 't list -> 'a glue
  val optiong : ('t -> 'a glue) -> 't option -> 'a glue
  val seqg :
    (('x * 'a gg -> 'a gg) -> 'a gg -> 's -> 'a gg) -> 'a glue -> ('x -> 'a glue) -> 's -> 'a glue
  type place
  val left : place
  val center : place
  val right : place
  val pad : place -> int -> ('a, 't) fragment -> ('a, 't) fragment
  val trim : place -> int -> ('a, 't) fragment -> ('a, 't) fragment
  val fit : place -> int -> ('a, 't) fragment -> ('a, 't) fragment
  val padl : int -> ('a, 't) fragment -> ('a, 't) fragment
  val padr : int -> ('a, 't) fragment -> ('a, 't) fragment
end

(* Danvy's functional unparsing. A format is a continuation that takes the output so
   far, reversed. *)
structure FormatComb :> FORMAT_COMB =
struct
  type 'a format = string list -> 'a
  type ('a, 'b) fragment = 'a format -> 'b format
  type 'a glue = ('a, 'a) fragment
  type ('a, 't) element = ('a, 't -> 'a) fragment
  type 'a gg = 'a glue option

  fun format' consume fragment = fragment (consume o rev) []
  fun format fragment = format' concat fragment

  fun text piece next output = next (piece :: output)
  fun nothing next = next
  fun sp count = text (StringCvt.padLeft #" " count "")
  fun nl next = text "\n" next
  fun tab next = text "\t" next

  fun glue element x next output = element next output x
  fun elem makeGlue next output x = makeGlue x next output
  fun using toString = elem (text o toString)

  fun int next = using Int.toString next
  fun real next = using Real.toString next
  fun bool next = using Bool.toString next
  fun string next = elem text next
  fun string' next = using String.toString next
  fun char next = using str next
  fun char' next = using Char.toString next
  fun int' radix = using (Int.fmt radix)
  fun real' style = using (Real.fmt style)

  fun seqg fold separator makeGlue items =
    let
      fun prepend (x, NONE) = SOME (makeGlue x)
        | prepend (x, SOME later) = SOME (makeGlue x o separator o later)
    in
      getOpt (fold prepend NONE items, nothing)
    end

  fun listg makeGlue items = text "[" o seqg foldr (text ", ") makeGlue items o text "]"

  fun optiong _ NONE = text "NONE"
    | optiong makeGlue (SOME x) = text "SOME(" o makeGlue x o text ")"

  fun list element = elem (listg (glue element))
  fun option element = elem (optiong (glue element))
  fun seq fold separator element = elem (seqg fold separator (glue element))

  (* How many of the characters that are added or removed belong on the left. *)
  type place = int -> int
  fun left count = count
  fun center count = count div 2
  fun right _ = 0

  fun padText place width piece =
    let val missing = Int.max (0, width - size piece)
    in StringCvt.padRight #" " width (StringCvt.padLeft #" " (size piece + place missing) piece)
    end

  fun trimText place width piece =
    if size piece <= width then piece else substring (piece, place (size piece - width), width)

  fun adjusted change fragment next output =
    fragment (fn own => next (change (concat (rev own)) :: output)) []

  fun pad place width = adjusted (padText place width)
  fun trim place width = adjusted (trimText place width)
  fun fit place width = adjusted (padText place width o trimText place width)
  fun padl width = pad left width
  fun padr width = pad right width
end
