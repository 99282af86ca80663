local rotator = require "mechanisms.rotator"
local slider = require "mechanisms.slider"
local activator = require "mechanisms.activator"
local totem = require "mechanisms.totem"
local plate = require "mechanisms.plate"
local door = require "mechanisms.door"

level.title "The Observatory"
scene.load "observatory"
local player = level.player { at = "start", facing = "+x" }
level.goal "goal"

-- The totem learns its road from the blocks as they are written, with the ferry in the gap.
totem { at = "road" }

-- The turntable turns only under the walker, and the ferry sails only when it is empty.
local turntable = rotator { part = "turntable", axis = "+y", stops = { 0, 1 } }
-- One who turned it while stepping off would be left with no way back on.
turntable.control:allow(function() return #turntable.part:actors() > 0 and not player:walking() end)
activator { mechanism = slider { part = "ferry", axis = "+z", stops = { -4, 0 }, start = -4, grip = { -5, -2, 4 } } }

-- The round plate is on the ferry, so the totem must step off it before the triangle can close.
local weight = plate { at = "round_plate", mode = "hold", color = "roof" }
door { a = "low_door", b = "sun_door", when = weight.active }

-- The sun brings down the moon.
local sun = plate { at = "sun", color = "roof" }
scene.part("balcony"):rail("+y"):follow("position", function() return sun.active() and 0 or 2 end, { time = 1.5 })

-- The moon wakes the orrery, which raises the last bridge.
local seconds = level.tweak("cutscene seconds", 4, { min = 1, max = 10 })
local orrery = scene.prop { name = "orrery", model = "orrery", at = { 0, 10.5, -7 } }
local turns = {}
for index, color in ipairs { "roof", "trim", "plant" } do
  local planet = scene.prop {
    name = "planet " .. index, model = "planet", parent = orrery, at = { 0, 3.8, 0 }, color = color,
    scale = 0.7 + 0.8 * index, rotation = { 0, 160 * index - 270, 0 },
  }
  -- The inner planets go round more often, and all end in one line.
  turns[index] = action.tween(planet, { rotation = { 0, 360 * (4 - index) + 45, 0 } }, { time = seconds })
end

local cutscene = action.sequence {
  action.tween(camera, { scale = 2 }, { time = 1 }),
  action.parallel(turns),
  action.tween(scene.part("bridge"):rail "+y", { position = 3 }, { time = 1.5 }),
  action.emit "orrery awake",
  action.tween(camera, { scale = 1 }, { time = 1 }),
}
level.on("orrery awake", function() camera.focus() end)

plate {
  at = "moon",
  color = "roof",
  on_change = function()
    camera.focus(orrery)
    sound.play "chime"
    action.run(cutscene, { block = true })
  end,
}

ui.say "The sky stands still. Wake the sun, and then the moon."
