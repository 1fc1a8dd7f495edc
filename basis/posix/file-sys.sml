structure PosixFileSys_ =
struct
  open PosixCalls_

  fun fdToWord (FD fd) = SysWord.fromInt fd
  fun wordToFD word = FD (signed word)

  (* A file_desc is a bare number. So once a program has taken one from a stream or a socket, the
     owner is kept here, and only the program closes it. *)
  val owners = DescriptorTable_.new Host_.nobody

  fun fdToIOD (FD fd) = Host_.Descriptor (fd, DescriptorTable_.get (owners, fd))

  fun iodToFD (Host_.Descriptor (fd, owner)) =
    (if fd < 0 orelse owner = Host_.nobody then () else DescriptorTable_.set (owners, fd, owner);
     SOME (FD fd))

  type dirstream = OS.FileSys.dirstream
  val opendir = OS.FileSys.openDir
  val readdir = OS.FileSys.readDir
  val rewinddir = OS.FileSys.rewindDir
  val closedir = OS.FileSys.closeDir
  val chdir = OS.FileSys.chDir
  val getcwd = OS.FileSys.getDir

  val stdin = FD 0
  val stdout = FD 1
  val stderr = FD 2

  structure S =
  struct
    structure Flags = BitFlags_ (val all = 0wxFFF)
    open Flags
    type mode = flags
    val irwxu = ofInt (_primitive "S_IRWXU")
    val irusr = ofInt (_primitive "S_IRUSR")
    val iwusr = ofInt (_primitive "S_IWUSR")
    val ixusr = ofInt (_primitive "S_IXUSR")
    val irwxg = ofInt (_primitive "S_IRWXG")
    val irgrp = ofInt (_primitive "S_IRGRP")
    val iwgrp = ofInt (_primitive "S_IWGRP")
    val ixgrp = ofInt (_primitive "S_IXGRP")
    val irwxo = ofInt (_primitive "S_IRWXO")
    val iroth = ofInt (_primitive "S_IROTH")
    val iwoth = ofInt (_primitive "S_IWOTH")
    val ixoth = ofInt (_primitive "S_IXOTH")
    val isuid = ofInt (_primitive "S_ISUID")
    val isgid = ofInt (_primitive "S_ISGID")
  end

  structure O =
  struct
    structure Flags = BitFlags_ (val all = 0wxFFFFFFFF)
    open Flags
    val append = ofInt (_primitive "O_APPEND")
    val excl = ofInt (_primitive "O_EXCL")
    val noctty = ofInt (_primitive "O_NOCTTY")
    val nonblock = ofInt (_primitive "O_NONBLOCK")
    val sync = ofInt (_primitive "O_SYNC")
    val trunc = ofInt (_primitive "O_TRUNC")
  end

  datatype open_mode = O_RDONLY | O_WRONLY | O_RDWR

  fun accessFlags O_RDONLY = O.ofInt (_primitive "O_RDONLY")
    | accessFlags O_WRONLY = O.ofInt (_primitive "O_WRONLY")
    | accessFlags O_RDWR = O.ofInt (_primitive "O_RDWR")

  fun openWith (path, flags, permissions) =
    FD (Host_.openWith (path, O.toInt (O.flags flags), permissions))

  fun openf (path, mode, flags) = openWith (path, [accessFlags mode, flags], 0)

  fun createf (path, mode, flags, permissions) =
    openWith (path, [accessFlags mode, flags, O.ofInt (_primitive "O_CREAT")], S.toInt permissions)

  fun creat (path, permissions) = createf (path, O_WRONLY, O.trunc, permissions)
  fun umask mask = S.ofInt (result ("umask", #[S.toInt mask], #[]))

  fun onPath (name, path, numbers) = perform (name, numbers, #[Host_.withoutNul path])

  fun link {old, new} = perform ("link", #[], #[Host_.withoutNul old, Host_.withoutNul new])
  fun symlink {old, new} = perform ("symlink", #[], #[Host_.withoutNul old, Host_.withoutNul new])
  fun mkdir (path, mode) = onPath ("mkdir", path, #[S.toInt mode])
  fun mkfifo (path, mode) = onPath ("mkfifo", path, #[S.toInt mode])
  val unlink = OS.FileSys.remove
  val rmdir = OS.FileSys.rmDir
  val rename = OS.FileSys.rename
  val readlink = OS.FileSys.readLink

  datatype dev = Device of int
  fun wordToDev word = Device (SysWord.toIntX word)
  fun devToWord (Device number) = SysWord.fromInt number

  datatype ino = Inode of int
  fun wordToIno word = Inode (SysWord.toIntX word)
  fun inoToWord (Inode number) = SysWord.fromInt number

  structure ST =
  struct
    datatype stat =
      Status of {kind : int, size : int, modified : int, device : int, inode : int,
                 items : int vector}

    (* A script host may give only the first five items. *)
    fun item index (Status {items, ...}) =
      Vector.sub (items, index) handle Subscript => failWith (_primitive "ENOSYS")

    fun hasKind wanted (Status {kind, ...}) = kind = wanted
    fun isDir status = hasKind Host_.Kind.dir status
    fun isReg status = hasKind Host_.Kind.file status
    fun isFIFO status = hasKind Host_.Kind.pipe status
    fun isLink status = hasKind Host_.Kind.symlink status
    fun isSock status = hasKind Host_.Kind.socket status

    fun hasFormat wanted status =
      Word.toInt (Word.andb (Word.fromInt (item 5 status), 0wxF000)) = wanted
    fun isChr status = hasFormat (_primitive "S_IFCHR") status
    fun isBlk status = hasFormat (_primitive "S_IFBLK") status

    fun mode status = S.ofInt (item 5 status)
    fun ino (Status {inode, ...}) = Inode inode
    fun dev (Status {device, ...}) = Device device
    fun nlink status = item 6 status
    fun uid status = Uid (item 7 status)
    fun gid status = Gid (item 8 status)
    fun size (Status {size, ...}) = Position.fromInt size
    fun atime status = Time_.ofMicroseconds (item 9 status)
    fun mtime (Status {modified, ...}) = Time_.ofMicroseconds modified
    fun ctime status = Time_.ofMicroseconds (item 10 status)
  end

  fun stat path = ST.Status (Host_.pathStatus {path = path, follow = true})
  fun lstat path = ST.Status (Host_.pathStatus {path = path, follow = false})
  fun fstat (FD fd) = ST.Status (Host_.descriptorStatus fd)

  datatype access_mode = datatype OS.FileSys.access_mode
  val access = OS.FileSys.access

  fun chmod (path, mode) = onPath ("chmod", path, #[S.toInt mode])
  fun fchmod (FD fd, mode) = perform ("fchmod", #[fd, S.toInt mode], #[])
  fun chown (path, Uid user, Gid group) = onPath ("chown", path, #[user, group])
  fun fchown (FD fd, Uid user, Gid group) = perform ("fchown", #[fd, user, group], #[])
  fun ftruncate (FD fd, length) = perform ("ftruncate", #[fd, offset length], #[])

  fun utime (path, NONE) = onPath ("utime", path, #[])
    | utime (path, SOME {actime, modtime}) =
        onPath ("utime", path, Vector.map Time_.clampedMicroseconds #[actime, modtime])

  fun property name =
    lookUp name
      [("CHOWN_RESTRICTED", _primitive "PC_CHOWN_RESTRICTED"),
       ("LINK_MAX", _primitive "PC_LINK_MAX"), ("MAX_CANON", _primitive "PC_MAX_CANON"),
       ("MAX_INPUT", _primitive "PC_MAX_INPUT"), ("NAME_MAX", _primitive "PC_NAME_MAX"),
       ("NO_TRUNC", _primitive "PC_NO_TRUNC"), ("PATH_MAX", _primitive "PC_PATH_MAX"),
       ("PIPE_BUF", _primitive "PC_PIPE_BUF"), ("VDISABLE", _primitive "PC_VDISABLE"),
       ("ASYNC_IO", _primitive "PC_ASYNC_IO"), ("SYNC_IO", _primitive "PC_SYNC_IO"),
       ("PRIO_IO", _primitive "PC_PRIO_IO")]

  fun pathconf (path, name) = limit ("pathconf", #[property name], #[Host_.withoutNul path])
  fun fpathconf (FD fd, name) = limit ("fpathconf", #[fd, property name], #[])
end
