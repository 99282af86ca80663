-- A bridge that turns between four piers. An island is linked to it by hand at stop 2.
local rotator = require "mechanisms.rotator"

scene.add {
  blocks = {
    { from = { -3, 0, 0 }, to = { -2, 0, 0 } }, { at = { 2, 0, 0 } }, { at = { 0, 0, -2 } }, { at = { 0, 0, 2 } },
    { at = { 6, 0, 0 } },
  },
  parts = { bridge = { blocks = { { from = { -1, 0, 0 }, to = { 1, 0, 0 } } } } },
  marks = {
    start = { -3, 0, 0 }, west = { -2, 0, 0 }, east = { 2, 0, 0 }, north = { 0, 0, -2 }, island = { 6, 0, 0 },
    tail = { -1, 0, 0 }, middle = { 0, 0, 0 }, tip = { 1, 0, 0 },
  },
}
level.player { at = "start" }
level.goal "island"
rotator {
  part = "bridge", axis = "+y", start = level.tweak("start", 0), speed = 1,
  stops = level.tweak("limited", false) and { 0, 1, 2 } or nil, links = { [2] = { { "middle", "island" } } },
}
