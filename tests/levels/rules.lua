-- Controls, timers, events and outcomes.
level.title "Rules"
scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } },
  parts = { slab = { blocks = { { at = { 3, 0, 0 } } } } },
  marks = { start = { 0, 0, 0 }, goal = { 2, 0, 0 } },
}
level.player { at = "start" }
level.goal "goal"
local state = level.state { score = 0, log = {}, rolls = {} }
local purse = level.state("purse", { coins = level.tweak("coins", 3, { min = 0, max = 9 }) })

local dial = level.control { name = "dial", values = { "red", 2, false } }
dial:on("use", function(value) table.insert(state.log, value) end)
dial:allow(function() return purse.coins > 0 end)
dial:allow(function() return state.score < 5 end)
level.control { name = "die" }:on("use", function() table.insert(state.rolls, math.random(1000000)) end)

local rail = scene.part("slab"):rail "+z"
local lever = level.control { name = "lever", drag = rail, values = { 0, 1, 3 }, start = 1, handle = scene.part "slab" }
rail:follow("position", function() return lever:value() end)
rail:on("rest", function(position) table.insert(state.log, rail:name() .. " at " .. position) end)

local fuse = level.timer "fuse"
fuse:on("done", function() level.emit("scored", 1, "fuse") end)
level.on("scored", function(points) state.score = state.score + points end)
level.on("scored", function(_, why) table.insert(state.log, why .. " " .. state.score) end)
for _, outcome in ipairs { "won", "lost" } do
  level.on(outcome, function() table.insert(state.log, level.outcome()) end)
end
level.win_when(function() return state.score >= 10 end)
level.lose_when(function() return state.score < 0 and "In debt." end)

ui.say "Welcome."
ui.label(function() return state.score end)
ui.label(function() return fuse:running() and ("%.1f"):format(fuse:left()) end)
