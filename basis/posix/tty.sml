structure PosixTTY_ =
struct
  open PosixCalls_

  structure V =
  struct
    val eof = _primitive "VEOF"
    val eol = _primitive "VEOL"
    val erase = _primitive "VERASE"
    val intr = _primitive "VINTR"
    val kill = _primitive "VKILL"
    val min = _primitive "VMIN"
    val quit = _primitive "VQUIT"
    val susp = _primitive "VSUSP"
    val time = _primitive "VTIME"
    val start = _primitive "VSTART"
    val stop = _primitive "VSTOP"
    val nccs = _primitive "NCCS"

    datatype cc = Characters of string

    fun update (Characters characters, changes) =
      let fun change ((index, c), text) = CharVector.update (text, index, c)
      in Characters (foldl change characters changes)
      end

    fun cc settings = update (Characters (CharVector.tabulate (nccs, fn _ => #"\000")), settings)
    fun sub (Characters characters, index) = String.sub (characters, index)
  end

  structure I =
  struct
    structure Flags = BitFlags_ (val all = 0wxFFFFFFFF)
    open Flags
    val brkint = ofInt (_primitive "BRKINT")
    val icrnl = ofInt (_primitive "ICRNL")
    val ignbrk = ofInt (_primitive "IGNBRK")
    val igncr = ofInt (_primitive "IGNCR")
    val ignpar = ofInt (_primitive "IGNPAR")
    val inlcr = ofInt (_primitive "INLCR")
    val inpck = ofInt (_primitive "INPCK")
    val istrip = ofInt (_primitive "ISTRIP")
    val ixoff = ofInt (_primitive "IXOFF")
    val ixon = ofInt (_primitive "IXON")
    val parmrk = ofInt (_primitive "PARMRK")
  end

  structure O =
  struct
    structure Flags = BitFlags_ (val all = 0wxFFFFFFFF)
    open Flags
    val opost = ofInt (_primitive "OPOST")
  end

  structure C =
  struct
    structure Flags = BitFlags_ (val all = 0wxFFFFFFFF)
    open Flags
    val clocal = ofInt (_primitive "CLOCAL")
    val cread = ofInt (_primitive "CREAD")
    val cs5 = ofInt (_primitive "CS5")
    val cs6 = ofInt (_primitive "CS6")
    val cs7 = ofInt (_primitive "CS7")
    val cs8 = ofInt (_primitive "CS8")
    val csize = ofInt (_primitive "CSIZE")
    val cstopb = ofInt (_primitive "CSTOPB")
    val hupcl = ofInt (_primitive "HUPCL")
    val parenb = ofInt (_primitive "PARENB")
    val parodd = ofInt (_primitive "PARODD")
  end

  structure L =
  struct
    structure Flags = BitFlags_ (val all = 0wxFFFFFFFF)
    open Flags
    val echo = ofInt (_primitive "ECHO")
    val echoe = ofInt (_primitive "ECHOE")
    val echok = ofInt (_primitive "ECHOK")
    val echonl = ofInt (_primitive "ECHONL")
    val icanon = ofInt (_primitive "ICANON")
    val iexten = ofInt (_primitive "IEXTEN")
    val isig = ofInt (_primitive "ISIG")
    val noflsh = ofInt (_primitive "NOFLSH")
    val tostop = ofInt (_primitive "TOSTOP")
  end

  datatype speed = Speed of int

  fun compareSpeed (Speed a, Speed b) = Int.compare (a, b)
  fun speedToWord (Speed code) = SysWord.fromInt code
  fun wordToSpeed word = Speed (SysWord.toIntX word)

  val b0 = Speed (_primitive "B0")
  val b50 = Speed (_primitive "B50")
  val b75 = Speed (_primitive "B75")
  val b110 = Speed (_primitive "B110")
  val b134 = Speed (_primitive "B134")
  val b150 = Speed (_primitive "B150")
  val b200 = Speed (_primitive "B200")
  val b300 = Speed (_primitive "B300")
  val b600 = Speed (_primitive "B600")
  val b1200 = Speed (_primitive "B1200")
  val b1800 = Speed (_primitive "B1800")
  val b2400 = Speed (_primitive "B2400")
  val b4800 = Speed (_primitive "B4800")
  val b9600 = Speed (_primitive "B9600")
  val b19200 = Speed (_primitive "B19200")
  val b38400 = Speed (_primitive "B38400")

  datatype termios =
    Settings of {iflag : I.flags, oflag : O.flags, cflag : C.flags, lflag : L.flags, cc : V.cc,
                 ispeed : speed, ospeed : speed}

  val termios = Settings
  fun fieldsOf (Settings fields) = fields
  fun getiflag (Settings {iflag, ...}) = iflag
  fun getoflag (Settings {oflag, ...}) = oflag
  fun getcflag (Settings {cflag, ...}) = cflag
  fun getlflag (Settings {lflag, ...}) = lflag
  fun getcc (Settings {cc, ...}) = cc

  structure CF =
  struct
    fun getispeed (Settings {ispeed, ...}) = ispeed
    fun getospeed (Settings {ospeed, ...}) = ospeed

    fun withSpeeds (Settings {iflag, oflag, cflag, lflag, cc, ...}, ispeed, ospeed) =
      Settings {iflag = iflag, oflag = oflag, cflag = cflag, lflag = lflag, cc = cc,
                ispeed = ispeed, ospeed = ospeed}

    fun setispeed (settings, speed) = withSpeeds (settings, speed, getospeed settings)
    fun setospeed (settings, speed) = withSpeeds (settings, getispeed settings, speed)
  end

  structure TC =
  struct
    datatype set_action = When of int
    val sanow = When (_primitive "TCSANOW")
    val sadrain = When (_primitive "TCSADRAIN")
    val saflush = When (_primitive "TCSAFLUSH")

    datatype flow_action = Flow of int
    val ooff = Flow (_primitive "TCOOFF")
    val oon = Flow (_primitive "TCOON")
    val ioff = Flow (_primitive "TCIOFF")
    val ion = Flow (_primitive "TCION")

    datatype queue_sel = Queues of int
    val iflush = Queues (_primitive "TCIFLUSH")
    val oflush = Queues (_primitive "TCOFLUSH")
    val ioflush = Queues (_primitive "TCIOFLUSH")

    fun getattr (FD fd) =
      let
        val (_, numbers, characters) = call ("tcgetattr", #[fd], #[])
        fun item index = Vector.sub (numbers, index)
      in
        Settings {iflag = I.ofInt (item 0), oflag = O.ofInt (item 1), cflag = C.ofInt (item 2),
                  lflag = L.ofInt (item 3), ispeed = Speed (item 4), ospeed = Speed (item 5),
                  cc = V.Characters characters}
      end

    fun setattr (FD fd, When action, Settings settings) =
      let
        val {iflag, oflag, cflag, lflag, cc = V.Characters characters, ispeed = Speed ispeed,
             ospeed = Speed ospeed} = settings
      in
        perform ("tcsetattr",
                 #[fd, action, I.toInt iflag, O.toInt oflag, C.toInt cflag, L.toInt lflag, ispeed,
                   ospeed],
                 #[characters])
      end

    fun sendbreak (FD fd, duration) = perform ("tcsendbreak", #[fd, duration], #[])
    fun drain (FD fd) = perform ("tcdrain", #[fd], #[])
    fun flush (FD fd, Queues queues) = perform ("tcflush", #[fd, queues], #[])
    fun flow (FD fd, Flow action) = perform ("tcflow", #[fd, action], #[])
    fun getpgrp (FD fd) = Pid (result ("tcgetpgrp", #[fd], #[]))
    fun setpgrp (FD fd, Pid group) = perform ("tcsetpgrp", #[fd, group], #[])
  end
end
