(* Closed sessions stay subscribed, and each hook holds the body of its request. *)
structure Bus :> sig
  type t
  val new : unit -> t
  val subscribe : t * (int -> unit) -> unit
  val publish : t * int -> unit
end = struct
  type t = (int -> unit) list ref
  fun new () = ref []
  fun subscribe (bus, hook) = bus := hook :: !bus
  fun publish (bus, event) = List.app (fn hook => hook event) (!bus)
end
type request = {id : int, body : string list}
type server = {cache : request list array, bus : Bus.t, hits : int ref}
fun newServer () : server = {cache = Array.array (50, []), bus = Bus.new (), hits = ref 0}
fun request id : request = {id = id, body = List.tabulate (20, fn i => Int.toString (id + i))}
fun listen (s : server) (r : request) =
  Bus.subscribe (#bus s, fn t => if t = #id r then #hits s := length (#body r) else ())
fun main count =
  let
    val s = newServer ()
    fun serve id =
      let val r = request id
      in Array.update (#cache s, id mod 50, [r]); listen s r;
         if id mod 1000 = 0 then Bus.publish (#bus s, id) else ()
      end
    fun loop id = if id > count then () else (serve id; loop (id + 1))
  in loop 1; print (Int.toString (!(#hits s)) ^ "\n") end
val () = main 4000
