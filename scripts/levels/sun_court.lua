local rotator = require "mechanisms.rotator"
local activator = require "mechanisms.activator"
local plate = require "mechanisms.plate"

level.title "The Sun Court"
scene.load "sun_court"
level.player { at = "start" }
level.goal "goal"

local pace = { speed = level.tweak("rise speed", 2, { min = 1, max = 8, step = 1 }), ease = "linear" }

local dial = rotator { part = "dial", axis = "+y" }
activator { mechanism = dial }

-- The dial's pillar sinks at one visit to the golden plate, and rises at the next.
local sunset = plate { at = "sun_plate", mode = "toggle", color = "#f5a52e" }
scene.part("pillar"):rail("+y"):follow("position", function() return sunset.active() and 0 or 3 end, pace)

-- The blue plate raises the stair for good.
local raised = plate { at = "stair_plate", mode = "once" }
scene.part("stair"):rail("+y"):follow("position", function() return raised.active() and 0 or -3 end, pace)

ui.say "Step on the golden plate. What sets can rise again."
