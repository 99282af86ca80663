-- A path with a pit at one end and a prize at the other.
local umpire = require "mechanisms.umpire"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 4, 0, 0 } } },
  marks = { pit = { 0, 0, 0 }, start = { 1, 0, 0 }, path = { 3, 0, 0 }, prize = { 4, 0, 0 } },
}
local player = level.player { at = "start" }
local state = level.state { cursed = false }
local function is_on(mark) return player:node() == scene.node(mark) end
local judge = umpire {
  win = function() return is_on "prize" end,
  lose = function() return is_on "pit" and "Into the pit." or state.cursed and is_on "prize" end,
  time_limit = level.tweak("timed", true) and level.tweak("seconds", 65) or nil, too_late = "Night fell.",
}
level.control { name = "hourglass" }:on("use", function() judge.clock:start(judge.clock:left() + 10) end)
