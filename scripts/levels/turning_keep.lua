local rotator = require "mechanisms.rotator"

level.title "The Turning Keep"
scene.load "turning_keep"
level.player { at = "start", facing = "+x" }
level.goal "goal"

-- The whole building is one part. It has no activator, so the walker rides along.
rotator {
  part = "keep", axis = "+y", crank = { 0, 9, 0 },
  speed = level.tweak("turning speed", 1.5, { min = 0.5, max = 4 }),
}

ui.say "Drag the wheel. The keep has four sides."
