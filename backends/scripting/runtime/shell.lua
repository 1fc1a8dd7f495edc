-- Lua knows nothing of directories or links, so these run the usual commands.

-- Nor can it change the process's directory. So we hold ours open, which on Linux gives it a name
-- that outlasts any renaming.
directory = {prefix = ""}

function located(path) return path:find("^[^/]") and directory.prefix .. path or path end

function quoted(path)
  path = located(path)
  return "'" .. (path:find("^/") and "" or "./") .. path:gsub("'", "'\\''") .. "'"
end

-- Each `%s` is a path, quoted. Gives the command's output, or nothing if it fails.
function shell(format, ...)
  local paths = {...}
  for index, path in ipairs(paths) do
    if path == "" then return outcome(nil, nil, 2) and nil end
    paths[index] = quoted(path)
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
  local folder = io.open(located(path) .. "/.")
  if not folder then return outcome(os.remove(located(path))) end
  folder:close()
  return tool("unlink %s", path) and 0 or -1
end

function file_rename(old, new) return outcome(os.rename(located(old), located(new))) end
function file_read_link(path) return tool("readlink -nv %s", path) or "" end
function file_real_path(path) return substring(tool("realpath -e %s", path) or "", 1, -2) end
function directory_make(path) return tool("mkdir %s", path) and 0 or -1 end
function directory_remove(path) return tool("rmdir %s", path) and 0 or -1 end

function directory_change(path)
  local real = file_real_path(path)
  if real == "" or not tool("stat %s/.", real) then return -1 end
  if directory.file then directory.file:close() end
  directory.file = io.open(real)
  local links = tool("for n in /proc/$PPID/fd/*; do test $n -ef %s && echo $n; done; true", real)
  directory.prefix = ((links or ""):match("(%S+)\n$") or real) .. "/"
  return 0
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
