-- `level.options`: checks a mechanism's options, and blames the line that gave them.
local native, kind_of = ...

local function is_a_list(value)
  for _, key in ipairs((native.sorted_keys(value))) do
    if type(key) ~= "number" then return false end
  end
  return true
end

-- These say more than Lua's own types, so that build mode can offer the right field.
local PLAIN = { direction = "string", color = "string", cell = "table", mechanism = "table", stops = "list" }

local function fits(value, wanted)
  local kind = kind_of(value) or type(value)
  for written in wanted:gmatch("%a+") do
    local word = PLAIN[written] or written
    if word == kind or word == "any" then return true end
    if word == "list" and kind == "table" and is_a_list(value) then return true end
    -- These can be given by name too.
    if word == "part" and kind == "string" then return true end
    if word == "node" and (kind == "string" or kind == "table") then return true end
  end
  return false
end

return function(name, given, types)
  if type(name) ~= "string" or type(types) ~= "table" then
    error("level.options: expected a mechanism's name, its options, and a table of their types", 2)
  end
  local function refuse(why) error(name .. ": " .. why, 4) end
  if type(given) ~= "table" then refuse("expected a table of options, as in " .. name .. " { … }") end
  local known = native.sorted_keys(types)
  for _, key in ipairs((native.sorted_keys(given))) do
    if type(key) ~= "string" then refuse("options need names, as in { " .. tostring(known[1]) .. " = … }") end
    if types[key] == nil then refuse(native.unknown("option", key, known)) end
  end
  for _, key in ipairs(known) do
    local value, wanted = given[key], types[key]
    if type(wanted) ~= "string" then error("level.options: each type is a string, such as \"number?\"", 2) end
    if value == nil and wanted:sub(-1) ~= "?" then refuse("the option `" .. tostring(key) .. "` is missing") end
    if value ~= nil and not fits(value, wanted) then
      if type(value) == "table" and (wanted:find "list" or wanted:find "stops") then
        refuse(("`%s` must be a list; put even a single item in braces of its own, as in { { … } }"):format(key))
      end
      local expected = wanted:gsub("%a+", PLAIN):gsub("%?", ""):gsub("|", " or ")
      refuse(("`%s` must be of type %s, not %s"):format(key, expected, kind_of(value) or type(value)))
    end
  end
  return given
end
