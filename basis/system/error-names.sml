(* The names that OS.errorName gives. *)

structure ErrorNames_ =
struct
  fun all () =
    [("acces", _primitive "EACCES"), ("addrinuse", _primitive "EADDRINUSE"),
     ("addrnotavail", _primitive "EADDRNOTAVAIL"), ("afnosupport", _primitive "EAFNOSUPPORT"),
     ("again", _primitive "EAGAIN"), ("already", _primitive "EALREADY"),
     ("badf", _primitive "EBADF"), ("badmsg", _primitive "EBADMSG"), ("busy", _primitive "EBUSY"),
     ("canceled", _primitive "ECANCELED"), ("child", _primitive "ECHILD"),
     ("connaborted", _primitive "ECONNABORTED"), ("connrefused", _primitive "ECONNREFUSED"),
     ("connreset", _primitive "ECONNRESET"), ("deadlk", _primitive "EDEADLK"),
     ("destaddrreq", _primitive "EDESTADDRREQ"), ("dom", _primitive "EDOM"),
     ("dquot", _primitive "EDQUOT"), ("exist", _primitive "EEXIST"),
     ("fault", _primitive "EFAULT"), ("fbig", _primitive "EFBIG"),
     ("hostunreach", _primitive "EHOSTUNREACH"), ("ilseq", _primitive "EILSEQ"),
     ("inprogress", _primitive "EINPROGRESS"), ("intr", _primitive "EINTR"),
     ("inval", _primitive "EINVAL"), ("io", _primitive "EIO"), ("isconn", _primitive "EISCONN"),
     ("isdir", _primitive "EISDIR"), ("loop", _primitive "ELOOP"), ("mfile", _primitive "EMFILE"),
     ("mlink", _primitive "EMLINK"), ("msgsize", _primitive "EMSGSIZE"),
     ("nametoolong", _primitive "ENAMETOOLONG"), ("netdown", _primitive "ENETDOWN"),
     ("netreset", _primitive "ENETRESET"), ("netunreach", _primitive "ENETUNREACH"),
     ("nfile", _primitive "ENFILE"), ("nobufs", _primitive "ENOBUFS"),
     ("nodev", _primitive "ENODEV"), ("noent", _primitive "ENOENT"),
     ("noexec", _primitive "ENOEXEC"), ("nolck", _primitive "ENOLCK"),
     ("nomem", _primitive "ENOMEM"), ("noprotoopt", _primitive "ENOPROTOOPT"),
     ("nospc", _primitive "ENOSPC"), ("nosys", _primitive "ENOSYS"),
     ("notconn", _primitive "ENOTCONN"), ("notdir", _primitive "ENOTDIR"),
     ("notempty", _primitive "ENOTEMPTY"), ("notsock", _primitive "ENOTSOCK"),
     ("notsup", _primitive "ENOTSUP"), ("notty", _primitive "ENOTTY"),
     ("nxio", _primitive "ENXIO"), ("overflow", _primitive "EOVERFLOW"),
     ("perm", _primitive "EPERM"), ("pipe", _primitive "EPIPE"),
     ("protonosupport", _primitive "EPROTONOSUPPORT"), ("prototype", _primitive "EPROTOTYPE"),
     ("range", _primitive "ERANGE"), ("rofs", _primitive "EROFS"), ("spipe", _primitive "ESPIPE"),
     ("srch", _primitive "ESRCH"), ("stale", _primitive "ESTALE"),
     ("timedout", _primitive "ETIMEDOUT"), ("toobig", _primitive "E2BIG"),
     ("txtbsy", _primitive "ETXTBSY"), ("xdev", _primitive "EXDEV")]
end
