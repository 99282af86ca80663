local rotator = require "mechanisms.rotator"
local activator = require "mechanisms.activator"

level.title "First Steps"
scene.load "first_steps"
level.player { at = "start" }
level.goal "goal"

local arm = rotator { part = "arm", axis = "+x" }
activator { mechanism = arm }
