-- The environment of the console: its own variables, the level's locals, things by name, globals.
local locals, find, globals, describe, no_result = ...
locals = locals or {}

local function show(value, depth)
  if type(value) == "string" and depth > 0 then return ("%q"):format(value) end
  if type(value) ~= "table" then return describe(value) end
  if depth > 3 then return "{…}" end
  local items = {}
  for key, inner in globals.pairs(value) do
    if #items >= 50 then
      items[#items + 1] = "…"
      break
    end
    items[#items + 1] = (key == #items + 1 and "" or describe(key) .. " = ") .. show(inner, depth + 1)
  end
  return #items == 0 and "{}" or "{ " .. table.concat(items, ", ") .. " }"
end

local environment = setmetatable({}, {
  __index = function(_, name)
    if locals[name] then return locals[name][1] end
    return rawget(globals, name) or find(name) or globals[name]
  end,
  __newindex = function(self, name, value)
    if locals[name] or rawget(globals, name) ~= nil then
      error("`" .. name .. "` is fixed once the level has loaded; edit the script, or make it a `level.tweak`", 2)
    end
    rawset(self, name, value)
  end,
})

local function run(chunk)
  local results = table.pack(chunk())
  if results[results.n] == no_result then results.n = results.n - 1 end
  for index = 1, results.n do results[index] = show(results[index], 0) end
  if results.n > 0 then globals.print(table.unpack(results, 1, results.n)) end
end

return environment, run
