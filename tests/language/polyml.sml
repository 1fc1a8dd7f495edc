(* Has Poly/ML run the file that is its last argument, and hides its messages. Status 2 means that
   it does not accept the program. *)
local
  val file = TextIO.openIn (List.last (CommandLine.arguments ()))
  val options = [PolyML.Compiler.CPErrorMessageProc ignore, PolyML.Compiler.CPOutStream ignore]
  fun compile () =
    PolyML.compiler (fn () => TextIO.input1 file, options) handle Fail _ => Posix.Process.exit 0w2
in
  val () = while not (TextIO.endOfStream file) do compile () ()
end
