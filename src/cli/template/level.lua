-- Save this file, or the scene, while the game runs: the change shows at once.
local rotator = require "mechanisms.rotator"
local activator = require "mechanisms.activator"

level.title "A New Level"
scene.load "first" -- the blocks, parts and marks in scenes/
level.player { at = "start" }
level.goal "goal"

-- A control named "bridge": drag the part or its crank to turn it.
local bridge = rotator { part = "bridge", axis = "+y" }
activator { mechanism = bridge } -- locked while someone stands on it

ui.say "Turn the bridge, then walk to the goal."
