-- A hole that drops a walker onto whatever looks to lie below it. While it is hidden, it is not there.
local flight = require "mechanisms.flight"

---@class HoleOptions
---@field at NodeName

---@param options HoleOptions
return function(options)
  level.options("hole", options, { at = "node" })
  local node = scene.node(options.at)
  scene.prop { name = "hole at " .. node:name(), model = "hole", at = node }

  local function who_falls()
    for _, actor in ipairs(node:actors()) do
      if actor:node() == node and node:visible() then return actor end
    end
  end
  level.watch(who_falls, function(actor)
    if actor then flight(actor, 0, 0) end
  end)
end
