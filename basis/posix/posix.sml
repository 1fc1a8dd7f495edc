structure Posix : POSIX =
struct
  structure Error = PosixError_
  structure Signal = PosixSignal_
  structure Process = PosixProcess_
  structure ProcEnv = PosixProcEnv_
  structure FileSys = PosixFileSys_
  structure IO = PosixIO_
  structure SysDB = PosixSysDB_
  structure TTY = PosixTTY_
end
