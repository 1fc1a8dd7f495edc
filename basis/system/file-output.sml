(* Output to a descriptor, through the back end's buffer. `print` links little but this. *)

structure FileOutput_ =
struct
  (* `active` is the descriptor until the stream is closed or gives up its writer. Then it is ~1,
     which every primitive refuses, so a write needs no test of its own. It is also the
     descriptor's owner (see host.sml), and each operation reads it again if the primitive fails. *)
  type file = {name : string, descriptor : int, active : int ref, closed : bool ref}

  val standardOutput = {name = "stdOut", descriptor = 1, active = ref 1, closed = ref false}
  val standardError = {name = "stdErr", descriptor = 2, active = ref 2, closed = ref false}

  fun fail ({name, active, ...} : file, function) : unit =
    IOError_.fail (name, function, if !active < 0 then IO.ClosedStream else OSError_.last ())

  fun output (file : file, text) =
    if _primitive "io_write" (!(#active file), text) < 0 then fail (file, "output") else ()

  fun output1 (file : file, c) =
    if _primitive "io_write_char" (!(#active file), c) < 0 then fail (file, "output1") else ()

  fun flush (file as {active, ...} : file, function) =
    if _primitive "io_flush" (!active) < 0 andalso !active >= 0 then fail (file, function) else ()

  fun getMode ({descriptor, active, ...} : file) =
    case _primitive "io_buffering" (descriptor, ~1) before _primitive "keep_alive" active of
      0 => IO.NO_BUF
    | 1 => IO.LINE_BUF
    | _ => IO.BLOCK_BUF

  fun setMode (file : file, mode) =
    let
      val number =
        case mode of
          IO.NO_BUF => (flush (file, "setBufferMode"); 0)
        | IO.LINE_BUF => 1
        | IO.BLOCK_BUF => 2
    in
      ignore (_primitive "io_buffering" (!(#active file), number));
      _primitive "keep_alive" (#active file)
    end
end
