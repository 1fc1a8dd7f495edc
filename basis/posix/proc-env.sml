structure PosixProcEnv_ =
struct
  open PosixCalls_

  fun uidToWord (Uid number) = SysWord.fromInt number
  fun wordToUid word = Uid (unsigned word)
  fun gidToWord (Gid number) = SysWord.fromInt number
  fun wordToGid word = Gid (unsigned word)

  fun ask name = result (name, #[], #[])

  fun getpid () = Pid (ask "getpid")
  fun getppid () = Pid (ask "getppid")
  fun getuid () = Uid (ask "getuid")
  fun geteuid () = Uid (ask "geteuid")
  fun getgid () = Gid (ask "getgid")
  fun getegid () = Gid (ask "getegid")
  fun setuid (Uid user) = perform ("setuid", #[user], #[])
  fun setgid (Gid group) = perform ("setgid", #[group], #[])
  fun getgroups () = map Gid (Vector.foldr op :: [] (numbers ("getgroups", #[], #[])))
  fun getlogin () = text ("getlogin", #[], #[])
  fun getpgrp () = Pid (ask "getpgrp")
  fun setsid () = Pid (ask "setsid")

  fun setpgid {pid, pgid} =
    let
      fun number (SOME (Pid given)) = given
        | number NONE = 0
    in
      perform ("setpgid", #[number pid, number pgid], #[])
    end

  fun uname () =
    ListPair.zip (["sysname", "nodename", "release", "version", "machine"],
                  Host_.names (text ("uname", #[], #[])))

  fun time () = Time_.make (Time_.wholeSeconds (Time.now ()), 0)

  fun times () =
    let val children = Vector.map Time_.ofMicroseconds (numbers ("times", #[], #[]))
    in
      {elapsed = Time_.clock 1, utime = Time_.clock 2, stime = Time_.clock 3,
       cutime = Vector.sub (children, 0), cstime = Vector.sub (children, 1)}
    end

  val getenv = OS.Process.getEnv
  fun environ () = Host_.names (_primitive "process_environment" ())

  fun ctermid () = text ("ctermid", #[], #[])
  fun ttyname (FD fd) = text ("ttyname", #[fd], #[])

  fun isatty (FD fd) =
    #kind (Host_.descriptorStatus fd) = Host_.Kind.tty handle OSError_.SysErr _ => false

  fun variable name =
    lookUp name
      [("ARG_MAX", _primitive "SC_ARG_MAX"), ("CHILD_MAX", _primitive "SC_CHILD_MAX"),
       ("CLK_TCK", _primitive "SC_CLK_TCK"), ("NGROUPS_MAX", _primitive "SC_NGROUPS_MAX"),
       ("OPEN_MAX", _primitive "SC_OPEN_MAX"), ("STREAM_MAX", _primitive "SC_STREAM_MAX"),
       ("TZNAME_MAX", _primitive "SC_TZNAME_MAX"), ("JOB_CONTROL", _primitive "SC_JOB_CONTROL"),
       ("SAVED_IDS", _primitive "SC_SAVED_IDS"), ("VERSION", _primitive "SC_VERSION"),
       ("LINE_MAX", _primitive "SC_LINE_MAX"), ("LOGIN_NAME_MAX", _primitive "SC_LOGIN_NAME_MAX"),
       ("TTY_NAME_MAX", _primitive "SC_TTY_NAME_MAX"), ("IOV_MAX", _primitive "SC_IOV_MAX"),
       ("PAGESIZE", _primitive "SC_PAGESIZE"), ("PAGE_SIZE", _primitive "SC_PAGE_SIZE"),
       ("PHYS_PAGES", _primitive "SC_PHYS_PAGES"),
       ("NPROCESSORS_CONF", _primitive "SC_NPROCESSORS_CONF"),
       ("NPROCESSORS_ONLN", _primitive "SC_NPROCESSORS_ONLN")]

  fun sysconf name =
    case limit ("sysconf", #[variable name], #[]) of
      SOME value => value
    | NONE => failWith (_primitive "EINVAL")
end
