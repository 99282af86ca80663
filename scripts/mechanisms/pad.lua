-- A pad that throws a walker up and onward, onto whatever looks to lie beneath the top of her arc.
-- While it is hidden, it is not there.
local flight = require "mechanisms.flight"

---@class PadOptions
---@field at NodeName
---@field height? integer How many cells it throws her up. The default is 3.
---@field distance? integer How many it throws her the way that she was going. The default is 2.

---@param options PadOptions
return function(options)
  level.options("pad", options, { at = "node", height = "number?", distance = "number?" })
  local node, height, distance = scene.node(options.at), options.height or 3, options.distance or 2
  if height < 1 or distance < 1 or height % 1 + distance % 1 > 0 then
    error("pad: `height` and `distance` must be whole numbers, 1 or more", 2)
  end
  scene.prop { name = "pad at " .. node:name(), model = "pad", at = node }

  node:on("enter", function(actor)
    if actor:node() ~= node or not node:visible() then return end
    sound.play("note", { pitch = 12 })
    flight(actor, distance, height)
  end)
end
