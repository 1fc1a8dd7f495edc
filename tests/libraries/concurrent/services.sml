(* Pre-emption, and what is built on channels. *)
open CML
fun say text = print (text ^ "\n")
val number = say o Int.toString
fun run main = ignore (RunCML.doit (main, SOME (Time.fromMilliseconds 1)))

(* Neither loop waits for anything, so each ends only if the other is given a turn. *)
val () = run (fn () =>
  let val (asked, answered) = (ref false, ref false)
  in
    spawn (fn () => (while not (!asked) do (); answered := true));
    sync (timeOutEvt (Time.fromMilliseconds 2));
    asked := true;
    while not (!answered) do ();
    say "shared"
  end)

val () = run (fn () =>
  let
    val news = Multicast.mChannel ()
    val early = Multicast.port news
    val () = Multicast.multicast (news, 1)
    val (late, twin) = (Multicast.port news, Multicast.copy early)
    val reader = spawn (fn () => number (Multicast.recv late))
  in
    Multicast.multicast (news, 2);
    sync (joinEvt reader);
    app (number o Multicast.recv) [early, early, twin]
  end)

val () = run (fn () =>
  let
    val {call, entryEvt} = SimpleRPC.mkRPC_InOut (fn (x, sum) => (x + sum, x + sum))
    fun serve sum = serve (sync (entryEvt sum))
  in
    spawnc serve 0;
    app (number o call) [3, 4]
  end)

val requests : int chan = channel ()
val () = RunCML.logChannel ("requests", requests)
val () =
  RunCML.logServer ("server", fn () => ignore (spawnc send (requests, 5)), fn () => say "stop")
val () =
  (run (fn () => ());
   run (fn () => (number (recv requests); say (PolyML.makestring (recvPoll requests)))))
val () = (RunCML.unlogAll (); RunCML.unlogServer "server" handle RunCML.Unlog => say "unlogged")

val () = TraceCML.setUncaughtFn (fn (_, failure) => say (exnName failure))
val () = run (fn () => (spawn (fn () => raise Div); say "alive"))
val () = ignore (spawn ignore) handle Fail _ => say "not running"

fun forever () = forever ()
val () =
  TimeLimit.timeLimit (Time.fromMilliseconds 5) forever () handle TimeLimit.TimeOut => say "late"
val () = number (TimeLimit.timeLimit (Time.fromSeconds 60) (fn x => x + 1) 1)
