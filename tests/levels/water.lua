-- A stream that a sluice leads to a channel which is really three cells higher, where it turns a wheel.
local rotator = require "mechanisms.rotator"
local water = require "mechanisms.water"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 1, 0, 1 } }, { from = { 8, 3, 3 }, to = { 10, 3, 3 } } },
  parts = { sluice = { blocks = { { from = { 3, 0, -1 }, to = { 3, 0, 1 } } } } },
  marks = { spring = { 0, 0, 0 }, near = { 8, 3, 3 }, mill = { 9, 3, 3 }, far = { 10, 3, 3 } },
}
local state = level.state { flows = true }
rotator { part = "sluice", axis = "+y" }
local stream = water {
  from = "spring", when = function() return state.flows end,
  channels = { { 1, 0, 0 }, { from = { 3, 0, -1 }, to = { 3, 0, 1 } }, { from = { 8, 3, 3 }, to = { 10, 3, 3 } } },
}
local turns = stream.wheel "mill"
ui.label(function() return turns() and "turning" or "still" end)
ui.label(function() return stream.reaches { 1, 0, 1 } and "spilt" end)
