-- Things to tween, and a log of named events.
scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 3, 0, 0 } } },
  parts = { slab = { blocks = { { at = { 4, 0, 0 } } } } },
  marks = { start = { 0, 0, 0 }, edge = { 3, 0, 0 }, slab = { 4, 0, 0 } },
  models = { urn = { color = "#102030", pieces = { { shape = "ball", size = { 0.6, 0.6, 0.6 } } } } },
}
local player = level.player { at = "start", model = "urn", scale = 2 }
local state = level.state { log = {}, height = 0 }
local rail = scene.part("slab"):rail "+y"
rail:on("rest", function(position) state.rested = { rail, position } end)
local box = scene.prop { name = "box", model = "urn", color = "#000000" }
scene.prop { name = "lid", model = "urn", parent = box, at = { 0, 1, 0 }, rotation = { 0, 45, 0 }, opacity = 0.5 }
scene.prop({ name = "float", model = "star", at = "edge", layer = 1 })
  :follow("position", function() return { 0, state.height, 0 } end, { speed = 2, ease = "linear" })
player:follow("opacity", function() return state.height > 0 and 0.5 or 1 end)
camera.follow("color", function() return state.height > 0 and "#808080" or "#ffffff" end, { time = 1 })
level.on("note", function(...) table.insert(state.log, table.concat({ ... }, " ")) end)
