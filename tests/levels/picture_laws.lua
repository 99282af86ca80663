-- A gap, a hole and a pad in a row, and a screen that can hide the first two.
local gap = require "mechanisms.gap"
local hole = require "mechanisms.hole"
local pad = require "mechanisms.pad"
local slider = require "mechanisms.slider"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } }, { from = { 4, 0, 0 }, to = { 7, 0, 0 } } },
  parts = {
    screen = { blocks = { { from = { 2, 0, 2 }, to = { 2, 2, 2 }, walk = false } } },
    ledge = { blocks = { { from = { 9, 0, 3 }, to = { 11, 0, 3 } }, { from = { 13, 2, 3 }, to = { 14, 2, 3 } } } },
  },
  marks = {
    start = { 0, 0, 0 }, across = { 4, 0, 0 }, hole = { 6, 0, 0 }, past = { 7, 0, 0 },
    below = { 9, 0, 3 }, pad = { 11, 0, 3 }, landing = { 13, 2, 3 },
  },
}
level.player { at = "start" }
local state = level.state { has_ledge = true }
scene.part("ledge"):when(function() return state.has_ledge end)

slider { part = "screen", axis = "+x", stops = { 0, 3, 6 } }
gap { a = { 2, 0, 0 }, b = "across" }
hole { at = "hole" }
pad { at = "pad" }
