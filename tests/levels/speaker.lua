-- A keeper beside the path, who lowers a bridge when asked.
local speaker = require "mechanisms.speaker"

scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 3, 0, 0 } }, { at = { 2, 0, -1 } }, { at = { 5, 0, 0 } } },
  parts = { bridge = { blocks = { { at = { 4, 0, 0 } } } } },
  marks = { start = { 0, 0, 0 }, beside = { 2, 0, 0 }, brink = { 3, 0, 0 }, goal = { 5, 0, 0 } },
}
level.player { at = "start" }
level.goal "goal"

local keeper = speaker {
  name = "keeper", at = { 2, 0, -1 }, facing = "-x", says = { "Hello.", action.sound "chime", "I keep the bridge." },
  again = level.tweak("chatty", false) and "You again." or nil,
  asks = "Shall I lower it?",
  answers = { { "Please", says = "There." }, { "Not yet", says = "I will be here.", open = true } },
}
scene.part("bridge"):when(function() return keeper.answer() == "Please" end)
ui.label(function() return keeper.actor:facing() end)
