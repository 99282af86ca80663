-- A path that twists about its own length, so that a floor leads onto a wall.
local directions = require "mechanisms.directions"

---@class TwistOptions
---@field a NodeName The top of the cube at one end.
---@field b NodeName A side of the cube at the other end, which is in line with the first, and on the same part.
---@field color? Color The default is "stone".

local SLICES_IN_A_CELL = 10

---@param options TwistOptions
return function(options)
  level.options("twist", options, { a = "node", b = "node", color = "string?" })
  local a, b = scene.node(options.a), scene.node(options.b)
  local along, steps = directions.between(a:cell(), b:cell())
  local turned = along and directions.turned(along, a:up())
  if not along or steps < 2 or a:part() ~= b:part() or turned ~= b:up() and turned ~= directions.OPPOSITE[b:up()] then
    error("twist: `a` and `b` are in line on one part, a cell or more apart, with their ups at right angles", 2)
  end

  local slices, degrees = (steps - 1) * SLICES_IN_A_CELL, turned == b:up() and 90 or -90
  for slice = 1, slices do
    local share = (slice - 0.5) / slices
    scene.prop {
      name = "twist at " .. a:name() .. " " .. slice, model = "slice", parent = a:part(), color = options.color,
      at = directions.step(a:cell(), along, 0.5 + share * (steps - 1)),
      rotation = directions.facing(along, degrees * share),
    }
  end
  graph.link(a, b)
end
