(* MLton's structure of that name, gathered from its parts. *)

structure MLton =
struct
  val isMLton = false
  val debug = false
  val safe = true

  fun eq (a : 'a, b) = _primitive "alike" (a, b)
  fun size x = Int.toLarge (_primitive "reachable_bytes" x)
  fun sizeAll () = (Gc.collect (); MLtonGC_.Statistics.lastBytesLive ())

  (* In MLton these save memory, and change no value. *)
  fun share (_ : 'a) = ()
  fun shareAll () = ()

  structure Exn =
  struct
    val history = SMLofNJ.exnHistory
    val addExnMessager = ExnMessagers_.add

    fun defaultTopLevelHandler failure =
      (TextIO.output (TextIO.stdErr, "unhandled exception: " ^ exnMessage failure ^ "\n");
       OS.Process.exit OS.Process.failure)

    val topLevelHandler = defaultTopLevelHandler
  end

  structure Real32 = struct open MLtonReal32_ Unsafe.Real32 end
  structure Real64 = struct open MLtonReal64_ Unsafe.Real64 end

  structure Array = MLtonArray_
  structure BinIO = MLtonBinIO_
  structure CharVector = MLtonMonoVector_ (CharVector)
  structure Cont = MLtonCont_
  structure Finalizable = Finalizable_
  structure GC = MLtonGC_
  structure IntInf = MLtonIntInf_
  structure Itimer = MLtonItimer_
  structure LargeReal = Real64
  structure LargeWord = MLtonWord_ (LargeWord)
  structure Platform = MLtonPlatform_
  structure Pointer = Pointer_
  structure ProcEnv = MLtonProcEnv_
  structure Process = MLtonProcess_
  structure Profile = MLtonProfile_
  structure Random = MLtonRandom_
  structure Real = Real64
  structure Rlimit = MLtonRlimit_
  structure Rusage = MLtonRusage_
  structure Signal = MLtonSignal_
  structure TextIO = MLtonTextIO_
  structure Thread = MLtonThread_
  structure Vector = MLtonVector_
  structure Weak = MLtonWeak_
  structure Word = MLtonWord_ (Word)
  structure Word8 = MLtonWord_ (Word8)
  structure Word16 = MLtonWord_ (Word16)
  structure Word32 = MLtonWord_ (Word32)
  structure Word64 = LargeWord
  structure Word8Vector = MLtonMonoVector_ (Word8Vector)
end
