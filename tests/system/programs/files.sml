local
  open Posix.FileSys
  structure Io = Posix.IO
  structure Error = Posix.Error

  val private = S.flags [S.irusr, S.iwusr]
  val _ = umask (S.flags [S.iwgrp, S.iwoth])
  val fd = createf ("data", O_RDWR, O.excl, S.flags [S.irwxu, S.iwgrp, S.irgrp])
  fun lock kind =
    Io.FLock.flock {ltype = kind, whence = Io.SEEK_SET, start = 1, len = 2, pid = NONE}
  fun time seconds = Time.fromSeconds seconds
in
  val () = check "flags" (fn () =>
    S.allSet (S.irusr, S.irwxu) andalso not (S.allSet (S.irwxu, S.irusr))
    andalso S.anySet (S.irwxu, S.irusr) andalso S.clear (S.ixusr, S.irwxu) = private
    andalso S.intersect [S.irwxu, S.flags [S.irusr, S.iroth]] = S.irusr
    andalso S.toWord S.irwxu = 0wx1C0 andalso S.intersect [] = S.all)
  val () = check "errors" (fn () =>
    Error.errorName Error.toobig = "toobig" andalso Error.syserror "noent" = SOME Error.noent
    andalso Error.fromWord (Error.toWord Error.pipe) = Error.pipe
    andalso Error.syserror "nonsense" = NONE)
  val () = check "umask" (fn () => ST.mode (fstat fd) = S.flags [S.irwxu, S.irgrp])
  val () = check "excl" (fn () =>
    fails Error.exist (fn () => createf ("data", O_RDWR, O.excl, private)))
  val () = check "seek" (fn () =>
    writeText (fd, "abcdef") = 6 andalso Io.lseek (fd, ~4, Io.SEEK_END) = 2
    andalso readText (fd, 2) = "cd" andalso Io.lseek (fd, 0, Io.SEEK_CUR) = 4)
  val () = check "truncate" (fn () => (ftruncate (fd, 3); Io.fsync fd; contents "data" = "abc"))
  val () = check "append" (fn () =>
    let val other = openf ("data", O_WRONLY, O.append)
    in
      writeText (other, "z") = 1 andalso contents "data" = "abcz"
      andalso Io.O.allSet (Io.O.append, #1 (Io.getfl other)) andalso #2 (Io.getfl other) = O_WRONLY
      before Io.close other
    end)
  val () = check "chmod" (fn () =>
    (chmod ("data", S.irusr); ST.mode (stat "data") = S.irusr)
    andalso (fchmod (fd, private); ST.mode (stat "data") = private))
  val () = check "chown" (fn () =>
    let val (user, group) = (Posix.ProcEnv.geteuid (), Posix.ProcEnv.getegid ())
    in
      chown ("data", user, group); fchown (fd, user, group);
      ST.uid (fstat fd) = user andalso ST.gid (fstat fd) = group
    end)
  val () = check "links" (fn () =>
    (link {old = "data", new = "hard"}; symlink {old = "data", new = "soft"};
     ST.nlink (stat "data") = 2 andalso readlink "soft" = "data" andalso ST.isLink (lstat "soft")
     andalso ST.ino (stat "soft") = ST.ino (stat "hard")
     andalso ST.dev (stat "soft") = ST.dev (stat ".")))
  val () = check "times" (fn () =>
    (utime ("data", SOME {actime = time 1000, modtime = time 2000});
     ST.atime (stat "data") = time 1000 andalso ST.mtime (stat "data") = time 2000)
    andalso (utime ("data", NONE); Time.> (ST.mtime (stat "data"), time 2000))
    andalso Time.> (ST.ctime (stat "data"), time 2000))
  val () = check "kinds" (fn () =>
    (mkdir ("folder", S.irwxu); mkfifo ("folder/fifo", private);
     ST.isDir (stat "folder") andalso ST.isFIFO (stat "folder/fifo")
     andalso ST.isChr (stat "/dev/null") andalso not (ST.isBlk (stat "/dev/null"))
     andalso fails Error.notempty (fn () => rmdir "folder")))
  val () = check "relative to the working directory" (fn () =>
    (chdir "folder"; Io.close (creat ("inner", private));
     (pathconf ("inner", "NAME_MAX") = fpathconf (fd, "NAME_MAX") before chdir "..")
     andalso access ("folder/inner", [A_READ])))
  val () = check "unknown limit" (fn () => fails Error.inval (fn () => pathconf (".", "NONSENSE")))
  val () = check "duplicates" (fn () =>
    let val high = Io.dupfd {old = fd, base = wordToFD 0w20}
    in
      Io.dup2 {old = high, new = wordToFD 0w30}; Io.setfd (high, Io.FD.cloexec);
      fdToWord high = 0w20 andalso Io.getfd high = Io.FD.cloexec
      andalso Io.getfd (wordToFD 0w30) = Io.FD.flags []
      andalso (app Io.close [high, wordToFD 0w30]; fails Error.badf (fn () => Io.close high))
    end)
  val () = check "too large a number" (fn () => fails Error.inval (fn () => wordToFD 0wx100000001))
  val () = check "descriptions" (fn () =>
    iodToFD (fdToIOD fd) = SOME fd andalso OS.IO.kind (fdToIOD fd) = OS.IO.Kind.file)
  val () = check "a pipe that does not block" (fn () =>
    let
      val {infd, outfd} = Io.pipe ()
      val large = Word8Array.array (3000000, Byte.charToByte #"x")
    in
      app (fn each => Io.setfl (each, Io.O.nonblock)) [infd, outfd];
      fails Error.again (fn () => readText (infd, 1))
      andalso Io.writeArr (outfd, Word8ArraySlice.full large) < Word8Array.length large
      andalso fails Error.again (fn () => writeText (outfd, "y"))
      andalso readText (infd, 2) = "xx"
      andalso fails Error.spipe (fn () => Io.lseek (infd, 0, Io.SEEK_SET))
      before app Io.close [infd, outfd]
    end)
  val () = check "streams over a pipe" (fn () =>
    let
      val {infd, outfd} = Io.pipe ()
      val writer = Io.mkTextWriter
        {fd = outfd, name = "w", appendMode = false, initBlkMode = true, chunkSize = 10}
      val sink = TextIO.mkOutstream (TextIO.StreamIO.mkOutstream (writer, IO.BLOCK_BUF))
      val reader = Io.mkTextReader {fd = infd, name = "r", initBlkMode = true}
      val source = TextIO.mkInstream (TextIO.StreamIO.mkInstream (reader, ""))
    in
      TextIO.output (sink, "one\ntwo"); TextIO.closeOut sink;
      TextIO.inputLine source = SOME "one\n" andalso TextIO.inputAll source = "two"
    end)
  val () = check "locks" (fn () =>
    let
      val parent = Posix.ProcEnv.getpid ()
      fun contend () =
        let val held = Io.getlk (fd, lock Io.F_RDLCK)
        in
          if Io.FLock.ltype held = Io.F_WRLCK andalso Io.FLock.pid held = SOME parent
             andalso Io.FLock.start held = 1 andalso Io.FLock.len held = 2
             andalso fails Error.again (fn () => Io.setlk (fd, lock Io.F_RDLCK))
          then 0w0 else 0w1
        end
    in
      ignore (Io.setlkw (fd, lock Io.F_WRLCK)); inChild contend = Posix.Process.W_EXITED
    end)
  val () = finish "files"
end
