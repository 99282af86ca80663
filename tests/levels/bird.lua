-- A bird on a path with a corner. A slab opens the way on to a plate. The player waits in a bay.
local bird = require "mechanisms.bird"
local plate = require "mechanisms.plate"
local slider = require "mechanisms.slider"

scene.add {
  blocks = {
    { from = { 0, 0, 0 }, to = { 4, 0, 0 } }, { at = { 4, 0, 1 } }, { at = { 4, 0, 3 } },
    { from = { 2, 0, -2 }, to = { 2, 0, -1 } },
  },
  parts = { slab = { blocks = { { at = { 6, 0, 2 } } } } },
  marks = {
    nest = { 0, 0, 0 }, a = { 1, 0, 0 }, b = { 2, 0, 0 }, c = { 3, 0, 0 }, corner = { 4, 0, 0 }, edge = { 4, 0, 1 },
    slab = { 6, 0, 2 }, plate = { 4, 0, 3 }, bay = { 2, 0, -2 },
  },
}
level.player { at = "bay" }
local state = level.state { slab = true }
scene.part("slab"):when(function() return state.slab end)
slider { part = "slab", axis = "-x", stops = { 0, 2 } }
bird { at = "nest", facing = "+x", speed = 1, turn_at = level.tweak("short", false) and { "c" } or nil }
local pressed = plate { at = "plate", mode = "hold" }
ui.label(function() return pressed.active() and "pressed" end)
