-- A cutscene with every kind of step, and a story that waits in the background.
scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 4, 0, 0 } } },
  marks = { start = { 0, 0, 0 }, throne = { 4, 0, 0 } },
}
local player = level.player { at = "start" }
local state = level.state { met = false, gift = false, roll = 0, bowed = false }
local banner = scene.prop { name = "banner", model = "lantern" }

local meeting = action.sequence {
  action.walk(player, "throne"),
  action.say "You have come a long way.",
  action.call(function() state.met, state.roll = true, math.random(1000) end),
  action.sound "chime",
  action.tween(banner, { position = { 0, 3, 0 } }, { time = 2 }),
  action.ask("gift", "What will you have?", {
    { "Gold", action.call(function() state.gift = "gold" end) },
    "Nothing",
  }),
  action.say "Go well.",
}
level.control { name = "knock" }:on("use", function() action.run(meeting, { block = true }) end)

action.run(action.sequence {
  action.wait(function() return state.gift and player:node() == scene.node "start" end),
  action.call(function() state.bowed = true end),
})

local seed = level.seed()
ui.label(function() return seed end)
