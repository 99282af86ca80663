-- Halls joined by doors, each with a bridge to turn and a slab to slide. A plate in the last opens the way to the goal.
local activator = require "mechanisms.activator"
local door = require "mechanisms.door"
local plate = require "mechanisms.plate"
local rotator = require "mechanisms.rotator"
local slider = require "mechanisms.slider"

local HALLS = 2
local shown = level.state { hall = 1 }

local function cell(hall, x, z) return { x + 15 * hall, 9 * hall, z - 15 * hall } end

for hall = 1, HALLS do
  local function floor(x, z, far_x, far_z) return { from = cell(hall, x, z), to = cell(hall, far_x, far_z) } end
  scene.add {
    blocks = { floor(0, 0, 2, 2), floor(6, 0, 7, 0), floor(9, 0, 10, 2) },
    parts = {
      ["bridge " .. hall] = { blocks = { floor(4, -1, 4, 1) } },
      ["slab " .. hall] = { blocks = { floor(8, 2, 8, 2) } },
    },
  }
  activator { mechanism = rotator { part = "bridge " .. hall, axis = "+y" } }
  slider { part = "slab " .. hall, axis = "-z", stops = { 0, 1, 2 } }
  if hall > 1 then
    door { a = cell(hall - 1, 10, 0), b = cell(hall, 0, 0) }
    scene.node(cell(hall - 1, 10, 0)):on("enter", function() shown.hall = hall - 1 end)
    scene.node(cell(hall, 0, 0)):on("enter", function() shown.hall = hall end)
  end
end

scene.add { blocks = { { at = cell(1, -2, 2) } }, parts = { step = { blocks = { { at = cell(1, -1, 2) } } } } }
scene.part("step"):when(plate { at = cell(HALLS, 10, 2) }.active)
level.player { at = cell(1, 0, 2) }
level.goal(cell(1, -2, 2))
ui.label(function() return "Hall " .. shown.hall end)
