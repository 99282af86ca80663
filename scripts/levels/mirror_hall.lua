local companion = require "mechanisms.companion"
local door = require "mechanisms.door"
local plate = require "mechanisms.plate"

level.title "Mirror Hall"
scene.load "mirror_hall"
level.player { at = "start", facing = "-x", speed = level.tweak("walking speed", 3.5, { min = 1, max = 8 }) }
level.goal "goal"

local twin = companion { at = "twin_start", mirror = "z", color = "trim" }
twin:face "-x"

-- The door is open only while the plate is held, so the two must arrive out of step.
local seal = plate { at = "seal", mode = "hold" }
door { a = "door", b = "roof_door", walls = { "-x", "-x" }, when = seal.active, color = "accent" }

ui.say "Your reflection takes every step that it can."
scene.node("balcony"):on("enter", function() ui.say "Where it cannot follow, it falls out of step." end)
