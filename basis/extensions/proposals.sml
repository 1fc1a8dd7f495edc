(* Structures proposed for the Basis in 2015, as SML/NJ has them. *)

structure Fn =
struct
  fun id x = x
  fun const x _ = x
  fun apply (f, x) = f x
  val op o = op o
  fun curry f x y = f (x, y)
  fun uncurry f (x, y) = f x y
  fun flip f (x, y) = f (y, x)
  fun equal x y = x = y
  fun notEqual x y = x <> y

  fun repeat count =
    let fun loop count f x = if count = 0 then x else loop (count - 1) f (f x)
    in if count < 0 then raise Domain else loop count
    end
end

structure Either =
struct
  datatype ('left, 'right) either = INL of 'left | INR of 'right

  fun asLeft sum = case sum of INL x => SOME x | INR _ => NONE
  fun asRight sum = case sum of INL _ => NONE | INR x => SOME x
  fun isLeft sum = isSome (asLeft sum)
  fun isRight sum = isSome (asRight sum)
  fun proj (INL x | INR x) = x
  fun map (left, right) sum = case sum of INL x => INL (left x) | INR x => INR (right x)
  fun app actions sum : unit = proj (map actions sum)

  fun fold (left, right) (initial : 'b) sum : 'b =
    case sum of INL x => left (x, initial) | INR x => right (x, initial)

  fun partition sums = (List.mapPartial asLeft sums, List.mapPartial asRight sums)
end

signature REF =
sig
  datatype ref = datatype ref
  val ! : 'a ref -> 'a
  val := : 'a ref * 'a -> unit
  val exchange : 'a ref * 'a -> 'a
  val swap : 'a ref * 'a ref -> unit
  val app : ('a -> unit) -> 'a ref -> unit
  val map : ('a -> 'b) -> 'a ref -> 'b ref
  val modify : ('a -> 'a) -> 'a ref -> unit
end

structure Ref : REF =
struct
  datatype ref = datatype ref
  val ! = !
  val op := = op :=
  fun exchange (cell, x) = !cell before cell := x
  fun swap (a, b) = a := exchange (b, !a)
  fun app f cell : unit = f (!cell)
  fun map f cell = ref (f (!cell))
  fun modify f cell = cell := f (!cell)
end
