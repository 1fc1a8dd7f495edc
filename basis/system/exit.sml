(* The orderly end of a program: its atExit actions, then its streams over its own writers, newest
   first, and then its files.

   Back ends flush files however a run ends. Doing it here too lets a failure raise IO.Io. *)

structure Exit_ =
struct
  type stream = {finish : unit -> unit, isClosed : bool ref}

  val actions : (unit -> unit) list ref = ref []
  val streams : stream list ref = ref []
  val fileNames = DescriptorTable_.new ""  (* It must not keep the files themselves reachable. *)
  val openingsUntilSweep = ref 0
  val exiting = ref false

  (* Reached through a ref, so that only a program that registers something links the rest. *)
  val cleanUp = ref (fn () => ())

  fun run () = (!cleanUp (); FileOutput_.flush (FileOutput_.standardOutput, "flushOut"))

  fun runActions () =
    case !actions of
      [] => ()
    | action :: rest => (actions := rest; action () handle _ => (); runActions ())

  fun finishStreams () =
    case !streams of
      [] => ()
    | {finish, ...} :: rest =>
        (streams := rest; finish () handle failure => (finishStreams (); raise failure);
         finishStreams ())

  fun flushFile (_, "") = ()
    | flushFile (descriptor, name) =
        if _primitive "io_flush" descriptor >= 0 orelse OSError_.lastNumber () = _primitive "EBADF"
        then ()
        else IOError_.fail (name, "flushOut", OSError_.last ())

  fun finishAll () =
    (exiting := true;
     runActions ();
     exiting := false;
     finishStreams ();
     DescriptorTable_.appi flushFile fileNames)

  fun atExit action = if !exiting then () else (cleanUp := finishAll; actions := action :: !actions)

  fun sweep () =
    (streams := List.filter (fn {isClosed, ...} => not (!isClosed)) (!streams);
     openingsUntilSweep := length (!streams) + 16)

  fun register stream =
    (if !openingsUntilSweep = 0 then sweep () else openingsUntilSweep := !openingsUntilSweep - 1;
     cleanUp := finishAll;
     streams := stream :: !streams)

  fun registerFile (descriptor, name) =
    (cleanUp := finishAll; DescriptorTable_.set (fileNames, descriptor, name))
end
