-- A floor that twists onto the wall of a tower.
local twist = require "mechanisms.twist"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 1, 0, 0 } }, { from = { 5, 0, 0 }, to = { 5, 4, 0 } } },
  marks = {
    start = { 0, 0, 0 }, brink = { 1, 0, 0 }, roof = { 5, 4, 0 },
    foot = { at = { 5, 0, 0 }, face = "+z" }, top = { at = { 5, 4, 0 }, face = "+z" },
  },
}
level.player { at = "start" }
twist { a = "brink", b = "foot" }
