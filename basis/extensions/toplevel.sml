(* What the interactive top level needs inside the machine. *)

structure TopLevel_ =
struct
  val requested : string list ref = ref []

  (* The top level loads the file once the current input has finished. *)
  fun use file = requested := file :: !requested

  (* What a program has not used of standard input is the top level's again. *)
  fun takeUnreadInput () = TextIO_.inputBuffered TextIO.stdIn

  (* The given texts and then the requested files, each after its length and a space. *)
  fun reply texts =
    let val all = texts @ rev (!requested)
    in
      requested := [];
      concat (foldr (fn (text, rest) => Int.toString (size text) :: " " :: text :: rest) [] all)
    end
end
