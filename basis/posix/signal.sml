structure PosixSignal_ =
struct
  datatype signal = Signal of int

  fun toWord (Signal number) = SysWord.fromInt number
  fun fromWord word = Signal (PosixCalls_.signed word)

  val abrt = Signal (_primitive "SIGABRT")
  val alrm = Signal (_primitive "SIGALRM")
  val bus = Signal (_primitive "SIGBUS")
  val fpe = Signal (_primitive "SIGFPE")
  val hup = Signal (_primitive "SIGHUP")
  val ill = Signal (_primitive "SIGILL")
  val int = Signal (_primitive "SIGINT")
  val kill = Signal (_primitive "SIGKILL")
  val pipe = Signal (_primitive "SIGPIPE")
  val quit = Signal (_primitive "SIGQUIT")
  val segv = Signal (_primitive "SIGSEGV")
  val term = Signal (_primitive "SIGTERM")
  val usr1 = Signal (_primitive "SIGUSR1")
  val usr2 = Signal (_primitive "SIGUSR2")
  val chld = Signal (_primitive "SIGCHLD")
  val cont = Signal (_primitive "SIGCONT")
  val stop = Signal (_primitive "SIGSTOP")
  val tstp = Signal (_primitive "SIGTSTP")
  val ttin = Signal (_primitive "SIGTTIN")
  val ttou = Signal (_primitive "SIGTTOU")
end
