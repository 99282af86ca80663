-- Two rooms from one function, with the same cells and names, and a third that has no way back.
local door = require "mechanisms.door"
local rotator = require "mechanisms.rotator"

local shared = level.state { lit = false }

local function hall(name)
  scene.add {
    blocks = { { from = { 0, 0, 0 }, to = { 1, 0, 0 } }, { at = { 5, 0, 0 } } },
    parts = {
      bridge = { blocks = { { from = { 3, 0, -1 }, to = { 3, 0, 1 } } } },
      lift = { blocks = { { at = { 0, 0, 6 } } } },
    },
    marks = { entry = { 0, 0, 0 }, lamp = { 1, 0, 0 }, exit = { 5, 0, 0 } },
  }
  local own, clock = level.state { lamps = 0 }, level.timer "clock"
  rotator { part = "bridge", axis = "+y" }
  scene.part("lift"):rail("+y"):follow("position", function() return shared.lit and 3 or 0 end, { time = 2 })
  scene.node("lamp"):on("enter", function() own.lamps = math.min(own.lamps + 1, 3) end)
  level.control { name = "wind" }:on("use", function() clock:start(5) end)
  clock:on("done", function() print(name .. " rang") end)
  level.on("bell", function() print(name .. " heard") end)
  level.watch(function() return shared.lit end, function(now) print(name .. " saw " .. tostring(now)) end)
  ui.label(function() return name .. " " .. own.lamps end)
end
level.room("west", hall)
level.room("east", hall)
level.room("crypt", function()
  scene.add { blocks = { { from = { 0, 0, 0 }, to = { 1, 0, 0 } } }, marks = { entry = { 0, 0, 0 } } }
  scene.add { marks = { goal = { 1, 0, 0 } } }
  sound.music(function() return shared.lit and "evening" end)
end)

level.player { at = "west/entry" }
level.goal "crypt/goal"
door { a = "west/exit", b = "east/entry" }
door { a = "east/exit", b = "crypt/entry", one_way = true }
sound.music(function() return "morning" end)
