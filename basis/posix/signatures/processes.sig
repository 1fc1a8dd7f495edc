signature BIT_FLAGS =
sig
  eqtype flags
  val toWord : flags -> SysWord.word
  val fromWord : SysWord.word -> flags
  val all : flags
  val flags : flags list -> flags
  val intersect : flags list -> flags
  val clear : flags * flags -> flags
  val allSet : flags * flags -> bool
  val anySet : flags * flags -> bool
end

signature POSIX_ERROR =
sig
  type syserror = OS.syserror
  val toWord : syserror -> SysWord.word
  val fromWord : SysWord.word -> syserror
  val errorMsg : syserror -> string
  val errorName : syserror -> string
  val syserror : string -> syserror option

  val toobig : syserror
  val acces : syserror
  val again : syserror
  val badf : syserror
  val badmsg : syserror
  val busy : syserror
  val canceled : syserror
  val child : syserror
  val deadlk : syserror
  val dom : syserror
  val exist : syserror
  val fault : syserror
  val fbig : syserror
  val inprogress : syserror
  val intr : syserror
  val inval : syserror
  val io : syserror
  val isdir : syserror
  val loop : syserror
  val mfile : syserror
  val mlink : syserror
  val msgsize : syserror
  val nametoolong : syserror
  val nfile : syserror
  val nodev : syserror
  val noent : syserror
  val noexec : syserror
  val nolck : syserror
  val nomem : syserror
  val nospc : syserror
  val nosys : syserror
  val notdir : syserror
  val notempty : syserror
  val notsup : syserror
  val notty : syserror
  val nxio : syserror
  val perm : syserror
  val pipe : syserror
  val range : syserror
  val rofs : syserror
  val spipe : syserror
  val srch : syserror
  val xdev : syserror
end

signature POSIX_SIGNAL =
sig
  eqtype signal
  val toWord : signal -> SysWord.word
  val fromWord : SysWord.word -> signal

  val abrt : signal
  val alrm : signal
  val bus : signal
  val fpe : signal
  val hup : signal
  val ill : signal
  val int : signal
  val kill : signal
  val pipe : signal
  val quit : signal
  val segv : signal
  val term : signal
  val usr1 : signal
  val usr2 : signal
  val chld : signal
  val cont : signal
  val stop : signal
  val tstp : signal
  val ttin : signal
  val ttou : signal
end

signature POSIX_PROCESS =
sig
  eqtype signal
  eqtype pid
  val wordToPid : SysWord.word -> pid
  val pidToWord : pid -> SysWord.word

  val fork : unit -> pid option
  val exec : string * string list -> 'a
  val exece : string * string list * string list -> 'a
  val execp : string * string list -> 'a

  datatype waitpid_arg = W_ANY_CHILD | W_CHILD of pid | W_SAME_GROUP | W_GROUP of pid
  datatype exit_status =
    W_EXITED | W_EXITSTATUS of Word8.word | W_SIGNALED of signal | W_STOPPED of signal
  val fromStatus : OS.Process.status -> exit_status

  structure W :
  sig
    include BIT_FLAGS
    val untraced : flags
  end

  val wait : unit -> pid * exit_status
  val waitpid : waitpid_arg * W.flags list -> pid * exit_status
  val waitpid_nh : waitpid_arg * W.flags list -> (pid * exit_status) option
  val exit : Word8.word -> 'a

  datatype killpid_arg = K_PROC of pid | K_SAME_GROUP | K_GROUP of pid
  val kill : killpid_arg * signal -> unit
  val alarm : Time.time -> Time.time
  val pause : unit -> unit
  val sleep : Time.time -> Time.time
end

signature POSIX_PROC_ENV =
sig
  eqtype pid
  eqtype uid
  eqtype gid
  eqtype file_desc
  val uidToWord : uid -> SysWord.word
  val wordToUid : SysWord.word -> uid
  val gidToWord : gid -> SysWord.word
  val wordToGid : SysWord.word -> gid

  val getpid : unit -> pid
  val getppid : unit -> pid
  val getuid : unit -> uid
  val geteuid : unit -> uid
  val getgid : unit -> gid
  val getegid : unit -> gid
  val setuid : uid -> unit
  val setgid : gid -> unit
  val getgroups : unit -> gid list
  val getlogin : unit -> string
  val getpgrp : unit -> pid
  val setsid : unit -> pid
  val setpgid : {pid : pid option, pgid : pid option} -> unit

  val uname : unit -> (string * string) list
  val time : unit -> Time.time
  val times :
    unit -> {elapsed : Time.time, utime : Time.time, stime : Time.time, cutime : Time.time,
             cstime : Time.time}
  val getenv : string -> string option
  val environ : unit -> string list
  val ctermid : unit -> string
  val ttyname : file_desc -> string
  val isatty : file_desc -> bool
  val sysconf : string -> SysWord.word
end

signature POSIX_SYS_DB =
sig
  eqtype uid
  eqtype gid

  structure Passwd :
  sig
    type passwd
    val name : passwd -> string
    val uid : passwd -> uid
    val gid : passwd -> gid
    val home : passwd -> string
    val shell : passwd -> string
  end

  structure Group :
  sig
    type group
    val name : group -> string
    val gid : group -> gid
    val members : group -> string list
  end

  val getgrgid : gid -> Group.group
  val getgrnam : string -> Group.group
  val getpwuid : uid -> Passwd.passwd
  val getpwnam : string -> Passwd.passwd
end
