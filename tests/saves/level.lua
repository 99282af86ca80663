-- Uses every kind of thing that a saved game holds. Its saves were made in mid-walk and mid-turn.
scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 30, 0, 0 } } },
  parts = { arm = { blocks = { { from = { 6, 0, 4 }, to = { 6, 0, 6 } } } } },
  marks = { a = { 0, 0, 0 }, b = { 1, 0, 0 }, goal = { 30, 0, 0 } },
}
local player = level.player { at = "a" }
local arm = require "mechanisms.rotator" { part = "arm", axis = "+y", speed = 0.1 }
local lamp = scene.prop { name = "lamp", model = "lantern", at = "a" }
local state = level.state { seen = {}, name = "", roll = 0 }
local clock = level.timer "clock"

scene.node("b"):on("enter", function()
  state.seen[1], state.name, state.roll = player:node(), "城", math.random(100)
  clock:start(100)
  arm.control:set(1)
  camera.focus(player)
  action.run(action.sequence {
    action.parallel { action.tween(lamp, { scale = 2 }, { time = 5, ease = "back_out" }), action.delay(6) },
    action.loop(action.move(lamp, { { 0, 1, 0 }, { 0, 0, 0 } }), 2),
    action.emit("ring", scene.node "b"),
  }, { name = "show" })
end)
level.on("ring", function(node) print("rang", node) end)
