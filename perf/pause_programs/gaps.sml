(* Each program here follows this file. It calls `tick` often, and so sees every pause as a gap in
   its own CPU time. Its one argument is a percentage of the full size. *)
structure Gaps =
struct
  val timer = Timer.totalCPUTimer ()
  fun now () =
    let val {usr, sys} = Timer.checkCPUTimer timer
    in Int.fromLarge (Time.toMicroseconds (Time.+ (usr, sys))) end

  val last = ref 0
  val longest = ref 0
  fun start () = last := now ()
  fun tick () =
    let val time = now ()
    in longest := Int.max (!longest, time - !last); last := time end

  fun scaled size = size div 100 * valOf (Int.fromString (List.last (CommandLine.arguments ())))

  val seed = ref 1
  fun random bound = (seed := !seed * 48271 mod 2147483647; !seed mod bound)

  (* Calls `work` on 0 to count - 1, with a tick after each `batch` of them. *)
  fun repeat (count, batch) work =
    let
      fun loop (index, left) =
        if index = count then ()
        else if left = 0 then (tick (); loop (index, batch))
        else (work index; loop (index + 1, left - 1))
    in loop (0, batch) end

  fun finish checksum =
    (print (Int.toString checksum ^ "\n");
     TextIO.output (TextIO.stdErr, Int.toString (!longest) ^ "\n"))
end;
