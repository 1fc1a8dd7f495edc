-- Values, exceptions, sequences and the stack, for every Lua.
--
--   record of 2 to 62 fields   {true, a, b, ...}; any other record has `false`
--   constructor                {tag, a, ...}, or an integer
--   closure                    {code, a, ...}
--   ref                        {contents}
--   array, vector, bytes       {n = length, [0] = a, b, ...}; a vector has a metatable
--
-- No value is nil or false.

type = type
byte = string.byte
char = string.char
substring = string.sub
concat = table.concat
unpack = table.unpack or unpack
move = table.move
floor = math.floor
min = math.min
max = math.max
setmetatable = setmetatable

thrown = 0
raised_at = false
uncaught = 0

BindName = {1, "Bind", ""}
MatchName = {1, "Match", ""}
OverflowName = {1, "Overflow", ""}
DivName = {1, "Div", ""}
SubscriptName = {1, "Subscript", ""}
SizeName = {1, "Size", ""}
DomainName = {1, "Domain", ""}

function overflow(place) thrown, raised_at = {1, OverflowName, 0}, place end
function division_by_zero(place) thrown, raised_at = {1, DivName, 0}, place end
function subscript(place) thrown, raised_at = {1, SubscriptName, 0}, place end
function too_long(place) thrown, raised_at = {1, SizeName, 0}, place end
function not_a_number(place) thrown, raised_at = {1, DomainName, 0}, place end
function blame(place) raised_at = raised_at or place end

function retag(block, tag)
  if not block[4] then return {tag, block[2], block[3]} end
  if not block[5] then return {tag, block[2], block[3], block[4]} end
  return {tag, unpack(block, 2)}
end

function same_text(a, b)
  return (type(a) == "string" or type(b) == "string") and text_of(a) == text_of(b)
end

function alike(a, b)
  return alike_at(3, a, b) and 1 or 0
end

function alike_at(depth, a, b)
  if a == b then return a ~= 0 or 1 / a == 1 / b end -- The zeros of reals differ.
  if type(a) ~= "table" or type(b) ~= "table" then return a ~= a and b ~= b end
  if depth == 0 or a[1] ~= true or b[1] ~= true or a.n or #a ~= #b then return false end
  for index = 2, #a do
    if not alike_at(depth - 1, a[index], b[index]) then return false end
  end
  return true
end

-- `a` is a table, and is not `b` itself.
function equal(a, b)
  local waiting, count = nil, 0
  while true do
    local tag, first, last = a[1], 2, #a
    if tag ~= true then
      if type(b) ~= "table" then
        if not (has_writable_strings and same_text(a, b)) then return false end
        last = 0
      elseif a.n then
        if not getmetatable(a) or a.n ~= b.n then return false end
        first, last = 0, a.n - 1
      elseif last == 1 or tag ~= b[1] or last ~= #b then
        return false
      end
    end
    local next_a, next_b
    for index = first, last do
      local x, y = a[index], b[index]
      if x == y then
      elseif type(x) ~= "table" then
        if not (has_writable_strings and same_text(x, y)) then return false end
      elseif next_a then
        waiting, count = waiting or {0, 0, 0, 0}, count + 2
        waiting[count - 1], waiting[count] = x, y
      else
        next_a, next_b = x, y
      end
    end
    if next_a then
      a, b = next_a, next_b
    elseif count == 0 then
      return true
    else
      a, b, count = waiting[count - 1], waiting[count], count - 2
    end
  end
end

function check_room(count)
  if count * 8 > max_heap then error("not enough memory", 0) end
end

function array_new(length, item)
  if length < 0 or length > 2147483647 then return too_long() end
  local array = sequence_of_length(length)
  for index = 0, length - 1 do array[index] = item end
  return array
end

bytes_new = array_new

Frozen = {}
function array_freeze(array) return setmetatable(array, Frozen) end

function bytes_freeze(bytes) return text_of_codes(bytes, 0, bytes.n - 1) end

function unsafe_array_copy(source, start, count, target, at)
  move(source, start, start + count - 1, at, target)
  return 0
end

unsafe_vector_copy = unsafe_array_copy
unsafe_bytes_copy = unsafe_array_copy

function unsafe_string_copy(text, start, count, target, at)
  for index = 0, count - 1 do target[at + index] = byte(text, start + index + 1) end
  return 0
end

function unsafe_string_new(length)
  local bytes = array_new(length, 0)
  return bytes and array_freeze(bytes)
end

function unchanged(value) return value end

function text_of(text)
  return type(text) == "table" and bytes_freeze(text) or text
end

