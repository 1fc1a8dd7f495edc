structure Json :> sig
  datatype t = Null | Bool of bool | Num of real | Arr of t list | Obj of (string * t) list
  (* The text is "no" JSON. *)
  exception Syntax of string * int
  exception Deep of t
  exception Empty
  (* Nests a value. *)
  val nest : int * t -> t
  val fail : int -> unit
end = struct
  datatype t = Null | Bool of bool | Num of real | Arr of t list | Obj of (string * t) list
  exception Syntax of string * int and Deep of t and Empty
  fun nest (depth, value) = if depth = 0 then value else nest (depth - 1, Arr [value])
  fun fail 0 = raise Empty
    | fail 1 = raise Deep (Arr [Num 1.0])
    | fail n = raise Syntax ("bad", n)
end

structure Queue :> sig
  type 'a t
  val empty : 'a t
  val push : 'a t * 'a -> 'a t
  val list : 'a t -> 'a list
end = struct
  type 'a t = 'a list
  val empty = []
  fun push (queue, item) = item :: queue
  val list = rev
end

exception Syntax of string * int
datatype 'a tree = Leaf | Node of 'a tree * 'a * 'a tree
datatype figure = Box of {w : int, h : int} | Tag of int option option vector | Cell of int ref

fun total Leaf = 0
  | total (Node (left, n, right)) = total left + n + total right

(* Multiplies each item. *)
fun scale (factor : real) items = map (fn x => factor * x) items
fun area {w, h} : int = w * h
fun corner n = {x = n + 1, y = Int.toString n}
fun twice f (x : int) : int = f (f x)
fun catching f = (f (); "nothing") handle Json.Syntax (why, _) => why | Json.Empty => "empty"
fun same (x, y) = x = y
val sizes = [1, 2]
val magnitude = _import "labs" : int -> int;
