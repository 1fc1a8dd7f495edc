local
  open Posix.Process
  structure Env = Posix.ProcEnv
  structure Signal = Posix.Signal
  structure Users = Posix.SysDB

  fun shell script : (TextIO.instream, TextIO.outstream) Unix.proc =
    Unix.execute ("/bin/sh", ["-c", script])

  (* What a child writes to standard output before `work` ends it. *)
  fun outputOf work =
    let val {infd, outfd} = Posix.IO.pipe ()
    in
      ignore (inChild (fn () =>
        (Posix.IO.dup2 {old = outfd, new = Posix.FileSys.stdout}; work ())));
      Posix.IO.close outfd;
      readText (infd, 100) before Posix.IO.close infd
    end
in
  val () = check "statuses" (fn () =>
    inChild (fn () => 0w0) = W_EXITED andalso inChild (fn () => 0w200) = W_EXITSTATUS 0w200)
  val () = check "parent" (fn () =>
    let val self = Env.getpid ()
    in
      inChild (fn () => if Env.getppid () = self andalso Env.getpid () <> self then 0w0 else 0w1)
      = W_EXITED
    end)
  val () = check "stop and kill" (fn () =>
    case fork () of
      NONE => (pause (); exit 0w1)
    | SOME child =>
        waitpid_nh (W_CHILD child, []) = NONE
        andalso (kill (K_PROC child, Signal.stop);
                 waitpid (W_ANY_CHILD, [W.untraced]) = (child, W_STOPPED Signal.stop))
        andalso (kill (K_PROC child, Signal.kill); wait () = (child, W_SIGNALED Signal.kill)))
  val () = check "no child" (fn () => fails Posix.Error.child wait)
  val () = check "alarm" (fn () =>
    inChild (fn () => (ignore (alarm (Time.fromMilliseconds 10)); pause (); 0w0))
    = W_SIGNALED Signal.alrm)
  val () = check "cancelled alarm" (fn () =>
    alarm (Time.fromSeconds 100) = Time.zeroTime
    andalso Time.> (alarm Time.zeroTime, Time.fromSeconds 50))
  val () = check "sleep" (fn () => sleep (Time.fromMilliseconds 1) = Time.zeroTime)
  val () = check "exec" (fn () =>
    outputOf (fn () => exec ("/bin/sh", ["name", "-c", "echo $0"])) = "name\n"
    andalso outputOf (fn () => exece ("/bin/sh", ["sh", "-c", "echo $A"], ["A=b"])) = "b\n"
    andalso outputOf (fn () => execp ("echo", ["echo", "", "x"])) = " x\n"
    andalso fails Posix.Error.noent (fn () => exec ("/absent", ["absent"])))
  val () = check "exec starts in the working directory" (fn () =>
    outputOf (fn () => (OS.FileSys.chDir "/"; execp ("pwd", ["pwd"]))) = "/\n")
  val () = check "a closed standard descriptor is reused" (fn () =>
    inChild (fn () =>
      (Posix.IO.close Posix.FileSys.stdin;
       if Posix.IO.dup Posix.FileSys.stdout = Posix.FileSys.stdin then 0w0 else 0w1)) = W_EXITED)
  val () = check "groups and sessions" (fn () =>
    inChild (fn () => if Env.setsid () = Env.getpid () then 0w0 else 0w1) = W_EXITED
    andalso inChild (fn () =>
      (Env.setpgid {pid = NONE, pgid = NONE};
       if Env.getpgrp () = Env.getpid () then 0w0 else 0w1)) = W_EXITED)
  val () = check "fromStatus" (fn () =>
    fromStatus OS.Process.success = W_EXITED
    andalso fromStatus (OS.Process.system "kill -9 $$") = W_SIGNALED Signal.kill
    andalso fromStatus (OS.Process.system "exit 137") = W_EXITSTATUS 0w137)
  val () = check "system" (fn () =>
    List.exists (fn (name, value) => name = "sysname" andalso value <> "") (Env.uname ())
    andalso Env.sysconf "CLK_TCK" > 0w0
    andalso Time.> (Time.+ (#cutime (Env.times ()), #cstime (Env.times ())), Time.zeroTime)
    andalso fails Posix.Error.inval (fn () => Env.sysconf "NONSENSE"))
  val () = check "users" (fn () =>
    let
      val root = Users.getpwuid (Env.wordToUid 0w0)
      val group = Users.getgrgid (Users.Passwd.gid root)
    in
      Users.Passwd.name root = "root"
      andalso Users.Passwd.home (Users.getpwnam "root") = Users.Passwd.home root
      andalso Users.Group.gid (Users.getgrnam (Users.Group.name group)) = Users.Passwd.gid root
      andalso ((Users.getpwnam "no such user"; false) handle OS.SysErr _ => true)
    end)
  val () = check "Unix streams" (fn () =>
    let
      val (first, second) = (shell "tr a-z A-Z; exit 3", shell "cat")
      val (source, sink) = Unix.streamsOf first
    in
      TextIO.output (sink, "loud"); TextIO.closeOut sink;
      TextIO.inputAll source = "LOUD" andalso Unix.fromStatus (Unix.reap first) = W_EXITSTATUS 0w3
      andalso Unix.fromStatus (Unix.reap first) = W_EXITSTATUS 0w3
      andalso OS.Process.isSuccess (Unix.reap second)
    end)
  val () = check "Unix environment" (fn () =>
    let val child : (BinIO.instream, unit) Unix.proc =
          Unix.executeInEnv ("/usr/bin/env", [], ["A=b"])
    in
      Byte.bytesToString (BinIO.inputAll (Unix.binInstreamOf child)) = "A=b\n"
      andalso OS.Process.isSuccess (Unix.reap child)
    end)
  val () = check "Unix kill" (fn () =>
    let val child = shell "exec sleep 100"
    in Unix.kill (child, Signal.kill); Unix.fromStatus (Unix.reap child) = W_SIGNALED Signal.kill
    end)
  val () = check "Unix failure" (fn () =>
    fails Posix.Error.noent (fn () => Unix.execute ("/absent", [])))
  val () = finish "processes"
end
