-- Two yards. A follower shares the player's, and one who mirrors has the other, which is shorter.
local companion = require "mechanisms.companion"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 5, 0, 1 } }, { from = { -3, 0, 4 }, to = { 3, 0, 6 } } },
  marks = { start = { 1, 0, 0 }, behind = { 0, 0, 0 }, other = { 0, 0, 5 } },
}
level.player { at = "start", speed = level.tweak("speed", 4, { min = 1, max = 12 }) }
local mirror = ({ "x", "z", "both", "none" })[level.tweak("mirror", 0, { min = 0, max = 4 })]
companion { at = mirror and not level.tweak("together", false) and "other" or "behind", mirror = mirror }
