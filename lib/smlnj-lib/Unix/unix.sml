signature UNIX_ENV =
sig
  val getFromEnv : string * string list -> string option
  val getValue : {name : string, default : string, env : string list} -> string
  val removeFromEnv : string * string list -> string list
  val addToEnv : string * string list -> string list
  val environ : unit -> string list
  val getEnv : string -> string option
end

structure UnixEnv : UNIX_ENV =
struct
  fun binds name = String.isPrefix (name ^ "=")

  fun getFromEnv (name, env) =
    Option.map (fn each => String.extract (each, size name + 1, NONE)) (List.find (binds name) env)

  fun getValue {name, default, env} = getOpt (getFromEnv (name, env), default)

  fun replace (_, new, []) = new
    | replace (name, new, each :: rest) =
        if binds name each then new @ rest else each :: replace (name, new, rest)

  fun removeFromEnv (name, env) = replace (name, [], env)

  fun addToEnv (binding, env) =
    replace (hd (String.fields (fn c => c = #"=") binding), [binding], env)

  val environ = Posix.ProcEnv.environ
  val getEnv = OS.Process.getEnv
end

signature UNIX_PATH =
sig
  type path_list = string list
  datatype access_mode = datatype OS.FileSys.access_mode
  datatype file_type = F_REGULAR | F_DIR | F_SYMLINK | F_SOCK | F_CHR | F_BLK
  val getPath : unit -> path_list
  val findFile : path_list * access_mode list -> string -> string option
  val findFiles : path_list * access_mode list -> string -> string list
  val findFileOfType : path_list * file_type * access_mode list -> string -> string option
  val findFilesOfType : path_list * file_type * access_mode list -> string -> string list
end

structure UnixPath : UNIX_PATH =
struct
  structure Files = Posix.FileSys

  type path_list = string list
  datatype access_mode = datatype OS.FileSys.access_mode
  datatype file_type = F_REGULAR | F_DIR | F_SYMLINK | F_SOCK | F_CHR | F_BLK

  fun getPath () =
    case OS.Process.getEnv "PATH" of SOME text => String.fields (fn c => c = #":") text | NONE => []

  fun allows modes path = OS.FileSys.access (path, modes)

  fun isOfType (kind, modes) path =
    allows modes path
    andalso (case kind of
               F_REGULAR => Files.ST.isReg (Files.stat path)
             | F_DIR => Files.ST.isDir (Files.stat path)
             | F_SYMLINK => Files.ST.isLink (Files.lstat path)
             | F_SOCK => Files.ST.isSock (Files.stat path)
             | F_CHR => Files.ST.isChr (Files.stat path)
             | F_BLK => Files.ST.isBlk (Files.stat path))

  fun findFile (folders, modes) = PathUtil.existsFile (allows modes) folders
  fun findFiles (folders, modes) = PathUtil.allFiles (allows modes) folders
  fun findFileOfType (folders, kind, modes) = PathUtil.existsFile (isOfType (kind, modes)) folders
  fun findFilesOfType (folders, kind, modes) = PathUtil.allFiles (isOfType (kind, modes)) folders
end