function unsafe_string_find(text, start, stop, wanted)
  -- A search of the whole text could go on far past `stop`.
  local width = 256 + 2 * #wanted
  while start + #wanted <= stop do
    local window = substring(text, start + 1, min(start + width, stop))
    local found = window:find(wanted, 1, true)
    if found then return start + found - 1 end
    start, width = start + width - #wanted + 1, 2 * width
  end
  return -1
end

string_of_char = char

function string_concat(list)
  local parts, count, length = {"", "", "", ""}, 0, 0
  while list ~= 1 do
    local part = has_writable_strings and text_of(list[2]) or list[2]
    count, length, list = count + 1, length + #part, list[3]
    parts[count] = part
  end
  if length > 2147483647 then return too_long() end
  if count <= 4 then return parts[1] .. parts[2] .. parts[3] .. parts[4] end
  return concat(parts)
end

spare_codes = {}

function string_implode(list)
  local codes, parts = spare_codes, nil
  while true do
    local count = 0
    while list ~= 1 and count < 1024 do
      count = count + 1
      codes[count], list = list[2], list[3]
    end
    local text = text_of_codes(codes, 1, count)
    if list == 1 and not parts then return text end
    parts = parts or {}
    parts[#parts + 1] = text
    if list == 1 then return concat(parts) end
  end
end

negative_zero = -1 / math.huge
real_abs = math.abs
real_sqrt = math.sqrt
real_exp = math.exp
real_ln = math.log
real_sin = math.sin
real_cos = math.cos
real_tan = math.tan
real_asin = math.asin
real_acos = math.acos
real_atan = math.atan
real_rem = math.fmod

function no_number() return 0 / 0 end

function real_trunc_int(real)
  local has_fraction = real < 0 and real > -0x1p53
  return real_floor_int(has_fraction and real - real_rem(real, 1.0) or real)
end

function int_quot(a, b)
  local rest = int_rem(a, b)
  return rest and int_div(int_sub(a, rest), b)
end

-- A stack that is nearly full goes on in a coroutine. One loop resumes them all, since a
-- coroutine that resumed the next would use the C stack.
segment = false
spare_segment = false

function serve_calls(call)
  while true do
    call = coroutine.yield(false, call[1](stack_words, unpack(call, 2)))
  end
end

function deeper(...)
  local message = {...}
  if segment == coroutine.running() then return coroutine.yield(message) end
  local outer, waiting, is_call = segment, {}, true
  while true do
    if is_call then
      if #waiting * stack_words * 8 > max_stack then
        segment = outer
        error("stack overflow: the stack is full", 0)
      end
      segment, spare_segment = spare_segment or coroutine.create(serve_calls), false
    end
    local current = segment
    local succeeded, call, result = coroutine.resume(current, message)
    if not succeeded then
      segment = outer
      error(call, 0)
    elseif call then
      waiting[#waiting + 1], message, is_call = current, call, true
    elseif #waiting == 0 then
      spare_segment, segment = current, outer
      return result
    else
      spare_segment, segment, message, is_call = current, table.remove(waiting), result, false
    end
  end
end

-- Arguments on their way to a call, which the caller must not keep.
handed1 = 0
handed2 = 0
handed3 = 0
handed4 = 0

function forced() handed1, handed2, handed3, handed4 = nil end

function out_of_memory()
  report("out of memory: the heap is full")
  finish_process(3)
end

-- Lets garbage grow freely while the heap is small.
function watch_memory(pause)
  local function check()
    local used = collectgarbage("count") * 1024
    if used > max_heap then out_of_memory() end
    collectgarbage("setpause", used * 8 > max_heap and 140 or pause)
    after_collection(check)
  end
  check()
end

function describe_thrown(reporter)
  uncaught = thrown
  return "uncaught exception " .. (reporter(stack_words) or uncaught[2][2])
end

function run_units(main, finish, reporter, has_result)
  local result = main(stack_words)
  local place, failure = raised_at, not result and describe_thrown(reporter)
  if result and has_result then io_write(1, result .. "\n") end
  local has_finished = finish(stack_words)
  if failure then report(failure, place) end
  if not has_finished then report(describe_thrown(reporter)) end
  return result and has_finished and 0 or 1
end

function run_program(...)
  tune()
  local succeeded, ending = pcall(run_units, ...)
  if succeeded then finish_process(ending) end
  if ending == "not enough memory" then out_of_memory() end
  if not tostring(ending):find("interrupted!") then
    report(tostring(ending))
    finish_process(3)
  end
  -- A shell stops its script only if the signal itself ends the command.
  send_all()
  io.popen("kill -INT $PPID"):close()
  os.exit(130)
end

function gc_statistic() return 0 end
