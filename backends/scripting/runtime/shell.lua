-- Lua knows nothing of directories or links, so these run the usual commands.

-- Each `%s` is a path, quoted. Gives the command's output, or nothing if it fails.
function shell(format, ...)
  local paths = {...}
  for index, path in ipairs(paths) do
    if path == "" then return outcome(nil, nil, 2) and nil end
    paths[index] = "'" .. (path:find("^/") and "" or "./") .. path:gsub("'", "'\\''") .. "'"
  end
  if channels[1].held > 0 then send(channels[1], "") end
  local command = "{ " .. format:format(unpack(paths)) .. "; } 2>&1; echo \" $?\""
  local pipe, message, number = io.popen(command)
  if outcome(pipe, message, number) < 0 then return end
  local output, status = pipe:read("*a"):match("^(.*) (%d+)\n$")
  pipe:close()
  if status == "0" then return output end
  last_error = 13
  for code, text in error_messages:gmatch("|(%d+) ([^|]*)") do
    if substring(output or "", -#text - 3) == ": " .. text .. "\n" then
      last_error = tonumber(code)
    end
  end
end

function tool(format, ...) return shell("export LC_ALL=C; " .. format, ...) end

function file_status(path, follow)
  local output =
    tool((follow == 1 and "stat -L" or "stat") .. " -c '%%f %%s %%.6Y %%d %%i' %s", path)
  if not output then return vector_of({}) end
  local mode, size, seconds, fraction, device, inode =
    output:match("(%x)%x%x%x (%d+) (%S+)%.(%d+) (%d+) (%d+)")
  local items = {({["8"] = 0, ["4"] = 1, a = 2, ["1"] = 4, c = 5})[mode] or 6}
  for _, digits in ipairs({size, seconds .. fraction, device, inode}) do
    items[#items + 1] = real_floor_int(tonumber(digits) % 4e18) or 0
  end
  return vector_of(items)
end

function file_access(path, mode)
  local command = "p=%s; test -e \"$p\""
  for index, flag in ipairs({"x", "w", "r"}) do
    if mode % 2 ^ index >= 2 ^ (index - 1) then
      command = command .. " -a -" .. flag .. " \"$p\""
    end
  end
  return tool(command, path) and 0 or -1
end

function file_set_time(path, microseconds)
  local digits = ("0000000" .. string_of_int(microseconds):gsub("~", "")):gsub("......$", ".%0")
  local time = (microseconds < 0 and "@-" or "@") .. digits
  return tool("stat -L %s && touch -d " .. time .. " %s", path, path) and 0 or -1
end

function file_remove(path)
  local directory = io.open(path .. "/.")
  if not directory then return outcome(os.remove(path)) end
  directory:close()
  return tool("unlink %s", path) and 0 or -1
end

function file_rename(old, new) return outcome(os.rename(old, new)) end
function file_read_link(path) return tool("readlink -nv %s", path) or "" end
function file_real_path(path) return substring(tool("realpath -e %s", path) or "", 1, -2) end
function directory_make(path) return tool("mkdir %s", path) and 0 or -1 end
function directory_remove(path) return tool("rmdir %s", path) and 0 or -1 end

-- Lua cannot change the process's directory. An open one keeps up with renamings.
working_directory = false

function directory_enter(path)
  local real = file_real_path(path)
  if real == "" then return "" end
  if working_directory then working_directory:close() end
  working_directory = io.open(real)
  local links = tool("for n in /proc/$PPID/fd/*; do test $n -ef %s && echo $n; done; true", real)
  return (links or ""):match("(%S+)\n$") or real
end

function directory_list(path)
  return tool("find %s/. -mindepth 1 -maxdepth 1 -printf '%%f\\0'", path) or ""
end

environment = false

function process_environment()
  environment = environment or contents_of("/proc/self/environ") or shell("env -0") or ""
  local start = ("\0" .. environment):find("\0GVM_PROGRAM_NAME=", 1, true)
  if not start then return environment end
  local stop = environment:find("\0", start, true)
  return substring(environment, 1, start - 1) .. substring(environment, stop + 1)
end
