structure FileSys_ :> OS_FILE_SYS =
struct
  val check = OSError_.check
  val named = Host_.withoutNul

  fun status path = Host_.pathStatus {path = path, follow = true}
  fun isDir path = #kind (status path) = Host_.Kind.dir
  fun isLink path = #kind (Host_.pathStatus {path = path, follow = false}) = Host_.Kind.symlink
  fun modTime path = Time_.ofMicroseconds (#modified (status path))
  fun fileSize path = Position.fromInt (#size (status path))

  fun mkDir path = check (_primitive "directory_make" (named path))
  fun rmDir path = check (_primitive "directory_remove" (named path))
  fun remove path = check (_primitive "file_remove" (named path))
  fun rename {old, new} = check (_primitive "file_rename" (named old, named new))
  fun readLink path = OSError_.checkString (_primitive "file_read_link" (named path))

  fun setTime (path, time) =
    let val time = case time of SOME time => time | NONE => Time.now ()
    in check (_primitive "file_set_time" (named path, Time_.clampedMicroseconds time))
    end

  fun fullPath "" = fullPath "."
    | fullPath path = OSError_.checkString (_primitive "file_real_path" (named path))

  fun getDir () = fullPath "."

  fun realPath path =
    if Path_.isAbsolute path then fullPath path
    else Path_.mkRelative {path = fullPath path, relativeTo = getDir ()}

  fun chDir path = Host_.retrying (fn () => check (_primitive "directory_change" (named path)))

  (* `unread` is NONE once the stream is closed. *)
  type dirstream = {path : string, unread : string list option ref}

  fun list path =
    Host_.names
      (Host_.retrying (fn () => OSError_.checkString (_primitive "directory_list" (named path))))

  fun openDir path =
    let val names = list path
    in {path = fullPath path, unread = ref (SOME names)}
    end

  fun remaining ({unread, ...} : dirstream) =
    case !unread of
      SOME names => names
    | NONE => raise OSError_.fromNumber (_primitive "EBADF")

  fun readDir (stream : dirstream) =
    case remaining stream of
      [] => NONE
    | name :: rest => (#unread stream := SOME rest; SOME name)

  fun rewindDir (stream as {path, unread}) = (ignore (remaining stream); unread := SOME (list path))
  fun closeDir ({unread, ...} : dirstream) = unread := NONE

  datatype access_mode = A_READ | A_WRITE | A_EXEC

  fun access (path, modes) =
    let
      fun bit (mode, value) = if List.exists (fn each => each = mode) modes then value else 0
      val wanted = bit (A_READ, 4) + bit (A_WRITE, 2) + bit (A_EXEC, 1)
    in
      not (Char.contains path #"\000") andalso _primitive "file_access" (named path, wanted) = 0
    end

  fun tmpName () =
    let
      val folder = case Process_.getEnv "TMPDIR" of SOME "" => "/tmp" | set => getOpt (set, "/tmp")
      fun attempt seed =
        let
          val name = "gvm-" ^ Word.toString (Host_.hash seed)
          val path = Path_.concat (fullPath folder, name)
        in
          (Host_.close (Host_.openFile (path, Host_.CreatePrivate)); path)
          handle failure as OSError_.SysErr (_, number) =>
            if number = SOME (_primitive "EEXIST") then attempt (seed + 1) else raise failure
        end
    in
      attempt (_primitive "clock_read" 0)
    end

  type file_id = {device : int, inode : int}

  fun fileId path =
    let val {device, inode, ...} = status path
    in {device = device, inode = inode}
    end

  fun hash {device, inode} = Host_.hash inode + 0w31 * Host_.hash device

  fun compare (a : file_id, b : file_id) =
    case Int.compare (#device a, #device b) of
      EQUAL => Int.compare (#inode a, #inode b)
    | order => order
end
