-- A ferry that slides between two piers, and drives a gate the other way and a lift upward.
local slider = require "mechanisms.slider"

scene.add {
  blocks = { { from = { -2, 0, 0 }, to = { -1, 0, 0 } }, { at = { 1, 0, 4 } }, { at = { 3, 0, 4 } } },
  parts = {
    ferry = { blocks = { { at = { 0, 0, 0 } } } },
    gate = { blocks = { { at = { 2, 0, 8 } } } },
    lift = { blocks = { { at = { 9, 0, 0 } } } },
  },
  marks = { start = { -2, 0, 0 }, near = { -1, 0, 0 }, deck = { 0, 0, 0 }, far = { 1, 0, 4 }, goal = { 3, 0, 4 } },
}
level.player { at = "start" }
level.goal "goal"
slider {
  part = "ferry", axis = "+z", stops = { 0, 2, 4 }, speed = level.tweak("speed", 4),
  with = level.tweak("with", false)
    and { { part = "gate", ratio = -1 }, { part = "lift", axis = "+y", ratio = level.tweak("ratio", 0.5) } } or nil,
}
