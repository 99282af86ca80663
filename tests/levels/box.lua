-- A box with two lids, whose interiors share their first cells.
local box = require "mechanisms.box"

scene.add {
  blocks = { { from = { -2, 0, 1 }, to = { -1, 0, 1 } }, { at = { 3, 0, 1 } } },
  parts = {
    top = { blocks = { { from = { 0, 3, 0 }, to = { 2, 3, 2 }, walk = false } } },
    side = { blocks = { { from = { 0, 0, 3 }, to = { 2, 3, 3 }, walk = false } } },
    cellar = { blocks = { { from = { 0, 0, 1 }, to = { 1, 0, 1 } } } },
    passage = { blocks = { { from = { 0, 0, 1 }, to = { 2, 0, 1 } } } },
  },
  marks = { start = { -2, 0, 1 }, nook = { at = { 1, 0, 1 }, part = "cellar" }, beyond = { 3, 0, 1 } },
}
level.player { at = "start" }
box {
  lids = {
    { part = "top", interior = "cellar", axis = "+x" },
    { part = "side", interior = "passage", axis = "-y", slide = 4 },
  },
}
