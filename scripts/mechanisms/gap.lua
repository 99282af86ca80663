-- A gap in a path that can be walked across for as long as something hides it.
local directions = require "mechanisms.directions"

---@class GapOptions
---@field a NodeName The last node before it.
---@field b NodeName The first after it, in line with that.

---@param options GapOptions
---@return fun(): boolean hidden A rule that says whether it is hidden.
return function(options)
  level.options("gap", options, { a = "node", b = "node" })
  local a, b = scene.node(options.a), scene.node(options.b)
  if select(2, directions.between(a:cell(), b:cell())) < 2 or a:up() ~= b:up() then
    error("gap: `a` and `b` must be in a straight line, with the same up, and at least one cell between them", 2)
  end

  local function is_hidden()
    local direction, steps = directions.between(a:cell(), b:cell())
    if not direction then return false end
    for step = 1, steps - 1 do
      if a:visible(directions.step({ 0, 0, 0 }, direction, step)) then return false end
    end
    return true
  end
  graph.link(a, b, { when = is_hidden })
  return is_hidden
end
