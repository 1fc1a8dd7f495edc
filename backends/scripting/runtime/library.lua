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
      return item.give(option[3] and retag(option, true) or option[2])
    end,
    take = function(value)
      if value == nil then return 0 end
      value = item.take(value)
      return type(value) == "table" and value[1] == true and retag(value, 2) or {2, value}
    end,
  }
end

function result_or_error(result)
  send_all()
  return result or error(describe_thrown(library_reporter), 0)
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
