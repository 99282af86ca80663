-- A crate on a path that goes on across a seam to a plate, and a second crate beside it.
local crate = require "mechanisms.crate"
local plate = require "mechanisms.plate"

scene.add {
  blocks = {
    { from = { 0, 0, 0 }, to = { 3, 0, 0 } }, { from = { 7, 3, 3 }, to = { 8, 3, 3 } },
    { from = { 0, 0, 1 }, to = { 0, 0, 3 } },
  },
  marks = {
    start = { 0, 0, 0 }, first = { 2, 0, 0 }, brink = { 3, 0, 0 }, beyond = { 7, 3, 3 }, last = { 8, 3, 3 },
    front = { 0, 0, 1 }, back = { 0, 0, 2 },
  },
}
level.player { at = "start" }
crate { at = "first" }
crate { at = "front", name = "front" }
crate { at = "back", name = "back" }
local weight = plate { at = "last", mode = "hold" }
ui.label(function() return weight.active() and "pressed" end)
