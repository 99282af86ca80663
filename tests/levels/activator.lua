-- A path over a rotator and then over the partner of a slider. Both lock under a walker.
local activator = require "mechanisms.activator"
local rotator = require "mechanisms.rotator"
local slider = require "mechanisms.slider"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 1, 0, 0 } }, { at = { 5, 0, 0 } }, { at = { 7, 0, 0 } } },
  parts = {
    bridge = { blocks = { { from = { 2, 0, 0 }, to = { 4, 0, 0 } } } },
    lever = { blocks = { { at = { 6, 0, 5 } } } },
    slab = { blocks = { { at = { 6, 0, 0 } } } },
  },
  marks = {
    start = { 0, 0, 0 }, near = { 1, 0, 0 }, bridge = { 3, 0, 0 }, far = { 5, 0, 0 }, slab = { 6, 0, 0 },
    goal = { 7, 0, 0 },
  },
}
level.player { at = "start" }
level.goal "goal"
level.actor { name = "guest", at = "far", solid = false }
local state = level.state { powered = true }
activator { mechanism = rotator { part = "bridge", axis = "+y" }, when = function() return state.powered end }
activator { mechanism = slider { part = "lever", axis = "+z", stops = { 0, 1 }, with = { { part = "slab" } } } }
