-- Two islands with a door between them.
local door = require "mechanisms.door"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } }, { from = { 6, 0, 0 }, to = { 8, 0, 0 } } },
  marks = { start = { 0, 0, 0 }, here = { 2, 0, 0 }, there = { 6, 0, 0 }, yard = { 7, 0, 0 }, goal = { 8, 0, 0 } },
}
level.player { at = "start" }
level.goal "goal"
local state = level.state { unlocked = true }
local doors = door {
  a = "here", b = "there", walls = { "-z", "-x" }, one_way = level.tweak("one way", false),
  when = function() return state.unlocked end,
}
ui.label(function() return doors.open() and "open" or "shut" end)
