(* Each program makes its checks, and prints only those that fail and then how many there were. *)

val count = ref 0

fun check name test =
  (count := !count + 1;
   if test () then () else print ("failed: " ^ name ^ "\n"))
  handle failure => print ("raised in " ^ name ^ ": " ^ exnMessage failure ^ "\n")

fun fails error action =
  (ignore (action ()); false) handle OS.SysErr (_, given) => given = SOME error

fun finish title = (print (title ^ ": " ^ Int.toString (!count) ^ " checks\n"); count := 0)

fun bytes text = Word8VectorSlice.full (Byte.stringToBytes text)
fun readText (fd, most) = Byte.bytesToString (Posix.IO.readVec (fd, most))
fun writeText (fd, text) = Posix.IO.writeVec (fd, bytes text)

fun contents path =
  let val stream = TextIO.openIn path
  in TextIO.inputAll stream before TextIO.closeIn stream
  end

(* How a child ends that does this and then exits with the status that it gives. *)
fun inChild work =
  case Posix.Process.fork () of
    NONE => Posix.Process.exit (work () handle _ => 0w99)
  | SOME child => #2 (Posix.Process.waitpid (Posix.Process.W_CHILD child, []))
