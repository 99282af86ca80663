-- The part of Lua's library that a level gets: repeatable, and paid for where it runs in C.
local native, iterators = ...
local charge, sorted_keys = native.charge, native.sorted_keys
local error, pcall, rawget, select, type = error, pcall, rawget, select, type
local getmetatable, setmetatable, raw_next, raw_tostring = getmetatable, setmetatable, next, tostring
local raw_string, raw_table, to_integer = string, table, math.tointeger

local function copy(from, names)
  local to = {}
  for name in raw_string.gmatch(names, "%S+") do to[name] = from[name] end
  return to
end

local lib = copy(_G, "assert error ipairs rawequal rawget rawlen rawset select tonumber type _VERSION")

local function expect_table(value, name)
  if type(value) ~= "table" then error(name .. ": expected a table, got " .. type(value), 3) end
end

-- Objects, which are tables that were given a metatable, are numbered as they are made, to give them an order.
local serials, objects = setmetatable({}, { __mode = "k" }), 0

local function by_serial(a, b) return (serials[a] or 0) < (serials[b] or 0) end

-- Adds a table's keys that are tables or functions to a list. Returns whether they have but one order.
function native.add_object_keys(t, keys)
  local found, unnumbered = {}, 0
  for key in raw_next, t do
    if type(key) == "table" or type(key) == "function" then
      found[#found + 1] = key
      if not serials[key] then unnumbered = unnumbered + 1 end
    end
  end
  raw_table.sort(found, by_serial)
  raw_table.move(found, 1, #found, #keys + 1, keys)
  return unnumbered < 2
end

local function keys_of(t)
  local keys, others = sorted_keys(t)
  if others and not native.add_object_keys(t, keys) then
    error("a table with plain tables or functions for keys has no order to be walked in; use names", 3)
  end
  charge(#keys)
  return keys
end

-- Our own hidden metatables count as none, so that a table in a state can be copied like any other.
function lib.getmetatable(value) return getmetatable(value) or nil end

-- The members of each library and namespace.
local published = {}

function lib.pairs(t)
  local metatable = getmetatable(t)
  if metatable and type(t) == "table" then
    -- What `getmetatable` gives may be a stand-in.
    local custom = rawget(native.metatable_of(t), "__pairs")
    if custom then return custom(t) end
  end
  expect_table(t, "pairs")
  if published[t] then
    local all = {}
    for name, member in raw_next, published[t] do all[name] = member end
    for name, member in raw_next, t do all[name] = member end
    t = all
  end
  return iterators.over_keys(t, keys_of(t)), t, nil
end

-- The last walk that `next` served, so that a whole walk sorts once. It holds for one handler or rule.
local walked, walked_keys, walked_index, walked_in

function lib.next(t, key)
  expect_table(t, "next")
  local call = native.calls()
  if key == nil or walked ~= t or walked_in ~= call or walked_keys[walked_index] ~= key then
    -- The key may have been cleared since it was handed out.
    local cleared = key ~= nil and rawget(t, key) == nil
    if cleared then rawset(t, key, true) end
    walked, walked_keys, walked_index, walked_in = t, keys_of(t), 0, call
    if cleared then rawset(t, key, nil) end
    while key ~= nil and walked_keys[walked_index] ~= key do walked_index = walked_index + 1 end
  end
  for position = walked_index + 1, #walked_keys do
    local value = rawget(t, walked_keys[position])
    if value ~= nil then
      walked_index = position
      return walked_keys[position], value
    end
  end
  return nil
end

function lib.tostring(value)
  local text, kind = raw_tostring(value), type(value)
  if (kind == "table" or kind == "function") and raw_string.find(text, raw_string.format("%p", value), 1, true) then
    return kind
  end
  return text
end

function lib.print(...)
  local words = raw_table.pack(...)
  for index = 1, words.n do words[index] = lib.tostring(words[index]) end
  native.print(raw_table.concat(words, "\t", 1, words.n))
end

local function caught(handler, ok, ...)
  if ok then return true, ... end
  local problem = native.caught((...))
  if handler then problem = select(2, caught(nil, pcall(handler, problem))) end
  return false, problem
end

function lib.pcall(f, ...) return caught(nil, pcall(f, ...)) end

function lib.xpcall(f, handler, ...) return caught(handler, pcall(f, ...)) end

function lib.setmetatable(t, metatable)
  if type(metatable) == "table" then
    if rawget(metatable, "__gc") ~= nil then error("setmetatable: levels cannot use __gc", 2) end
    if rawget(metatable, "__close") ~= nil then error("setmetatable: levels cannot use __close", 2) end
    -- What a weak table holds would depend on when the collector runs, so it holds on to everything.
    rawset(metatable, "__mode", nil)
  end
  setmetatable(t, metatable)
  if not serials[t] then
    objects = objects + 1
    serials[t] = objects
  end
  return t
end

local table = copy(raw_table, "pack")

function table.unpack(t, first, last)
  first, last = first or 1, last or #t
  charge(last + 0.0 - first)
  return raw_table.unpack(t, first, last)
end

function table.move(from, first, last, at, to)
  charge((last + 0.0 - first) / 3)
  return raw_table.move(from, first, last, at, to)
end

function table.concat(t, separator, first, last)
  expect_table(t, "table.concat")
  first, last = first or 1, last or #t
  charge(last + 0.0 - first)
  return raw_table.concat(t, separator, first, last)
end

function table.insert(t, ...)
  expect_table(t, "table.insert")
  local count, length, at, value = select("#", ...), #t, ...
  if count == 1 then
    at, value = length + 1, at
  elseif count ~= 2 or not to_integer(at) or at < 1 or at > length + 1 then
    error("table.insert: expected a value, or a position from 1 to " .. length + 1 .. " and a value", 2)
  else
    table.move(t, at, length, at + 1)
  end
  t[at] = value
end

function table.remove(t, at)
  expect_table(t, "table.remove")
  local length = #t
  at = at or length
  if at ~= length and (not to_integer(at) or at < 1 or at > length + 1) then
    error("table.remove: position out of bounds", 2)
  end
  local value = t[at]
  if at < length then table.move(t, at + 1, length, at) end
  t[at < length and length or at] = nil
  return value
end

local function less(a, b) return a < b end

-- A merge sort, which keeps ties in their order.
function table.sort(t, before)
  expect_table(t, "table.sort")
  before = before or less
  local length, width = #t, 1
  local from, to = table.move(t, 1, length, 1, {}), {}
  while width < length do
    for low = 1, length, 2 * width do
      local middle, high = math.min(low + width, length + 1), math.min(low + 2 * width, length + 1)
      local left, right = low, middle
      for index = low, high - 1 do
        if left < middle and (right >= high or not before(from[right], from[left])) then
          to[index], left = from[left], left + 1
        else
          to[index], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  raw_table.move(from, 1, length, 1, t)
end

local string = copy(raw_string, "byte char len lower pack packsize reverse sub unpack upper")

function string.rep(text, times, separator)
  charge((tonumber(times) or 0) / 4)
  return raw_string.rep(text, times, separator)
end

function string.format(form, ...)
  if raw_string.find(raw_string.gsub(form, "%%%%", ""), "%%[-+ #%d.]*p") then
    error("string.format: levels cannot use %p, which differs from run to run", 2)
  end
  local values = raw_table.pack(...)
  for index = 1, values.n do
    local kind = type(values[index])
    if kind == "table" or kind == "function" then values[index] = lib.tostring(values[index]) end
  end
  return raw_string.format(form, raw_table.unpack(values, 1, values.n))
end

function string.find(text, pattern, start, plain)
  native.rehearse(plain and "plain" or "find", text, pattern, start)
  return raw_string.find(text, pattern, start, plain)
end

function string.match(text, pattern, start)
  native.rehearse("find", text, pattern, start)
  return raw_string.match(text, pattern, start)
end

function string.gmatch(text, pattern, start)
  native.rehearse("gmatch", text, pattern, start)
  return iterators.counted(raw_string.gmatch(text, pattern, start))
end

function string.gsub(text, pattern, replacement, most)
  native.rehearse("gsub", text, pattern, 1, type(replacement) == "string" and #replacement or 1)
  return raw_string.gsub(text, pattern, replacement, most)
end

local maths = copy(math, [[abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger
  modf pi rad sin sqrt tan tointeger type ult cosh frexp ldexp log10 pow sinh tanh]])

local function names_in(...)
  local names = {}
  for _, t in ipairs { ... } do
    for name in raw_next, t do names[#names + 1] = type(name) == "string" and name or nil end
  end
  return names
end

-- Every library and namespace, for the guard to watch.
local namespaces = {}

-- Makes a global of a table, in which a misspelt name is an error. It is read-only unless `is_open`.
local function publish(name, members, is_open)
  local namespace = {}
  setmetatable(members, { __index = function(_, key)
    local full_name = name .. "." .. lib.tostring(key)
    if native.may_be_nil(full_name) then return nil end
    error(name .. ": " .. native.unknown("name", lib.tostring(key), names_in(members, namespace)), 2)
  end })
  local function refuse() error("`" .. name .. "` cannot be changed", 2) end
  setmetatable(namespace, { __index = members, __newindex = not is_open and refuse or nil, __metatable = false })
  lib[name], namespaces[name], published[namespace] = namespace, namespace, members
end

local methods = {}
for name, member in raw_next, string do methods[name] = member end

publish("string", string, true)
publish("table", table, true)
publish("math", maths, true)
publish("utf8", utf8, true)

-- What a level adds to `string` is a method of strings too.
local of_strings = getmetatable("")
of_strings.__index, of_strings.__metatable = setmetatable(methods, {
  __index = function(_, name) return rawget(lib.string, name) end,
}), false

local globals = setmetatable({}, { __index = lib, __metatable = false })
lib._G = globals

setmetatable(lib, { __index = function(_, name)
  if native.may_be_nil(lib.tostring(name)) then return nil end
  error(native.unknown("global", lib.tostring(name), names_in(lib, globals)), 2)
end })

local modules, loading, depth = {}, {}, 0

local function required(name, ok, result)
  loading[name], depth = nil, depth - 1
  if not ok then error(result, 0) end
  modules[name] = result == nil or result
  return modules[name]
end

lib.require = native.framed(function(name)
  if type(name) ~= "string" then error("require: expected a module's name, got " .. type(name), 2) end
  if modules[name] ~= nil then return modules[name] end
  if loading[name] then error("require: the module `" .. name .. "` requires itself, through others or not", 2) end
  local chunk = native.module(name, depth)
  loading[name], depth = true, depth + 1
  return required(name, xpcall(chunk, native.trace, name))
end)

return { lib = lib, globals = globals, math = maths, modules = modules, namespaces = namespaces, publish = publish }
