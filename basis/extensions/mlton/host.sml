(* The parts of MLton's structure that ask about the machine, the process and the collector. *)

structure MLtonPlatform_ =
struct
  local
    fun lower text = String.map Char.toLower text
    fun nameIn names x = #2 (valOf (List.find (fn (each, _) => each = x) names))
    fun findIn names text =
      Option.map #1 (List.find (fn (_, name) => lower name = lower text) names)

    fun reported field =
      #2 (valOf (List.find (fn (name, _) => name = field) (Posix.ProcEnv.uname ())))
  in
    structure Arch =
    struct
      datatype t =
          Alpha | AMD64 | ARM | ARM64 | HPPA | IA64 | LoongArch64 | m68k | MIPS | PowerPC
        | PowerPC64 | RISCV | S390 | Sparc | Wasm32 | X86

      local
        val names =
          [(Alpha, "Alpha"), (AMD64, "AMD64"), (ARM, "ARM"), (ARM64, "ARM64"), (HPPA, "HPPA"),
           (IA64, "IA64"), (LoongArch64, "LoongArch64"), (m68k, "m68k"), (MIPS, "MIPS"),
           (PowerPC, "PowerPC"), (PowerPC64, "PowerPC64"), (RISCV, "RISCV"), (S390, "S390"),
           (Sparc, "Sparc"), (Wasm32, "Wasm32"), (X86, "X86")]
        val machines =
          [(ARM64, "aarch64"), (PowerPC64, "ppc64le"), (PowerPC64, "ppc64"), (RISCV, "riscv64"),
           (S390, "s390x")]
      in
        val toString = nameIn names
        val fromString = findIn names
        val host = getOpt (findIn (machines @ names) (reported "machine"), AMD64)
      end
    end

    structure OS =
    struct
      datatype t =
          AIX | Cygwin | Darwin | FreeBSD | Hurd | HPUX | Linux | MinGW | NetBSD | OpenBSD
        | Solaris | WASI

      local
        val names =
          [(AIX, "AIX"), (Cygwin, "Cygwin"), (Darwin, "Darwin"), (FreeBSD, "FreeBSD"),
           (Hurd, "Hurd"), (HPUX, "HPUX"), (Linux, "Linux"), (MinGW, "MinGW"), (NetBSD, "NetBSD"),
           (OpenBSD, "OpenBSD"), (Solaris, "Solaris"), (WASI, "WASI")]
      in
        val toString = nameIn names
        val fromString = findIn names
        val host = getOpt (fromString (reported "sysname"), Linux)
      end
    end

    structure Format =
    struct
      datatype t = Archive | Executable | LibArchive | Library

      local
        val names =
          [(Archive, "archive"), (Executable, "executable"), (LibArchive, "libarchive"),
           (Library, "library")]
      in
        val toString = nameIn names
        val fromString = findIn names
        val host = Executable
      end
    end
  end
end

structure MLtonGC_ =
struct
  val collect = Gc.collect
  val pack = Gc.collect

  (* The collectors size the heap themselves, and never print. *)
  fun unpack () = ()
  fun setMessages (_ : bool) = ()
  fun setSummary (_ : bool) = ()

  structure Statistics =
  struct
    local fun figure (select : Gc.statistics -> int) () = Int.toLarge (select (Gc.statistics ()))
    in
      val bytesAllocated = figure #allocatedBytes
      val lastBytesLive = figure #liveBytes
      val maxBytesLive = figure #peakLiveBytes
      val numCopyingGCs = figure #fullCollections
      val numMinorGCs = figure (fn each => #collections each - #fullCollections each)
      fun numMarkCompactGCs () : IntInf.int = 0
    end
  end
end

(* As in a program that MLton has compiled without profiling. *)
structure MLtonProfile_ =
struct
  val isOn = false

  structure Data :>
  sig
    type t
    val malloc : unit -> t
    val free : t -> unit
    val equals : t * t -> bool
    val write : t * string -> unit
  end =
  struct
    type t = unit ref

    fun malloc () = ref ()
    fun equals (a : t, b) = a = b
    val free = ignore
    val write = ignore
  end

  fun withData (_ : Data.t, work) = work ()
end

structure MLtonRusage_ =
struct
  type t = {utime : Time.time, stime : Time.time}

  fun measureGC (_ : bool) = () (* Collections are always timed. *)

  fun rusage () =
    let
      val {usr, sys} = Timer.checkCPUTimer (Timer.totalCPUTimer ())
      val {cutime, cstime, ...} = Posix.ProcEnv.times ()
    in
      {self = {utime = usr, stime = sys}, children = {utime = cutime, stime = cstime},
       gc = {utime = Timer.checkGCTime (Timer.totalCPUTimer ()), stime = Time.zeroTime}}
    end
end

structure MLtonProcEnv_ =
struct
  type gid = Posix.ProcEnv.gid

  fun setenv {name, value} =
    PosixCalls_.perform ("setenv", #[], #[Host_.withoutNul name, Host_.withoutNul value])
end
