local bird = require "mechanisms.bird"
local plate = require "mechanisms.plate"
local rotator = require "mechanisms.rotator"

level.title "Heron Walk"
scene.load "heron_walk"
local player = level.player { at = "start", facing = "-z" }
level.goal "goal"

bird {
  name = "heron", at = "heron_start", facing = "+z", turn_at = { "near_post", "far_post" },
  speed = level.tweak("heron speed", 2.0, { min = 0.5, max = 4 }),
}

-- An activator would lock the bridge under the heron too. This locks it only under the walker.
local bridge = rotator { part = "bridge", axis = "+y" }
bridge.control:allow(function()
  for _, actor in ipairs(bridge.part:actors()) do
    if actor == player then return false end
  end
  return true
end)

local perch = plate { at = "perch" }
scene.part("span"):rail("+y"):follow("position", function() return perch.active() and 0 or -2 end, { time = 1.5 })

ui.say "The heron gives way to nobody, but it goes where the path goes."
