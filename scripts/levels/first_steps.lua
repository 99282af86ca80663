local rotator = require "mechanisms.rotator"
local activator = require "mechanisms.activator"

level.title "First Steps"
scene.load "first_steps"
level.player { at = "start" }
level.goal "goal"

local arm = rotator { part = "arm", axis = "+x" }
activator { mechanism = arm }

ui.say "Click to walk. Drag the crank to turn the arm."
scene.node("landing"):on("enter", function()
  if arm.control:value() == 3 then ui.say "What looks joined is joined." end
end)
