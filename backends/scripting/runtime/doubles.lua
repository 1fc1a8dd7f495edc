-- What is particular to LuaJIT: its compiler, calls of C, and numbers. An integer is a double if
-- its magnitude is below 2^51, and else a `Wide`.

stack_words = 30000

function tune()
  watch_memory(400)
  catch_signals()
  -- Unrolling a recursion that branches can make traces without end.
  jit.opt.start("maxtrace=30000", "maxmcode=65536", "sizemcode=1024", "recunroll=0")
end

function after_collection(action) getmetatable(newproxy(true)).__gc = action end

-- Compiled code never overwrites a dead slot of the stack, which may so hold a lazy stream for
-- ever. When memory grows more than garbage explains, we let the interpreter take a few turns.
forcings = 0
kilobytes_expected = 16000

function forced()
  handed1, handed2, handed3, handed4, forcings = 0, 0, 0, 0, forcings + 1
  if forcings == 8192 then
    forcings = 0
    if not kilobytes_expected then
      collectgarbage()
      kilobytes_expected = 16000 + 5 * collectgarbage("count")
    elseif collectgarbage("count") > kilobytes_expected then
      kilobytes_expected = false
      jit.flush()
    end
  end
end

ffi = require("ffi")
tobit = bit.tobit
band = bit.band
bor = bit.bor
bxor = bit.bxor
lshift = bit.lshift
rshift = bit.rshift
arshift = bit.arshift
new_table = require("table.new")

function zeros(count)
  check_room(count)
  local items = new_table(count, 0)
  for index = 1, count do items[index] = 0 end
  return items
end

function sequence_of_length(length)
  check_room(length)
  local array = new_table(length, 1)
  array.n = length
  return array
end

byte_buffer = ffi.typeof("uint8_t[?]")
spare_bytes = byte_buffer(4096)

function text_of_codes(codes, first, last)
  local bytes = last - first < 4096 and spare_bytes or byte_buffer(last - first + 1)
  for index = first, last do bytes[index - first] = codes[index] end
  return ffi.string(bytes, last - first + 1)
end

-- The names are our own, since a program that loads a library may have declared the real ones.
libc = ffi.cdef([[
  size_t gvm_fwrite(const char *, size_t, size_t, void *) asm("fwrite");
  int gvm_fflush(void *) asm("fflush"), gvm_raise(int) asm("raise");
  int gvm_fileno(void *) asm("fileno"), gvm_poll(void *, size_t, int) asm("poll");
  intptr_t gvm_read(int, void *, size_t) asm("read");
  char *gvm_strerror(int) asm("strerror");
]]) or ffi.C

function os_error_message(number) return ffi.string(libc.gvm_strerror(low_bits(number))) end

-- LuaJIT's own way to read a line stops at a NUL.
function read_available(file)
  local length = tonumber(libc.gvm_read(libc.gvm_fileno(file), spare_bytes, 4096))
  if length < 0 then return nil, nil, ffi.errno() end
  return ffi.string(spare_bytes, length)
end

-- Item 0 is 1 while a file is written, and 2 while a pipe is. Item 1 is a signal that must wait.
writing = ffi.new("int[2]")

