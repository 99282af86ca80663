-- Rooms in a row, joined by two-way doors. In each, a bend and a slab lead to a plate that unlocks the next.
local activator = require "mechanisms.activator"
local door = require "mechanisms.door"
local plate = require "mechanisms.plate"
local rotator = require "mechanisms.rotator"
local slider = require "mechanisms.slider"

local ROOMS = 3

local function room()
  scene.add {
    blocks = {
      { from = { -4, 0, 0 }, to = { -2, 0, 0 } }, { from = { 0, 0, 2 }, to = { 0, 0, 3 } }, { at = { 0, 0, 5 } },
      { from = { 2, 0, 0 }, to = { 4, 0, 0 } },
    },
    parts = {
      bend = { pivot = { 0, 0, 0 }, blocks = { { from = { 0, 0, -1 }, to = { 0, 0, 0 } }, { at = { 1, 0, 0 } } } },
      slab = { blocks = { { at = { 2, 0, 4 } } } },
    },
    marks = { entry = { -4, 0, 0 }, plate = { 0, 0, 5 }, exit = { 4, 0, 0 } },
  }
  activator { mechanism = rotator { part = "bend", axis = "+y" } }
  slider { part = "slab", axis = "-x", stops = { 0, 1, 2 } }
  return plate { at = "plate" }
end

local lock
for number = 1, ROOMS do
  local before = lock
  lock = level.room("room" .. number, room)
  if before then
    door { a = "room" .. number - 1 .. "/exit", b = "room" .. number .. "/entry", when = before.active }
  end
end
level.player { at = "room1/entry" }
local last = scene.node("room" .. ROOMS .. "/exit")
last:on("enter", function()
  if lock.active() then level.win() end
end)
