local slider = require "mechanisms.slider"
local activator = require "mechanisms.activator"
local door = require "mechanisms.door"
local plate = require "mechanisms.plate"
local trigger = require "mechanisms.trigger"

level.title "Twin Doors"
scene.load "twin_doors"
level.player { at = "start" }
level.goal "goal"

-- The house cannot be ridden: leave by its door, move it, and come in again.
local speed = level.tweak("house speed", 5, { min = 1, max = 12, step = 1 })
local house = slider {
  part = "house", axis = "+z", stops = { -3, 0, 3 }, start = -3, speed = speed, grip = { 1, 0, 1 },
}
activator { mechanism = house }

-- A colour tells each pair apart, and the plate has the colour of the pair that it unlocks.
local ROSE = "#ff6f91"
local key = plate { at = "plate", color = ROSE }
door { a = "islet_door", b = "quay_door" }
door { a = "quay_twin", b = "house_door", walls = { "-x", "-x" }, color = "light" }
door { a = "locked_door", b = "roof_door", walls = { "-x", "-x" }, color = ROSE, when = key.active }

-- A trigger is a plate that nobody sees. This one sends up lanterns to greet the walker.
local welcome = trigger { at = "causeway" }
local lanterns = scene.prop { name = "lanterns", model = "lanterns" }
lanterns:follow("opacity", function() return welcome.active() and 1 or 0 end)
lanterns:follow("position", function() return { -9, welcome.active() and 3 or 0, -7 } end, { time = 2 })

ui.say "Doors of one colour lead to each other. Click where you want to come out."
