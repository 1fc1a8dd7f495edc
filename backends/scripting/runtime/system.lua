-- Descriptors, the process and clocks, from Lua's own `io` and `os`.

last_error = 0
function os_error() return last_error end

function os_error_message(number)
  return error_messages:match("|" .. tostring(number) .. " ([^|]*)") or "Unknown error"
end

-- Takes what a function of `io` or `os` returned.
function outcome(succeeded, _, number)
  last_error = succeeded and 0 or number or 5
  return succeeded and 0 or -1
end

function not_open() return outcome(nil, nil, 9) end

function vector_of(items)
  local vector = array_freeze({n = #items})
  for index, item in ipairs(items) do vector[index - 1] = item end
  return vector
end

function contents_of(path)
  local file = io.open(path, "rb")
  return file and file:read("*a"), file and file:close()
end

-- C's streams lose bytes if a descriptor is set not to block. Linux can open it anew, to block.
function standard_channel(number, file, mode, buffering)
  local can_seek = file:seek()
  local facts = not can_seek and contents_of("/proc/self/fdinfo/" .. number) or ""
  file = facts:find("flags:%s%d*[4-7]...\n") and io.open("/proc/self/fd/" .. number, mode) or file
  return {file = file, buffering = buffering, held = 0, can_seek = can_seek, number = number}
end

-- To a terminal, C writes each line anyway.
channels = {
  [0] = standard_channel(0, io.stdin, "r", 2),
  standard_channel(1, io.stdout, "a", 2),
  standard_channel(2, io.stderr, "a", 0),
}

-- A channel's `held` counts the bytes in C's buffer. We send them before that fills, and so see
-- every failure. One that the program was not asking about is kept for its next flush.
unsent = {}

function send(channel, text)
  unsent[channel], channel.held = nil, 0
  -- A closed pipe ends the process. Errors must come after the output before them.
  if not channel.can_seek or channel.number == 2 then send_all() end
  channel.failure = write_through(channel, text) or channel.failure
  if channel.failure == 32 and channel.number == 1 then os.exit(141) end
end

-- This also comes before each wait, since Lua cannot catch most signals.
function send_all()
  for channel in pairs(unsent) do send(channel, "") end
end

function take_failure(channel)
  last_error, channel.failure = channel.failure or 0, nil
  return last_error == 0 and 0 or -1
end

function io_flush(descriptor)
  local channel = channels[descriptor]
  if not channel then return not_open() end
  if channel.held > 0 then send(channel, "") end
  return take_failure(channel)
end

function io_write(descriptor, text)
  local channel = channels[descriptor]
  if not channel then return not_open() end
  local held, mode = channel.held + #text, channel.buffering
  if held >= 4096 or mode == 0 or mode == 1 and text:find("\n", 1, true) then
    send(channel, text)
    return take_failure(channel)
  end
  channel.held, unsent[channel] = held, true
  local written, _, number = channel.file:write(text)
  return written and 0 or outcome(nil, nil, number)
end

function io_write_char(descriptor, code) return io_write(descriptor, char(code)) end

function io_write_once(descriptor, text)
  return (io_write(descriptor, text) < 0 or io_flush(descriptor) < 0) and -1 or #text
end

function io_buffering(descriptor, mode)
  local channel = channels[descriptor]
  if not channel then return not_open() end
  if mode >= 0 then channel.buffering = mode end
  return channel.buffering
end

-- The ref that stands for each channel in the program, for as long as that is reachable.
owners = setmetatable({}, {__mode = "v"})

function io_own(descriptor)
  local channel, owner = channels[descriptor], {descriptor}
  if channel then channel.is_owned, owners[channel] = true, owner end
  return owner
end

function keep_alive() return 0 end

-- One that cannot be written stays, so that the failure is reported at the end.
function close_if_unreachable(descriptor)
  local channel = channels[descriptor]
  if not channel.is_owned or owners[channel] then return false end
  if channel.held > 0 then send(channel, "") end
  return not channel.failure and io_close(descriptor)
end

function gc_collect()
  collectgarbage()
  for descriptor in pairs(channels) do close_if_unreachable(descriptor) end
  return 0
end

function file_open(path, flags, permissions)
  local function has(flag) return flags % (2 * flag) >= flag end
  local access, creates, is_new = flags % 4, has(0x40), has(0x80)
  local mode = access == 0 and "r" or has(0x400) and "a" or has(0x200) and "w" or "r+"
  if channels[1].held > 0 then send(channels[1], "") end
  -- Each mode of C's either creates a file for all to read and write, or never creates one.
  local mode_creates = mode == "a" or mode == "w"
  if creates and (is_new or permissions ~= 438 or not mode_creates) then
    local mask = "umask $(printf %%o $(($(umask) | " .. 511 - permissions % 512 .. ")))"
    if not tool(mask .. "; set -C; true " .. (is_new and ">" or ">>") .. " %s", path) then
      return -1
    end
  elseif mode_creates and not creates and file_status(path, 1).n == 0 then
    return -1
  end
  mode = mode .. (mode_creates and access == 2 and "+b" or "b")
  local file, _, number = io.open(located(path), mode)
  if outcome(file, _, number) < 0 then return -1 end
  local descriptor = 3
  while channels[descriptor] and not close_if_unreachable(descriptor) do
    descriptor = descriptor + 1
  end
  channels[descriptor] = {file = file, buffering = 2, held = 0, can_seek = file:seek()}
  return descriptor
end

function io_close(descriptor)
  local channel, result = channels[descriptor], io_flush(descriptor)
  if not channel or descriptor <= 2 then return result end
  channels[descriptor] = nil
  local closed, _, number = channel.file:close()
  return result < 0 and result or outcome(closed, _, number)
end

function io_read(descriptor, count)
  local channel = channels[descriptor]
  if not channel then return not_open() and "" end
  if not channel.can_seek then send_all() end
  last_error, count = 0, count > 65536 and 65536 or count
  local text, number = channel.unread, nil
  if not text then
    -- Reading a count of bytes would wait for them all, so a pipe or terminal goes by lines.
    local read = channel.can_seek and channel.file.read or read_available
    local results = {read(channel.file, count)}
    text, number, channel.taken = results[1] or "", results[3], 0
    last_error, clock.is_stale = number or 0, true
  end
  local start = channel.taken
  channel.taken, channel.unread = start + count, start + count < #text and text or nil
  return substring(text, start + 1, start + count)
end

io_read_once = io_read

function io_seek(descriptor, offset, origin)
  if io_flush(descriptor) < 0 then return -1 end
  if offset > 2e15 or offset < -2e15 then return outcome(nil, nil, 22) end
  local whence = ({"set", "cur", "end"})[origin + 1]
  local position, _, number = channels[descriptor].file:seek(whence, offset)
  return outcome(position, _, number) < 0 and -1 or position
end

-- What can seek is taken for a file, and the rest for a pipe.
function io_status(descriptor)
  if io_flush(descriptor) < 0 then return vector_of({}) end
  local file = channels[descriptor].file
  local position = file:seek()
  local size = position and file:seek("end")
  if position then file:seek("set", position) end
  return vector_of({size and 0 or 4, size and size < 2e15 and size or 0, 0, 0, descriptor})
end

function io_poll(requests, microseconds)
  send_all()
  last_error, clock.is_stale = 0, true
  return vector_of(wait_for(requests, microseconds < 1e15 and microseconds or 1e15))
end

function process_command_line()
  local words = arg or {}
  return concat({os.getenv("GVM_PROGRAM_NAME") or words[0] or "", unpack(words)}, "\0") .. "\0"
end

function process_run(command)
  send_all()
  local entering = directory.prefix == "" and "" or "cd -P " .. quoted(".") .. " || exit; "
  local result, how, code = os.execute("unset GVM_PROGRAM_NAME; " .. entering .. command)
  last_error, clock.is_stale = 0, true
  if type(result) == "number" then
    return result % 128 == 0 and result // 256 or 128 + result % 128
  end
  return how == "signal" and 128 + code or code
end

function report(message, place)
  place = place and place:gsub("^%d+", source_files) .. ": " or ""
  io_write(2, place .. "error: " .. message .. "\n")
end

function finish_process(status)
  send_all()
  for _, channel in pairs(channels) do
    if channel.failure then
      status = status == 0 and 1 or status
      report("cannot write the output: " .. os_error_message(channel.failure))
    end
  end
  os.exit(status)
end

function process_exit(status) finish_process(int_mod(status, 256)) end

-- Lua's clock counts whole seconds. We ask `date` after each wait, and add CPU time in between.
clock = {is_stale = true, offset = 0, latest = 0}

function clock_read(which)
  local used = floor(os.clock() * 1e6)
  if which >= 2 then return which == 2 and used or 0 end
  local second = os.time() * 1000000
  if clock.is_stale or clock.offset + used < second then
    clock.offset, clock.is_stale = (tonumber(shell("date +%%s%%6N") or "") or second) - used, false
  end
  clock.latest = max(clock.latest, clock.offset + used)
  return clock.latest
end

function local_time(format, seconds)
  local succeeded, text = pcall(os.date, format, seconds)
  last_error = succeeded and text and 0 or 75
  return last_error == 0 and text
end

function clock_zone(seconds)
  local offset = local_time("%z", seconds)
  if not offset then return vector_of({}) end
  local sign, hours, minutes = offset:match("(.)(%d%d)(%d%d)")
  local east = (tonumber(hours) * 60 + tonumber(minutes)) * (sign == "-" and -60 or 60)
  return vector_of({east, os.date("*t", seconds).isdst and 1 or 0})
end

function clock_zone_name(seconds) return local_time("%Z", seconds) or "" end
