(* The debugger's part inside the machine. gvm/debugger/instrumenting.py writes the calls of it. *)

structure Debug_ :> sig
  (* Any value. A frame is a record of its depth, its site, its caller's frame and its variables. *)
  type value

  (* For the instrumented program. *)
  val bottom : value
  val top : value ref
  val levels : int array ref
  val returnLevel : int ref
  val globals : value array ref
  val reach : (value -> unit) ref
  val returned : (value * value -> unit) ref
  val raising : value * exn -> 'a
  val passing : value * exn -> 'a
  val handled : unit -> unit

  (* For the user's expressions, at each call and each turn of a loop. *)
  val poll : unit -> unit

  (* For the debugger. `prepare` takes the counts of sites and of globals, and what to call at a
     stop, with its reason, the frame and the value at hand. It gives the levels. *)
  val prepare : int * int * (int * value * value -> unit) -> value
  val arm : int * int * int list * bool -> unit
  val setCondition : int * value option -> unit
  val evaluate : value * value -> bool * value  (* False comes with an exception. *)
  val lastRaise : unit -> value * value
  val globalAt : int -> value
  val field : value * int -> value
  val number : value -> int option
  val contents : value -> value
  val items : string * value * int * int -> int * value list
  val tag : value * int -> int
  val argument : value * int -> value
  val text : value -> string
  val show : string * value -> string
  val showException : value -> string
  val nameOfException : value -> string
  val isInterruption : value -> bool
end =
struct
  type value = exn

  val cast = _primitive "cast"
  val field = _primitive "unsafe_record_field"

  val nothing : value = cast 0
  val bottom : value = cast (0, ~1, 0)
  val top = ref bottom  (* The caller's frame, for a function that is entered through a closure. *)

  (* A site stops the frames that are no deeper than its level. *)
  val levels : int array ref = ref (cast 0)
  val stepLevel = ref 0
  val returnLevel = ref 0
  val conditions : (value -> bool) option array ref = ref (cast 0)
  val stopsAtRaise = ref false
  val isAside = ref false  (* The debugger is running an expression of its own. *)
  val globals : value array ref = ref (cast 0)
  val host : (int * value * value -> unit) ref = ref ignore

  val raised = ref (bottom, nothing)
  val unwinding = ref nothing

  val atSite = 0 and atReturn = 1 and atRaise = 2 and atFailedCondition = 3 and atCondition = 4

  exception Interrupted

  (* To pause the program, the debugger raises every level. No site has the first. *)
  fun isPausing () = Array.sub (!levels, 0) >= 0

  fun poll () = if isPausing () then raise Interrupted else ()

  (* Does the work without a stop, and leaves no mark on the frames. *)
  fun aside (work, frame) =
    let
      val saved = (!top, !raised, !unwinding)
      fun restore () =
        (top := #1 saved; raised := #2 saved; unwinding := #3 saved; isAside := false)
      val () = (isAside := true; top := frame)
      val result = work frame handle failure => (restore (); raise failure)
    in
      restore (); result
    end

  (* Once more aside, since an expression that fills the stack has no chance to restore anything. *)
  fun stop (reason, frame, x) = aside (fn _ => !host (reason, frame, x), frame)

  fun reach frame =
    if !isAside then poll ()
    else
      case Array.sub (!conditions, field (frame, 1)) of
        NONE => stop (atSite, frame, nothing)
      | SOME holds =>
          if field (frame, 0) <= !stepLevel orelse isPausing () then stop (atSite, frame, nothing)
          else if aside (holds, frame)
                  handle Interrupted => (stop (atSite, frame, nothing); false)
                       | failure => (stop (atFailedCondition, frame, failure); false)
          then stop (atCondition, frame, nothing)
          else ()

  fun returned (frame, result) = if !isAside then () else stop (atReturn, frame, result)

  (* In refs, these two are not inlined at their thousands of uses. *)
  val reach = ref reach and returned = ref returned

  fun raising (frame, failure) =
    ( raised := (frame, failure)
    ; unwinding := failure
    ; if !stopsAtRaise andalso not (!isAside) then stop (atRaise, frame, failure) else ()
    ; raise failure
    )

  (* What comes out of the Basis counts as raised by the call that it first passes. *)
  fun passing (frame, failure) =
    if _primitive "identical" (failure, !unwinding) then raise failure else raising (frame, failure)

  fun handled () = unwinding := nothing

  fun prepare (sites, variables, stop) =
    ( levels := Array.array (sites, ~1)
    ; conditions := Array.array (sites, NONE)
    ; globals := Array.array (variables, nothing)
    ; host := stop
    ; cast (!levels)
    )

  fun arm (step, return, breakpoints, atRaises) =
    ( Array.modify (fn _ => step) (!levels)
    ; app (fn site => Array.update (!levels, site, valOf Int.maxInt)) breakpoints
    ; Array.update (!levels, 0, ~1)
    ; stepLevel := step
    ; returnLevel := return
    ; stopsAtRaise := atRaises
    ; isAside := false
    )

  fun setCondition (site, test) = Array.update (!conditions, site, cast test)
  fun evaluate (code, frame) = (true, aside (cast code, frame)) handle failure => (false, failure)
  fun lastRaise () = !raised
  fun globalAt index = Array.sub (!globals, index)
  fun number (x : value) = if _primitive "is_small" x then SOME (cast x) else NONE
  fun contents x = !(cast x)

  (* The length of a sequence, and at most `count` of its items. *)
  fun items (kind, x, start, count) =
    let
      val all =
        case kind of
          "list" => Vector.fromList (cast x)
        | "array" => Array.vector (cast x)
        | _ => cast x
      val length = Vector.length all
      val taken = Int.max (0, Int.min (count, length - start))
    in
      (length, List.tabulate (taken, fn index => Vector.sub (all, start + index)))
    end

  fun tag (x, siblings) = _primitive "unsafe_constructor_tag" (x, siblings)
  fun argument (x, siblings) = _primitive "unsafe_constructor_argument" (x, siblings)
  fun text x = cast x

  fun show (description, x) = Show_.brief description x
  val showException = Show_.uncaught
  val nameOfException = exnName
  fun isInterruption Interrupted = true | isInterruption _ = false
end
