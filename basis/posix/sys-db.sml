structure PosixSysDB_ =
struct
  open PosixCalls_

  structure Passwd =
  struct
    datatype passwd = User of {name : string, uid : uid, gid : gid, home : string, shell : string}

    fun name (User {name, ...}) = name
    fun uid (User {uid, ...}) = uid
    fun gid (User {gid, ...}) = gid
    fun home (User {home, ...}) = home
    fun shell (User {shell, ...}) = shell
  end

  structure Group =
  struct
    datatype group = Group of {name : string, gid : gid, members : string list}

    fun name (Group {name, ...}) = name
    fun gid (Group {gid, ...}) = gid
    fun members (Group {members, ...}) = members
  end

  fun user request =
    case find request of
      SOME ([uid, gid], [name, home, shell]) =>
        Passwd.User {name = name, uid = Uid uid, gid = Gid gid, home = home, shell = shell}
    | _ => failWith (_primitive "ENOENT")

  fun group request =
    case find request of
      SOME ([gid], name :: members) => Group.Group {name = name, gid = Gid gid, members = members}
    | _ => failWith (_primitive "ENOENT")

  fun getpwuid (Uid number) = user ("getpwuid", #[number], #[])
  fun getpwnam name = user ("getpwnam", #[], #[Host_.withoutNul name])
  fun getgrgid (Gid number) = group ("getgrgid", #[number], #[])
  fun getgrnam name = group ("getgrnam", #[], #[Host_.withoutNul name])
end
