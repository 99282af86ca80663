local slider = require "mechanisms.slider"

level.title "The Hanging Garden"
scene.load "hanging_garden"
level.player { at = "start", facing = "+x" }
level.goal "goal"

local speed = level.tweak("speed", 5, { min = 1, max = 12, step = 1 })

-- Neither slider has an activator, so both can be ridden.
slider { part = "raft", axis = "+x", stops = { 0, 1, 2, 3, 4, 5 }, start = 3, speed = speed }

-- One grip drives both lifts: as this one rises, its counterweight sinks.
slider {
  part = "lift", axis = "+y", stops = { 0, 1, 2, 3, 4 }, start = 1, speed = speed, grip = { 3, 0, 0 },
  with = { { part = "counterweight", ratio = -1 } },
}

ui.say "Drag the raft to you, and ride it across."
