structure TimeLimit :
sig
  exception TimeOut
  val timeLimit : Time.time -> ('a -> 'b) -> 'a -> 'b
end =
struct
  exception TimeOut

  (* The limits in force, innermost first: each a time, and how to give up the work. *)
  val limits : (int * (unit -> unit)) list ref = ref []
  val isWatched = ref false

  fun now () = _primitive "clock_read" 1

  fun check () =
    case List.find (fn (due, _) => due <= now ()) (rev (!limits)) of
      SOME (_, giveUp) => giveUp ()
    | NONE => ()

  (* The work's own handlers do not see `TimeOut`. It is left as by a `throw`. *)
  fun timeLimit time f x =
    let
      val (outer, undoers) = (!limits, !Interruptions_.undoers)
      val due = now () + Time_.clampedMicroseconds time handle Overflow => valOf Int.maxInt
      fun restore () = (limits := outer; Interruptions_.undoers := undoers)
      fun attempt caller =
        let fun giveUp () = (restore (); MLton.Cont.throw' (caller, fn () => raise TimeOut))
        in
          Interruptions_.undoers := restore :: undoers;
          limits := (due, giveUp) :: outer;
          (f x handle failure => (restore (); raise failure)) before restore ()
        end
    in
      Interruptions_.watch (isWatched, check);
      MLton.Cont.callcc attempt
    end
end
