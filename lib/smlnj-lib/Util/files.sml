signature IO_UTIL =
sig
  val withInputFile : string * ('a -> 'b) -> 'a -> 'b
  val withInstream : TextIO.instream * ('a -> 'b) -> 'a -> 'b
  val withOutputFile : string * ('a -> 'b) -> 'a -> 'b
  val withOutstream : TextIO.outstream * ('a -> 'b) -> 'a -> 'b
end

structure IOUtil : IO_UTIL =
struct
  fun ensuring (finish, f) x = (f x handle failure => (finish (); raise failure)) before finish ()

  fun withInstream (stream, f) x =
    let
      val original = TextIO.getInstream TextIO.stdIn
      fun restore () =
        (TextIO.setInstream (stream, TextIO.getInstream TextIO.stdIn);
         TextIO.setInstream (TextIO.stdIn, original))
    in
      TextIO.setInstream (TextIO.stdIn, TextIO.getInstream stream);
      ensuring (restore, f) x
    end

  fun withOutstream (stream, f) x =
    let val original = TextIO.getOutstream TextIO.stdOut
    in
      TextIO.setOutstream (TextIO.stdOut, TextIO.getOutstream stream);
      ensuring (fn () => TextIO.setOutstream (TextIO.stdOut, original), f) x
    end

  fun withInputFile (name, f) x =
    let val stream = TextIO.openIn name
    in ensuring (fn () => TextIO.closeIn stream, withInstream (stream, f)) x
    end

  fun withOutputFile (name, f) x =
    let val stream = TextIO.openOut name
    in ensuring (fn () => TextIO.closeOut stream, withOutstream (stream, f)) x
    end
end

signature PATH_UTIL =
sig
  val findFile : string list -> string -> string option
  val findFiles : string list -> string -> string list
  val existsFile : (string -> bool) -> string list -> string -> string option
  val allFiles : (string -> bool) -> string list -> string -> string list
  val findExe : string list -> string -> string option
end

structure PathUtil : PATH_UTIL =
struct
  fun candidates folders name =
    if OS.Path.isAbsolute name then [name] else map (fn dir => OS.Path.concat (dir, name)) folders

  fun allows modes path = OS.FileSys.access (path, modes) handle OS.SysErr _ => false
  fun passes test path = allows [] path andalso test path

  fun existsFile test folders name = List.find (passes test) (candidates folders name)
  fun allFiles test folders name = List.filter (passes test) (candidates folders name)
  fun findFile folders name = existsFile (fn _ => true) folders name
  fun findFiles folders name = allFiles (fn _ => true) folders name
  fun findExe folders name = existsFile (allows [OS.FileSys.A_EXEC]) folders name
end
