structure PosixError_ =
struct
  type syserror = OS.syserror

  val ofNumber : int -> syserror = _primitive "cast"
  val numberOf : syserror -> int = _primitive "cast"

  fun toWord error = SysWord.fromInt (numberOf error)
  fun fromWord word = ofNumber (SysWord.toIntX word)
  val errorMsg = OS.errorMsg
  val errorName = OS.errorName
  val syserror = OS.syserror

  val toobig = ofNumber (_primitive "E2BIG")
  val acces = ofNumber (_primitive "EACCES")
  val again = ofNumber (_primitive "EAGAIN")
  val badf = ofNumber (_primitive "EBADF")
  val badmsg = ofNumber (_primitive "EBADMSG")
  val busy = ofNumber (_primitive "EBUSY")
  val canceled = ofNumber (_primitive "ECANCELED")
  val child = ofNumber (_primitive "ECHILD")
  val deadlk = ofNumber (_primitive "EDEADLK")
  val dom = ofNumber (_primitive "EDOM")
  val exist = ofNumber (_primitive "EEXIST")
  val fault = ofNumber (_primitive "EFAULT")
  val fbig = ofNumber (_primitive "EFBIG")
  val inprogress = ofNumber (_primitive "EINPROGRESS")
  val intr = ofNumber (_primitive "EINTR")
  val inval = ofNumber (_primitive "EINVAL")
  val io = ofNumber (_primitive "EIO")
  val isdir = ofNumber (_primitive "EISDIR")
  val loop = ofNumber (_primitive "ELOOP")
  val mfile = ofNumber (_primitive "EMFILE")
  val mlink = ofNumber (_primitive "EMLINK")
  val msgsize = ofNumber (_primitive "EMSGSIZE")
  val nametoolong = ofNumber (_primitive "ENAMETOOLONG")
  val nfile = ofNumber (_primitive "ENFILE")
  val nodev = ofNumber (_primitive "ENODEV")
  val noent = ofNumber (_primitive "ENOENT")
  val noexec = ofNumber (_primitive "ENOEXEC")
  val nolck = ofNumber (_primitive "ENOLCK")
  val nomem = ofNumber (_primitive "ENOMEM")
  val nospc = ofNumber (_primitive "ENOSPC")
  val nosys = ofNumber (_primitive "ENOSYS")
  val notdir = ofNumber (_primitive "ENOTDIR")
  val notempty = ofNumber (_primitive "ENOTEMPTY")
  val notsup = ofNumber (_primitive "ENOTSUP")
  val notty = ofNumber (_primitive "ENOTTY")
  val nxio = ofNumber (_primitive "ENXIO")
  val perm = ofNumber (_primitive "EPERM")
  val pipe = ofNumber (_primitive "EPIPE")
  val range = ofNumber (_primitive "ERANGE")
  val rofs = ofNumber (_primitive "EROFS")
  val spipe = ofNumber (_primitive "ESPIPE")
  val srch = ofNumber (_primitive "ESRCH")
  val xdev = ofNumber (_primitive "EXDEV")
end
