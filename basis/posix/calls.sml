(* Calls of the platform layer by name, and the types that the parts of Posix share.

   A call takes its integers and its texts apart. The files of runtime/platform say what each
   replies. *)

structure PosixCalls_ =
struct
  datatype pid = Pid of int
  datatype uid = Uid of int
  datatype gid = Gid of int
  datatype file_desc = FD of int

  fun failWith error = raise OSError_.fromNumber error

  (* C would keep only the low bits of a larger number, and so name some other thing. *)
  fun narrowed (word, most) =
    let val number = SysWord.toIntX word
    in if number < ~0x80000000 orelse number > most then failWith (_primitive "EINVAL") else number
    end

  fun signed word = narrowed (word, 0x7FFFFFFF)
  fun unsigned word = narrowed (word, 0xFFFFFFFF)

  fun call request =
    Host_.retrying (fn () =>
      let val reply as (result, _, _) = _primitive "posix_call" request
      in if result < 0 then failWith (~ result) else reply
      end)

  fun perform request = ignore (call request)
  fun result request = #1 (call request)
  fun numbers request = #2 (call request)
  fun text request = #3 (call request)

  (* For `sysconf` and its like. *)
  fun limit request =
    case Vector.sub (numbers request, 0) of
      ~1 => NONE
    | value => SOME (SysWord.fromInt value)

  (* For the databases: an entry's numbers and its names. *)
  fun find request =
    case call request of
      (0, _, _) => NONE
    | (_, numbers, names) => SOME (Vector.foldr op :: [] numbers, Host_.names names)

  fun lookUp (name : string) constants : int =
    case List.find (fn (each, _) => each = name) constants of
      SOME (_, constant) => constant
    | NONE => failWith (_primitive "EINVAL")

  fun joinNames names =
    concat (foldr (fn (name, rest) => Host_.withoutNul name :: "\000" :: rest) [] names)

  fun offset position = Position.toInt position handle Overflow => failWith (_primitive "EINVAL")
end
