-- A trigger or a plate in a yard, with a guest who can stand there too. It says each change.
local plate = require "mechanisms.plate"
local trigger = require "mechanisms.trigger"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 4, 0, 0 } }, { at = { 2, 0, 1 } } },
  marks = { start = { 0, 0, 0 }, before = { 1, 0, 0 }, switch = { 2, 0, 0 }, after = { 3, 0, 0 }, nook = { 2, 0, 1 } },
}
local player = level.player { at = "start" }
local make = level.tweak("plate", false) and plate or trigger
local switch = make {
  at = "switch", name = "switch", mode = ({ "once", "toggle", "hold" })[level.tweak("mode", 1, { min = 1, max = 3 })],
  actor = level.tweak("player only", false) and player or nil,
  on_change = function(active, actor) ui.say((active and "on by " or "off by ") .. actor:name()) end,
}
level.actor { name = "guest", at = level.tweak("guest starts on it", false) and "switch" or "nook", solid = false }
ui.label(function() return switch.active() and "on" or "off" end)
