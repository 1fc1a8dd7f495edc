(* Standard input must be a terminal. *)
local
  open Posix.TTY
  val terminal = Posix.FileSys.stdin
  val {iflag, oflag, cflag, lflag, cc, ispeed, ospeed} = fieldsOf (TC.getattr terminal)
in
  val () = check "name" (fn () =>
    String.isPrefix "/dev/" (Posix.ProcEnv.ttyname terminal)
    andalso Posix.ProcEnv.ctermid () = "/dev/tty")
  val () = check "usual settings" (fn () =>
    L.allSet (L.flags [L.echo, L.icanon], lflag) andalso V.sub (cc, V.eof) = #"\^D")
  val () = check "raw mode" (fn () =>
    let
      val raw = termios {iflag = iflag, oflag = oflag, cflag = cflag, ispeed = ispeed,
                         ospeed = ospeed,
                         lflag = L.clear (L.flags [L.echo, L.icanon], lflag),
                         cc = V.update (cc, [(V.min, #"\002")])}
      val () = TC.setattr (terminal, TC.sanow, CF.setispeed (CF.setospeed (raw, b9600), b9600))
      val now = TC.getattr terminal
    in
      not (L.anySet (L.echo, getlflag now)) andalso V.sub (getcc now, V.min) = #"\002"
      andalso getoflag now = oflag andalso CF.getospeed now = b9600
    end)
  val () = check "line control" (fn () =>
    (TC.drain terminal; TC.flush (terminal, TC.ioflush); TC.flow (terminal, TC.oon);
     compareSpeed (b300, b9600) = LESS))
  val () = check "no terminal" (fn () =>
    fails Posix.Error.notty (fn () => TC.getattr Posix.FileSys.stdout))
  val () = finish "terminal"
end
