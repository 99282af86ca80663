-- `expect`, as scenarios see it.
local lib = ...
local expect = {}

local function show(value, depth)
  if type(value) == "string" then return (("%q"):format(value):gsub("\n", "n")) end
  if type(value) ~= "table" then return lib.tostring(value) end
  if depth == 4 then return "{…}" end
  local items = {}
  for key, inner in lib.pairs(value) do
    local label = key == #items + 1 and "" or lib.tostring(key) .. " = "
    items[#items + 1] = #items < 30 and label .. show(inner, (depth or 0) + 1) or "…"
    if #items > 30 then break end
  end
  return #items == 0 and "{}" or "{ " .. table.concat(items, ", ") .. " }"
end

local function same(a, b, tolerance)
  if type(a) == "number" and type(b) == "number" then
    return a == b or a ~= a and b ~= b or tolerance ~= nil and math.abs(a - b) <= tolerance
  end
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in next, a do
    if not same(value, b[key], tolerance) then return false end
  end
  for key in next, b do
    if a[key] == nil then return false end
  end
  return true
end

local function fail(note, text)
  error((note and lib.tostring(note) .. ": " or "") .. text, 0)
end

function expect.equal(actual, expected, note)
  if not same(actual, expected) then fail(note, "expected " .. show(expected) .. ", got " .. show(actual)) end
end

function expect.near(actual, expected, tolerance)
  tolerance = tolerance or 1e-6
  if not same(actual, expected, tolerance) then
    fail(nil, "expected " .. show(expected) .. " to within " .. tolerance .. ", got " .. show(actual))
  end
end

function expect.contains(whole, piece, note)
  if type(whole) == "string" and type(piece) == "string" and lib.string.find(whole, piece, 1, true) then return end
  for _, item in ipairs(type(whole) == "table" and whole or {}) do
    if same(item, piece) then return end
  end
  fail(note, "expected " .. show(whole) .. " to contain " .. show(piece))
end

function expect.fails(steps, words)
  if type(steps) ~= "function" then fail(nil, "expect.fails: expected a function, got " .. show(steps)) end
  local ok, problem = lib.pcall(steps)
  if ok then fail(nil, "expected a failure, but all went well") end
  if words then expect.contains(problem, words) end
end

return expect
