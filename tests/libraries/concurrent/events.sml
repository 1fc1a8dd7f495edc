(* Channels, events and variables. The output is that of SML/NJ 110.79 up to the barrier, whose
   manual gives the rest. *)
open CML
fun say text = print (text ^ "\n")
val number = say o Int.toString
fun ms n = Time.fromMilliseconds n
fun run main = ignore (RunCML.doit (main, SOME (Time.fromSeconds 60)))

(* A new thread runs first, and so does the receiver of a message. *)
val () = run (fn () =>
  let val c = channel ()
  in
    spawn (fn () => (say "child"; number (recv c); send (c, 2); say "child sent"));
    say "parent"; send (c, 1); say "parent sent"; number (recv c)
  end)

(* A choice that was made elsewhere leaves no receiver behind. *)
val () = run (fn () =>
  let val (a, b) = (channel (), channel ())
  in
    spawn (fn () => select [wrap (recvEvt a, number), wrap (recvEvt b, number o ~)]);
    send (b, 3);
    say (Bool.toString (sendPoll (a, 4)));
    spawn (fn () => send (a, 5));
    number (valOf (recvPoll a));
    number (sync (wrapHandler (wrap (alwaysEvt 0, fn n => 1 div n), fn _ => 6)));
    number (select [never, guard (fn () => (say "guard"; alwaysEvt 7))])
  end)

val () = run (fn () =>
  let
    fun watched (name, event) =
      withNack (fn nack => (spawn (fn () => (sync nack; say ("not " ^ name))); event))
    val c = channel ()
  in
    spawn (fn () => (sync (timeOutEvt (ms 1)); send (c, "sent")));
    say (select [watched ("never", never), watched ("outer", watched ("inner", recvEvt c))]);
    yield ();
    say (select [recvEvt c, wrap (timeOutEvt (ms 2), fn () => "too late")]);
    sync (joinEvt (spawn (fn () => (sync (atTimeEvt (Time.+ (Time.now (), ms 2))); exit ()))));
    say "joined"
  end)

val () = run (fn () =>
  let
    open SyncVar
    val (i, m, box) = (iVar (), mVarInit 1, Mailbox.mailbox ())
    val reader = spawn (fn () => (number (iGet i); number (mSwap (m, 20))))
  in
    iPut (i, 8);
    iPut (i, 9) handle Put => say "full";
    sync (joinEvt reader);
    number (sync (mTakeEvt m));
    say (Bool.toString (isSome (mGetPoll m)));
    app (fn n => Mailbox.send (box, n)) [10, 11];
    number (Mailbox.recv box + 100 * sync (Mailbox.recvEvt box))
  end)

val () = run (fn () =>
  let
    val {getFn, setFn, ...} = newThreadProp (fn () => "unset")
    val clock = Barrier.barrier (fn n => n + 1) 0
    val (mine, theirs) = (Barrier.enroll clock, Barrier.enroll clock)
  in
    setFn "set";
    spawn (fn () => (say (getFn ()); Barrier.wait theirs; Barrier.resign theirs));
    Barrier.wait mine;
    number (Barrier.wait mine);
    say (getFn ())
  end)

val () = number (RunCML.doit (fn () => recv (channel ()), NONE))
val () = number (RunCML.doit (fn () => RunCML.shutdown OS.Process.success, NONE))
