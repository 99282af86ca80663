-- Two characters in two rooms: one holds a plate down for the other.
local character = require "mechanisms.character"
local plate = require "mechanisms.plate"

local weight = level.room("cellar", function()
  scene.add {
    blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } },
    marks = { bed = { 0, 0, 0 }, plate = { 2, 0, 0 } },
  }
  return plate { at = "plate", mode = "hold" }
end)
level.room("roof", function()
  scene.add {
    blocks = { { from = { 0, 0, 0 }, to = { 1, 0, 0 } }, { at = { 3, 0, 0 } } },
    parts = { bridge = { blocks = { { at = { 2, 0, 0 } } } } },
    marks = { start = { 0, 0, 0 }, brink = { 1, 0, 0 }, goal = { 3, 0, 0 } },
  }
  scene.part("bridge"):when(weight.active)
end)
level.player { at = "roof/start" }
level.goal "roof/goal"
character { at = "cellar/bed" }
