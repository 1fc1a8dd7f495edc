-- What is particular to Lua 5.3 and 5.4: their collector, their streams and 64-bit integers.

stack_words = 100000

function tune()
  if _VERSION == "Lua 5.4" then collectgarbage("incremental") end
  watch_memory(300)
end

main_thread = coroutine.running()

-- A finaliser may not ask about memory, so it leaves that to the next instruction. Ctrl-C sets a
-- hook on the main thread, which ours must not hide, and which a deep recursion would not meet.
function after_collection(action)
  setmetatable({}, {__gc = function()
    local is_interrupted = debug.gethook(main_thread) == "external hook"
    debug.sethook(function()
      debug.sethook()
      if is_interrupted then error("interrupted!") end
      action()
    end, "", 1)
  end})
end

-- Only a constructor makes a table of the right size at once; any other is copied as it grows.
some_zeros = {("\0"):rep(1024):byte(1, -1)}

function zeros(count)
  if count <= 1024 then return {unpack(some_zeros, 1, count)} end
  check_room(count)
  local items = {}
  for index = 1, count do items[index] = 0 end
  return items
end

function sequence_of_length(length)
  if length == 0 then return {n = 0} end
  if length > 1024 then check_room(length) end
  return {n = length, [0] = 0, unpack(some_zeros, 1, length <= 1024 and length - 1 or 0)}
end

function text_of_codes(codes, first, last)
  if last - first < 4096 then return char(unpack(codes, first, last)) end
  local parts = {}
  for start = first, last, 4096 do
    parts[#parts + 1] = char(unpack(codes, start, min(start + 4095, last)))
  end
  return concat(parts)
end

function read_available(file) return file:read("L") end

-- Gives the error's number if it fails.
function write_through(channel, text)
  local written, _, number = channel.file:write(text)
  if written then written, _, number = channel.file:flush() end
  return number
end

-- Lua cannot ask whether a read would wait, so every descriptor counts as ready.
function wait_for(requests, microseconds)
  local ready = {}
  for index = 1, requests.n - 1, 2 do ready[#ready + 1] = requests[index] & 5 end
  if requests.n == 0 and microseconds > 0 then
    process_run(("sleep %.6f"):format(microseconds / 1e6))
  end
  return ready
end

function long(n) return n end
function unsigned(n) return n & 0x7FFFFFFFFFFFFFFF end

function checked(n)
  if n + 0x4000000000000000 < 0 then return overflow() end
  return n
end

function wrapped(n)
  return (n + 0x4000000000000000 & 0x7FFFFFFFFFFFFFFF) - 0x4000000000000000
end

function int_add(a, b) return checked(a + b) end
function int_sub(a, b) return checked(a - b) end

function int_mul(a, b)
  if (a * 1.0 * b) ^ 2 > 4e37 then return overflow() end
  return checked(a * b)
end

function floored_quotient(a, b) return a // b end

function int_div(a, b)
  if b == 0 then return division_by_zero() end
  return checked(a // b)
end

function int_mod(a, b)
  if b == 0 then return division_by_zero() end
  return a % b
end

function int_rem(a, b)
  if b == 0 then return division_by_zero() end
  return math.fmod(a, b)
end

function word_and(a, b) return a & b end
function word_or(a, b) return a | b end
function word_xor(a, b) return a ~ b end

function word_div(a, b)
  if b == 0 then return division_by_zero() end
  return wrapped(unsigned(a) // unsigned(b))
end

function word_mod(a, b)
  if b == 0 then return division_by_zero() end
  return wrapped(unsigned(a) % unsigned(b))
end

function word_shift_left(a, n) return n < 0 and 0 or wrapped(a << n) end
function word_shift_right(a, n) return n < 0 and 0 or wrapped((a & 0x7FFFFFFFFFFFFFFF) >> n) end

function word_shift_signed(a, n)
  if n < 0 then n = 64 end
  return a < 0 and ~(~a >> n) or a >> n
end

function string_of_int(n)
  return n < 0 and "~" .. -n or n .. ""
end

function real_floor_int(real)
  if real ~= real then return not_a_number() end
  if real >= 0x1p62 or real < -0x1p62 then return overflow() end
  return floor(real)
end

real_atan2 = math.atan
function real_pow(a, b) return a ^ b end
function real_log10(real) return math.log(real, 10) end

-- Lua has the hyperbolic functions only if it was built for compatibility.
real_cosh = math.cosh or function(x)
  local root = real_exp(real_abs(x) / 2)
  return root / 2 * root + real_exp(-real_abs(x)) / 2
end

real_sinh = math.sinh or function(x)
  if real_abs(x) >= 1 then
    local root = real_exp(real_abs(x) / 2)
    return (root / 2 * root - real_exp(-real_abs(x)) / 2) * (x < 0 and -1 or 1)
  end
  local sum = 1
  for n = 21, 3, -2 do sum = 1 + sum * x * x / (n * (n - 1)) end
  return x * sum
end

real_tanh = math.tanh or function(x)
  return x > 20 and 1.0 or x < -20 and -1.0 or real_sinh(x) / real_cosh(x)
end

pack = string.pack
unpack_text = string.unpack

function real_to_single(real) return (unpack_text("f", pack("f", real))) end
function real_to_bits(real) return (unpack_text("i8", pack("d", real))) end
function real_from_bits(word) return (unpack_text("d", pack("i8", word))) end

function bits_of_long(word, start, count) return word >> start & (1 << count) - 1 end

function word64_div(a, b)
  if b == 0 then return division_by_zero() end
  local estimate = b < 0 and 0 or (a >> 1) // b << 1
  return math.ult(a - estimate * b, b) and estimate or estimate + 1
end

integer_to_host = long
function integer_from_host(n) return math.type(n) and math.tointeger(n) end
function real_from_host(n) return n * 1.0 end
unsigned_to_host = unsigned
function unsigned_from_host(n) return integer_from_host(n) and n >= 0 and wrapped(floor(n)) end
