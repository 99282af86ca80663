-- A lamp, a mirror on a turntable with a receiver on either side, and a shutter that slides into the light.
local beam = require "mechanisms.beam"
local rotator = require "mechanisms.rotator"
local slider = require "mechanisms.slider"

scene.add {
  blocks = { { at = { 0, 0, 0 } }, { at = { 4, 0, -4 } }, { at = { 6, 2, 6 } } },
  parts = {
    turntable = { blocks = { { at = { 4, 0, 0 } } } },
    shutter = { blocks = { { at = { 2, 1, -1 }, walk = false } } },
  },
  marks = { lamp = { 0, 0, 0 } },
}
rotator { part = "turntable", axis = "+y" }
slider { part = "shutter", axis = "+z", stops = { 0, 1 } }
local light = beam { from = "lamp", toward = "+x", mirrors = { { at = { 4, 0, 0 }, joins = { "-x", "+z" } } } }
-- The second only looks to be in line with the mirror.
local back, front = light.receiver { 4, 0, -4 }, light.receiver { 6, 2, 6 }
ui.label(function() return back() and "back" or front() and "front" or "dark" end)