-- Compiled code repeats a call of `io` that fails, and the second has nothing left to fail with.
function write_through(channel, text)
  writing[0] = channel.can_seek and 1 or 2
  local file = channel.file
  local failed = libc.gvm_fwrite(text, 1, #text, file) ~= #text or libc.gvm_fflush(file) ~= 0
  local number = failed and ffi.errno()
  writing[0] = 0
  if writing[1] > 0 then libc.gvm_raise(writing[1]) end
  return number
end

-- Compiled code never stops for a hook, and no handler may run in a state that it has interrupted.
-- So the handler has a Lua state of its own. All else has been sent before a pipe is written.
function catch_signals()
  ffi.cdef("void *luaL_newstate(), luaL_openlibs(void *), lua_call(void *, int, int);")
  ffi.cdef("int luaL_loadstring(void *, const char *);")
  local state = libc.luaL_newstate()
  libc.luaL_openlibs(state)
  libc.luaL_loadstring(state, ([[local ffi = require("ffi")
    ffi.cdef("long signal(int, long); int raise(int), fflush(void *);")
    local C, writing = ffi.C, ffi.cast("int *", %s)
    local handler = ffi.cast("long", ffi.cast("void (*)(int)", function(number)
      if writing[0] == 1 then writing[1] = number return end
      C.signal(number, 0)
      if writing[0] == 0 then C.fflush(nil) end
      C.raise(number)
    end))
    for _, n in ipairs({1, 2, 15}) do if C.signal(n, handler) == 1 then C.signal(n, 1) end end
  ]]):format(tostring(ffi.cast("long", writing))))
  libc.lua_call(state, 0, 0)
end

-- Linux numbers its first three clocks as the primitive does.
clock_time = ffi.cdef('int gvm_clock(int, void *) asm("clock_gettime");') or ffi.new("intptr_t[2]")

function clock_read(which)
  if which > 2 then return 0 end
  libc.gvm_clock(which, clock_time)
  return tonumber(clock_time[0] * 1000000 + clock_time[1] / 1000)
end

poll_requests = ffi.typeof("struct { int descriptor; short wanted, found; }[?]")

function wait_for(requests, microseconds)
  local count, ready = requests.n / 2, {}
  local items = poll_requests(count)
  local timeout = microseconds < 0 and -1 or math.ceil(microseconds / 1000)
  for index = 0, count - 1 do
    local channel, wanted = channels[requests[2 * index]], requests[2 * index + 1]
    items[index] = {channel and libc.gvm_fileno(channel.file) or -1, wanted}
    if channel and channel.unread and wanted % 2 == 1 then ready[index + 1], timeout = 1, 0 end
  end
  libc.gvm_poll(items, count, min(timeout, 2147483647))
  for index = 0, count - 1 do
    local item = items[index]
    -- After a hang-up or an error, neither a read nor a write waits.
    local found = item.found > 7 and bor(item.found, 5) or item.found
    ready[index + 1] = band(bor(found, ready[index + 1] or 0), item.wanted)
  end
  return ready
end

function long(n)
  if type(n) == "number" then return n + 0LL end
  return n.value
end

Wide = ffi.metatype("struct { int64_t value; }", {
  __add = no_number,
  __sub = no_number,
  __mul = no_number,
  __eq = function(a, b) return type(a) == type(b) and a.value == b.value end,
  __lt = function(a, b) return long(a) < long(b) end,
  __le = function(a, b) return long(a) <= long(b) end,
})

function narrowed(n)
  if n > -2251799813685248LL and n < 2251799813685248LL then return tonumber(n) end
  return Wide(n)
end

function checked(n)
  if arshift(lshift(n, 1), 1) ~= n then return overflow() end
  return narrowed(n)
end

function wrapped(n) return narrowed(arshift(lshift(n + 0LL, 1), 1)) end
function unsigned(n) return band(long(n), 0x7FFFFFFFFFFFFFFFLL) end

function low_bits(n)
  if type(n) == "number" then return n end
  return tobit(n.value)
end

function multiply_low_bits(a, b) return tobit((tobit(a) + 0LL) * tobit(b)) end
function shift_low_bits(a, n) return n >= 0 and n < 32 and lshift(a, n) or 0 end

function real_from_int(n)
  if type(n) ~= "number" then return tonumber(n.value) end
  return n == 0 and 0 or n
end

function int_add(a, b) return checked(long(a) + long(b)) end
function int_sub(a, b) return checked(long(a) - long(b)) end

function int_mul(a, b)
  if real_abs(real_from_int(a) * real_from_int(b)) > 6e18 then return overflow() end
  return checked(long(a) * long(b))
end

function floored_quotient(a, b)
  local quotient = a / b
  if quotient * b ~= a and (a < 0) ~= (b < 0) then return quotient - 1 end
  return quotient
end

function int_div(a, b)
  if b == 0 then return division_by_zero() end
  return checked(floored_quotient(long(a), long(b)))
end

function int_mod(a, b)
  if b == 0 then return division_by_zero() end
  return narrowed(long(a) - floored_quotient(long(a), long(b)) * long(b))
end

function int_rem(a, b)
  if b == 0 then return division_by_zero() end
  return narrowed(long(a) % long(b))
end

function word_add(a, b) return wrapped(long(a) + long(b)) end
function word_sub(a, b) return wrapped(long(a) - long(b)) end
function word_mul(a, b) return wrapped(long(a) * long(b)) end
function word_and(a, b) return narrowed(band(long(a), long(b))) end
function word_or(a, b) return narrowed(bor(long(a), long(b))) end
function word_xor(a, b) return narrowed(bxor(long(a), long(b))) end

function word_div(a, b)
  if b == 0 then return division_by_zero() end
  return wrapped(unsigned(a) / unsigned(b))
end

function word_mod(a, b)
  if b == 0 then return division_by_zero() end
  return wrapped(unsigned(a) % unsigned(b))
end

-- The compiler of some releases folds a 64-bit `rshift` of a `band` as if it had 32 bits.
function shifted_right(a, n, lost)
  return band(arshift(a, n), arshift(0x7FFFFFFFFFFFFFFFLL, lost))
end

function is_shift(n) return n >= 0 and n < 64 end
function word_shift_left(a, n) return is_shift(n) and wrapped(lshift(long(a), n)) or 0 end
function word_shift_right(a, n)
  return is_shift(n) and wrapped(shifted_right(long(a), n, n)) or 0
end
function word_shift_signed(a, n) return narrowed(arshift(long(a), is_shift(n) and n or 63)) end

function string_of_int(n)
  if type(n) ~= "number" then return (tostring(n.value):gsub("LL", ""):gsub("-", "~")) end
  return n < 0 and ("~%d"):format(-n) or ("%d"):format(n)
end

function real_floor_int(real)
  if real > -2e15 and real < 2e15 then return floor(real) end
  if real ~= real then return not_a_number() end
  if real >= 0x1p62 or real < -0x1p62 then return overflow() end
  return narrowed(floor(real) + 0LL)
end

real_atan2 = math.atan2
real_pow = math.pow
real_log10 = math.log10
real_sinh = math.sinh
real_cosh = math.cosh
real_tanh = math.tanh

cell = ffi.new("union { int64_t bits; double real; float single; }")

function real_to_single(real)
  if real ~= real then return real end
  cell.single = real
  return cell.single
end

-- A NaN with a large payload would be taken for a tagged value. So the payload that one carries is
-- only an index into this table of the true ones, which also maps each of those to its index.
payloads = {[0] = 0x7FF8000000000000LL, ["9221120237041090560LL"] = 0}

function real_to_bits(real)
  cell.real = real
  local bits = cell.bits
  if real == real then return bits end
  return band(bits, 0x8000000000000000LL) + (payloads[tobit(bits)] or payloads[0])
end

function real_from_bits(bits)
  local magnitude = band(bits, 0x7FFFFFFFFFFFFFFFLL)
  if magnitude > 0x7FF0000000000000LL then
    local key, index = tostring(magnitude), #payloads + 1
    if not payloads[key] then payloads[key], payloads[index] = index, magnitude end
    bits = bits - magnitude + payloads[0] + payloads[key]
  end
  cell.bits = bits
  return cell.real
end

function word64_shift_left(a, n) return is_shift(n) and lshift(a, n) or 0LL end
function word64_shift_signed(a, n) return arshift(a, is_shift(n) and n or 63) end

function word64_shift_right(a, n)
  return n == 0 and a or is_shift(n) and shifted_right(a, n, n - 1) or 0LL
end

function bits_of_long(word, start, count)
  return band(tobit(word64_shift_right(word, start)), lshift(1, count) - 1)
end

function word64_div(a, b)
  if b == 0 then return division_by_zero() end
  return ffi.cast("int64_t", (a + 0ULL) / b)
end

function long_from_host(n)
  if ffi.istype("int64_t", n) then return n end
  return type(n) == "number" and n % 1 == 0 and real_abs(n) < 0x1p63 and n + 0LL
end

function long_to_host(n) return n > -0x1p53 and n < 0x1p53 and tonumber(n) or n end
function integer_to_host(n) return long_to_host(long(n)) end
function integer_from_host(n) return long_from_host(n) and narrowed(long_from_host(n)) end
function real_from_host(n) return n end
function unsigned_to_host(n) return long_to_host(unsigned(n)) end
function unsigned_from_host(n)
  return long_from_host(n) and n >= 0 and wrapped(long_from_host(n))
end
