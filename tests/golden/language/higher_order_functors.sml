(* SML/NJ's functors: nested, curried, passed and returned. *)
signature SHOW = sig type t val x : t val show : t -> string end
fun say text = print (text ^ "\n")
structure I = struct type t = int val x = 7 val show = Int.toString val extra = 0 end
structure B = struct type t = bool val x = true val show = Bool.toString end

functor Twice (A : SHOW) = struct
  type t = A.t list
  val x = [A.x, A.x]
  val another = ()
  fun show items = "[" ^ String.concatWith "," (map A.show items) ^ "]"
end

functor Pair (A : SHOW) (B : SHOW) = struct
  type t = A.t * B.t
  val x = (A.x, B.x)
  fun show (a, b) = "(" ^ A.show a ^ "," ^ B.show b ^ ")"
end
structure P = Pair (I) (B)
functor WithBool = Pair (B)
structure Q = WithBool (P)
val () = say (Q.show (false, (1, true)))

(* The types that an actual functor makes show through the functor that applies it. *)
funsig MAP (A : SHOW) = SHOW
functor Compose (functor F : MAP functor G : MAP) (A : SHOW) = F (G (A))
structure C = Compose (functor F = Twice functor G = WithBool) (I)
val () = say (C.show ((false, 2) :: C.x))
functor Square (functor F : MAP) (A : SHOW) = Compose (functor F = F functor G = F) (A)
functor Fourth = Square (functor F = Square (functor F = Twice))
structure D = Fourth (B)
val () = say (D.show [[[[false]], []]])

(* A functor may want less than it is given. *)
functor Constant (A : sig end) = I
structure K = Compose (functor F = Constant functor G = Twice) (B)
val () = say (K.show (K.x + 1))

(* Each application has its effects, and makes its exceptions, in order. *)
structure Tools : sig
  val count : int ref
  functor Fresh (val name : string) (val n : int) :
    sig exception E datatype d = D of int * int val d : d end
end = struct
  val count = ref 0
  functor Fresh (val name : string) (val n : int) = struct
    val () = (count := !count + n; say name)
    datatype d = D of int * int
    val d = D (n, !count)
    exception Unseen and E
  end
end
functor Named = Tools.Fresh (val name = "fresh")
structure E1 = Named (val n = 1)
open Tools
structure E2 = Fresh (val name = "opened") (val n = 2)
val () = (raise E1.E) handle E2.E => say "the same" | E1.E => say "different"
val () = case E2.d of E2.D (n, total) => say (Int.toString (10 * n + total))

(* A nested functor sees its surroundings. *)
functor Outer (A : SHOW) = struct
  datatype tag = Tag of A.t
  functor Inner (B : SHOW) = struct
    val both = (Tag A.x, B.x)
    fun show (Tag a, b) = A.show a ^ "/" ^ B.show b
  end
end
structure O = Outer (I)
structure N = O.Inner (B)
val () = say (N.show (O.Tag 3, #2 N.both))

structure Sealed :> sig functor F : MAP end = struct functor F = Twice end
structure S = Sealed.F (I)
val () = say (S.show S.x)
functor Thin : MAP = let structure Unused = I in Twice end
structure T = Thin (B)
val () = say (T.show (false :: T.x))

functor Box (type t) = struct datatype box = Box of t end
structure Boxed : sig datatype box = Box of string end = Box (type t = string)
val () = case Boxed.Box "boxed" of Boxed.Box text => say text
