local rotator = require "mechanisms.rotator"
local activator = require "mechanisms.activator"
local plate = require "mechanisms.plate"

level.title "Water Palace"
scene.load "water_palace"
level.player { at = "quay" }
level.goal "goal"

activator { mechanism = rotator { part = "tower", axis = "+y", crank = { 0, 6, 0 } } }

local rise_time = level.tweak("rise time", 1.5, { min = 0.25, max = 4, step = 0.25 })

---Keeps a bridge sunk until a plate is pressed.
---@param bridge string
---@param depth integer
---@param switch Trigger
local function raise(bridge, depth, switch)
  local joint = scene.part(bridge):rail "+y"
  joint:follow("position", function() return switch.active() and 0 or -depth end, { time = rise_time })
end

-- Each bridge leads to the next plate, and the last one to the palace.
raise("islet_bridge", 2, plate { at = "belvedere" })
raise("garden_bridge", 4, plate { at = "islet" })
raise("palace_bridge", 2, plate { at = "garden" })

ui.say "One tower, two decks, and three bridges asleep."
