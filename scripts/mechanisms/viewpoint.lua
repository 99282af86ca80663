-- A view that the player turns by dragging the ground. The whole room turns, so its links follow the view.
local rotator = require "mechanisms.rotator"

---@class ViewpointOptions
---@field name? string The control's name. The default is "view".
---@field axis? Direction The default is "+y". About another, floors become walls.
---@field stops? integer[] The quarter turns at which it rests. The default is 0, 1, 2 and 3.
---@field start? integer The stop at which it begins.

---@param options? ViewpointOptions
---@return Mechanism
return function(options)
  options = options or {}
  level.options("viewpoint", options, { name = "string?", axis = "direction?", stops = "stops?", start = "number?" })
  return rotator {
    part = scene.ground(), name = options.name or "view", axis = options.axis or "+y",
    stops = options.stops, start = options.start, crank = false, speed = 1.5,
  }
end
