-- A part that the player turns by dragging it or its crank.
local handle = require "mechanisms.handle"

---@class RotatorOptions
---@field part string|Part The part that turns. Parts nested in it turn along, so it can be a whole building.
---@field axis Direction What it turns about, by the right-hand rule.
---@field stops? integer[] The quarter turns at which it rests. The default is 0, 1, 2 and 3.
---@field start? integer The stop at which it begins.
---@field name? string The control's name. The default is the part's.
---@field speed? number Quarter turns in a second. The default is 3.
---@field crank? Triple|false The cell on whose face the crank sits, or false for none.
---@field links? table<integer, NodeName[][]> For each stop, pairs of nodes to link by hand.

---@class Mechanism
---@field part Part The part that is dragged.
---@field parts Part[] Every part that moves.
---@field joint Joint
---@field control Control

---@param options RotatorOptions
---@return Mechanism
return function(options)
  level.options("rotator", options, {
    part = "part", axis = "direction", stops = "stops?", start = "number?", name = "string?",
    speed = "number?", crank = "table|boolean?", links = "table?",
  })
  local part = scene.part(options.part)
  local joint = part:hinge(options.axis)
  local name, axis = options.name or part:name(), handle.axis(options.axis)
  local stops = options.stops or { 0, 1, 2, 3 }
  local crank = options.crank ~= false and handle.make {
    name = name .. " crank", model = axis == 2 and "dial" or "crank", part = part, face = axis, at = options.crank,
  } or nil
  local control = level.control { name = name, drag = joint, values = stops, start = options.start, handle = crank }
  joint:follow("position", function() return control:value() end, { speed = options.speed or 3 })
  if crank then handle.retract(crank, control) end

  local is_stop = {}
  for _, stop in ipairs(stops) do is_stop[stop] = true end
  for stop, links in pairs(options.links or {}) do
    if not is_stop[stop] then error("rotator: `links` names " .. tostring(stop) .. ", which is no stop", 2) end
    local function stands_there() return control:value() == stop and not joint:moving() end
    for _, ends in ipairs(type(links) == "table" and links or { links }) do
      if type(ends) ~= "table" or #ends ~= 2 then error('rotator: each link is a pair, as in { "a", "b" }', 2) end
      graph.link(ends[1], ends[2], { when = stands_there })
    end
  end
  return { part = part, parts = { part }, joint = joint, control = control }
end
