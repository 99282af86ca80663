-- A totem on a low path between two ledges. The far ledge's gate is there while the plate is held down.
local plate = require "mechanisms.plate"
local slider = require "mechanisms.slider"
local totem = require "mechanisms.totem"

scene.add {
  blocks = {
    { from = { 0, 0, 0 }, to = { 6, 0, 0 } }, { at = { 8, 0, 0 } },
    { at = { 0, 2, -1 } }, { at = { 4, 2, -1 } }, { at = { 4, 2, -3 } },
    -- A sill, level with the totem's waist.
    { at = { 2, 1, 1 } },
    -- A branch under a beam that is too low for it.
    { from = { 6, 0, 1 }, to = { 6, 0, 3 } }, { at = { 6, 2, 2 }, walk = false },
  },
  parts = { gate = { blocks = { { at = { 4, 2, -2 } } } }, slab = { blocks = { { at = { 7, 0, -2 } } } } },
  marks = {
    home = { 0, 0, 0 }, middle = { 2, 0, 0 }, landing = { 4, 0, 0 }, plate = { 6, 0, 0 }, island = { 8, 0, 0 },
    cellar = { 6, 0, 3 }, near = { 0, 2, -1 }, far = { 4, 2, -1 }, goal = { 4, 2, -3 },
  },
}
level.player { at = "near" }
level.goal "goal"
slider { part = "slab", axis = "+z", stops = { 0, 2 } }
totem { at = "home", height = level.tweak("height", 2) }
scene.part("gate"):when(plate { at = "plate", mode = "hold" }.active)
