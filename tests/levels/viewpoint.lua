-- Two paths that meet in two of the four views.
local viewpoint = require "mechanisms.viewpoint"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } }, { from = { 0, 3, -3 }, to = { 2, 3, -3 } } },
  marks = { start = { 0, 0, 0 }, brink = { 2, 0, 0 }, goal = { 2, 3, -3 } },
}
level.player { at = "start" }
viewpoint()
