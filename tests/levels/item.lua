-- A key in one room, and in the next a stand and somebody to give it to.
local door = require "mechanisms.door"
local item = require "mechanisms.item"

local function row() scene.add { blocks = { { from = { 0, 0, 0 }, to = { 3, 0, 1 } } } } end
level.room("shed", function()
  row()
  scene.add { marks = { start = { 0, 0, 0 }, hook = { 0, 0, 1 }, door = { 3, 0, 0 } } }
end)
level.room("yard", function()
  row()
  scene.add { marks = { door = { 0, 0, 0 }, stand = { 0, 0, 1 }, gate = { 2, 0, 0 }, lodge = { 3, 0, 0 } } }
end)
level.player { at = "shed/start" }
door { a = "shed/door", b = "yard/door" }

local key = item { at = "shed/hook" }
local is_on_its_stand = key.stand "yard/stand"
local porter = level.actor { name = "porter", at = "yard/lodge" }
scene.node("yard/gate"):on("enter", function()
  if key.carried() then key.give(porter) end
end)
ui.label(function() return key.carried() and "carried" or is_on_its_stand() and "set down" end)
