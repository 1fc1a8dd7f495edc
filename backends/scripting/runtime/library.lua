-- Converts values for `--library`. A type is a pair of functions: `give` makes the host's value
-- from SML's, and `take` makes SML's from the host's, or raises an error.

function expect(value, what, given)
  return value or error("expected " .. what .. ", got " .. type(given) .. " " .. tostring(given), 0)
end

function integer_type(least, greatest)
  local what = "an integer from " .. string_of_int(least) .. " to " .. string_of_int(greatest)
  what = what:gsub("~", "-")
  return {give = integer_to_host, take = function(value)
    local n = integer_from_host(value)
    return expect(n and n >= least and n <= greatest and n, what, value)
  end}
end

word_type = {give = unsigned_to_host, take = function(value)
  return expect(unsigned_from_host(value), "an integer that is not negative", value)
end}

real_type = {give = unchanged, take = function(value)
  return expect(type(value) == "number" and real_from_host(value), "a number", value)
end}

string_type = {give = text_of, take = function(value)
  return expect(type(value) == "string" and value, "a string", value)
end}

char_type = {give = char, take = function(value)
  return expect(type(value) == "string" and #value == 1 and byte(value), "one byte", value)
end}

bool_type = {give = function(truth) return truth == 1 end, take = function(value)
  return expect(value == true and 1 or value == false and 0, "a boolean", value)
end}

unit_type = {count = 0, give = function() end, take = function() return 0 end}

-- The host's value is hidden in a ref, unless `=` should look at its contents.
variable_type = {
  give = function(value)
    if type(value) == "table" then return value.host end
    return value
  end,
  take = function(value)
    return (type(value) == "number" or type(value) == "string") and value or {0, host = value}
  end,
}

function opaque_type(name)
  local contents = setmetatable({}, {__mode = "k"})
  local class = {__tostring = function() return name end}
  return {
    give = function(value)
      local handle = setmetatable({}, class)
      contents[handle] = value
      return handle
    end,
    take = function(value) return expect(contents[value], "a value of type " .. name, value) end,
  }
end

byte_vector_type = string_type

-- A value that SML made converts its argument when that is first read, and passes back uncopied.
function data_type(name, tags)
  local self, indexes, is_sole = {}, {}, #tags == 1
  local contents = setmetatable({}, {__mode = "k"})
  for index, tag in ipairs(tags) do indexes[tag] = index end
  local class = {__index = function(given, key)
    if key ~= "value" then return nil end
    local data = contents[given]
    given.value = self.arguments[indexes[given.tag]].give(is_sole and data or unwrapped(data))
    return rawget(given, "value")
  end}
  function self.give(data)
    local index = is_sole and 1 or type(data) == "table" and data[1] or data + 1
    if not self.arguments[index] then return constant_case(tags[index]) end
    local given = setmetatable({tag = tags[index]}, class)
    contents[given] = data
    return given
  end
  function self.take(value)
    if value ~= nil and contents[value] then return contents[value] end
    local index = type(value) == "table" and indexes[value.tag]
    local argument = self.arguments[expect(index, "a value of type " .. name, value)]
    if not argument then return index - 1 end
    argument = argument.take(value.value)
    return is_sole and argument or wrapped_as(index, argument)
  end
  return self
end

function complete(self, converters) self.arguments = converters end
function unwrapped(block) return block[3] and retag(block, true) or block[2] end

function wrapped_as(tag, value)
  return type(value) == "table" and value[1] == true and retag(value, tag) or {tag, value}
end

function constant_case(tag) return {tag = tag} end
function applied_case(tag) return function(value) return {tag = tag, value = value} end end
function tuple_case(tag) return function(...) return {tag = tag, value = {...}} end end

function expect_table(value) return expect(type(value) == "table" and value, "a table", value) end

function record_type(labels, fields)
  return {
    give = function(record)
      local result = {}
      for index, label in ipairs(labels) do
        result[label] = fields[index].give(record[index + 1])
      end
      return result
    end,
    take = function(value)
      local record = {#labels >= 2 and #labels <= 62}
      expect_table(value)
      for index, label in ipairs(labels) do record[index + 1] = fields[index].take(value[label]) end
      return record
    end,
  }
end

function tuple_type(fields)
  local labels = {}
  for index = 1, #fields do labels[index] = index end
  local result = record_type(labels, fields)
  result.count = #fields
  return result
end

-- A sequence that holds a nil has its length in `n`, as from `table.pack`.
function list_type(item)
  return {
    give = function(list)
      local items, count, has_holes = {}, 0, false
      while list ~= 1 do
        count = count + 1
        items[count], list = item.give(list[2]), list[3]
        has_holes = has_holes or items[count] == nil
      end
      items.n = has_holes and count or nil
      return items
    end,
    take = function(items)
      local list = 1
      for index = expect_table(items).n or #items, 1, -1 do
        list = {1, item.take(items[index]), list}
      end
      return list
    end,
  }
end

function vector_type(item)
  local as_list = list_type(item)
  return {
    give = function(vector)
      local list = 1
      for index = vector.n - 1, 0, -1 do list = {1, vector[index], list} end
      return as_list.give(list)
    end,
    take = function(items)
      local taken = {}
      for index = 1, expect_table(items).n or #items do taken[index] = item.take(items[index]) end
      return vector_of(taken)
    end,
  }
end

function option_type(item)
  return {
    give = function(option)
      if option == 0 then return nil end
      return item.give(unwrapped(option))
    end,
    take = function(value)
      if value == nil then return 0 end
      return wrapped_as(2, item.take(value))
    end,
  }
end

-- The converters of exceptions' arguments: by their description, and for exported ones by name.
described = {}
exported = {}
function describe(description, converter) described[description] = converter end

function exception_class(packet, converter)
  local name = packet[2]
  exported[name] = exported[name] or {converter = converter, class = {tag = name[2]}}
  return exported[name].class
end

function brief(value, depth)
  if type(value) == "string" then return ("%q"):format(substring(value, 1, 200)) end
  if type(value) ~= "table" then return tostring(value) end
  if depth == 0 then return "..." end
  if type(rawget(value, "tag")) == "string" then
    return value.tag .. (value.value == nil and "" or " " .. brief(value.value, depth - 1))
  end
  local parts = {}
  for key, part in pairs(value) do
    parts[#parts + 1] = (type(key) == "string" and key .. " = " or "") .. brief(part, depth - 1)
    if #parts == 8 then break end
  end
  return "{" .. concat(parts, ", ") .. "}"
end

-- Code that expects a string can print such an error, join it, and call a string's methods on it.
ErrorClass = {
  __tostring = function(self) return self.message end,
  __concat = function(left, right) return tostring(left) .. tostring(right) end,
  __index = function(_, key)
    local method = string[key]
    return method and function(self, ...) return method(self.message, ...) end
  end,
}

function error_from(packet)
  local name, message = packet[2], describe_thrown(library_reporter)
  local known = exported[name]
  local converter, value = known and known.converter or described[name[3]], nil
  if converter then value = converter.give(packet[3]) end
  if value ~= nil and message == "uncaught exception " .. name[2] then
    message = message .. " " .. brief(value, 4)
  end
  if not known then return message end
  local fields = {exception = known.class, tag = name[2], value = value, message = message}
  return setmetatable(fields, ErrorClass)
end

function result_or_error(result)
  send_all()
  return result or error(error_from(thrown), 0)
end

function function_type(parameter, result)
  local count = parameter.count
  return {
    give = function(closure)
      return function(...)
        local argument = parameter.take(count and {...} or (...))
        return result.give(result_or_error(closure[1](stack_words, closure, argument)))
      end
    end,
    take = function(callback)
      expect(type(callback) == "function", "a function", callback)
      return {function(_, _, first, second)
        local argument = parameter.give(second and {true, first, second} or first)
        if count then return result.take((callback(unpack(argument or {}, 1, count)))) end
        return result.take((callback(argument)))
      end}
    end,
  }
end

function load_library(main) return result_or_error(main(stack_words)) end
