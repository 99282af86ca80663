-- A path that twists about its own length, so that a floor leads onto a wall.
local directions = require "mechanisms.directions"

---@class TwistOptions
---@field a NodeName The top of the cube at one end.
---@field b NodeName A side of the cube at the other end, which is in line with the first, and on the same part.
---@field color? Color The default is "stone".

---@param options TwistOptions
return function(options)
  level.options("twist", options, { a = "node", b = "node", color = "color?" })
  local a, b = scene.node(options.a), scene.node(options.b)
  local along, steps = directions.between(a:cell(), b:cell())
  local turned = along and directions.turned(along, a:up())
  if not along or steps < 2 or a:part() ~= b:part() or turned ~= b:up() and turned ~= directions.OPPOSITE[b:up()] then
    error("twist: `a` and `b` must be in line on one part, a cell or more apart, with ups at right angles", 2)
  end

  scene.prop {
    name = "twist at " .. a:name(), model = turned == b:up() and "twist" or "twist_back", color = options.color,
    parent = a:part(), at = directions.step(a:cell(), along, 0.5), rotation = directions.facing(along),
    scale = { 1, 1, steps - 1 },
  }
  graph.link(a, b)
end
