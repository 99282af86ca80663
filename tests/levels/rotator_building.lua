-- A whole building that turns, with a drawer in it. At stop 1 its balcony seems to meet a far ledge.
local rotator = require "mechanisms.rotator"
local slider = require "mechanisms.slider"

scene.add {
  blocks = { { at = { -3, -3, -6 } } },
  parts = {
    house = { pivot = { 0, 0, 0 }, blocks = { { from = { 0, -2, 0 }, to = { 0, 0, 0 } }, { at = { 1, 0, 0 } } } },
    drawer = { parent = "house", blocks = { { at = { 2, -1, 0 } } } },
  },
  marks = { roof = { 0, 0, 0 }, eave = { 1, 0, 0 }, balcony = { 2, -1, 0 }, ledge = { -3, -3, -6 } },
}
level.player { at = "roof" }
level.goal "ledge"
rotator { part = "house", axis = "+y", crank = false, name = "turn" }
slider { part = "drawer", axis = "+y", stops = { 0, 1 } }
