(* MLton.Rlimit: the limits that the system sets on the process. *)

structure MLtonRlimit_ :>
  sig
    structure RLim :
    sig
      type t
      val castFromSysWord : SysWord.word -> t
      val castToSysWord : t -> SysWord.word
    end
    val infinity : RLim.t

    type t
    val coreFileSize : t
    val cpuTime : t
    val dataSize : t
    val fileSize : t
    val lockedInMemorySize : t
    val numFiles : t
    val numProcesses : t
    val residentSetSize : t
    val stackSize : t
    val virtualMemorySize : t

    val get : t -> {hard : RLim.t, soft : RLim.t}
    val set : t * {hard : RLim.t, soft : RLim.t} -> unit
  end =
struct
  structure RLim =
  struct
    type t = int
    val castFromSysWord = SysWord.toIntX
    val castToSysWord = SysWord.fromInt
  end
  val infinity = ~1

  type t = int
  val coreFileSize = _primitive "RLIMIT_CORE"
  val cpuTime = _primitive "RLIMIT_CPU"
  val dataSize = _primitive "RLIMIT_DATA"
  val fileSize = _primitive "RLIMIT_FSIZE"
  val lockedInMemorySize = _primitive "RLIMIT_MEMLOCK"
  val numFiles = _primitive "RLIMIT_NOFILE"
  val numProcesses = _primitive "RLIMIT_NPROC"
  val residentSetSize = _primitive "RLIMIT_RSS"
  val stackSize = _primitive "RLIMIT_STACK"
  val virtualMemorySize = _primitive "RLIMIT_AS"

  fun get resource =
    let val limits = PosixCalls_.numbers ("getrlimit", #[resource], #[])
    in {soft = Vector.sub (limits, 0), hard = Vector.sub (limits, 1)}
    end

  fun set (resource, {soft, hard}) = PosixCalls_.perform ("setrlimit", #[resource, soft, hard], #[])
end
