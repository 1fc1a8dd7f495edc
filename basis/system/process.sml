structure Process_ =
struct
  type status = int

  val success = 0
  val failure = 1
  fun isSuccess status = status = success

  val atExit = Exit_.atExit
  fun terminate status = _primitive "process_exit" status
  fun exit status = (Exit_.run (); terminate status)

  (* A child's ending, as the platform gives it, is its exit status or one of these plus a signal.
     Its low byte is what a shell would report. *)
  val killedBy = 256 + 128
  val stoppedBy = 512 + 128

  (* `system` gives only that byte. These are the endings that such bytes last stood for. *)
  val endings : int list ref = ref []

  fun endingOf status = getOpt (List.find (fn each => each mod 256 = status) (!endings), status)

  fun system command =
    let
      val ending = OSError_.checkInt (_primitive "process_run" (Host_.withoutNul command))
      val status = ending mod 256
    in
      endings := ending :: List.filter (fn each => each mod 256 <> status) (!endings); status
    end

  fun getEnv name =
    if Char.contains name #"=" orelse Char.contains name #"\000" then NONE
    else
      let
        val settings = "\000" ^ _primitive "process_environment" ()
        fun find (start, wanted) =
          _primitive "unsafe_string_find" (settings, start, size settings, wanted)
        val found = find (0, concat ["\000", name, "="])
        val start = found + size name + 2
      in
        if found < 0 then NONE
        else SOME (String.substring (settings, start, find (start, "\000") - start))
      end

  fun sleep time = ignore (Host_.poll ([], Int.max (0, Time_.clampedMicroseconds time)))
end

structure CommandLine : COMMAND_LINE =
struct
  fun words () = Host_.names (_primitive "process_command_line" ())
  fun name () = case words () of first :: _ => first | [] => ""
  fun arguments () = case words () of _ :: rest => rest | [] => []
end
