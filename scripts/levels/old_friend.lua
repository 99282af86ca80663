local totem = require "mechanisms.totem"
local plate = require "mechanisms.plate"

level.title "Old Friend"
scene.load "old_friend"
level.player { at = "start", facing = "+x" }
level.goal "goal"

local rise_time = level.tweak("rise time", 1, { min = 0.25, max = 4, step = 0.25 })

---Keeps a bridge lowered unless a plate is pressed.
---@param bridge string
---@param switch Trigger
local function raise(bridge, switch)
  local joint = scene.part(bridge):rail "+y"
  joint:follow("position", function() return switch.active() and 0 or -2 end, { time = rise_time })
end

totem { at = "corner" }
raise("high_bridge", plate { at = "round_plate", mode = "hold" })
raise("low_bridge", plate { at = "bell" })

ui.say "Drag your old friend along the road. It will carry you."
