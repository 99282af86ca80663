-- A corridor with a siding and a trapdoor, shared by actors of each kind. It logs the guard's events.
scene.add {
  blocks = {
    { from = { 0, 0, 0 }, to = { 4, 0, 0 } }, { from = { 2, 0, 1 }, to = { 2, 0, 2 } }, { at = { 6, 0, 0 } },
    { from = { 0, 0, 9 }, to = { 3, 0, 9 } }, { at = { 3, 1, 10 } },
  },
  parts = { trap = { blocks = { { at = { 5, 0, 0 } } } }, raft = { blocks = { { at = { 0, 1, 9 } } } } },
  marks = {
    start = { 0, 0, 0 }, a = { 1, 0, 0 }, b = { 2, 0, 0 }, c = { 3, 0, 0 }, d = { 4, 0, 0 }, trap = { 5, 0, 0 },
    far = { 6, 0, 0 }, siding = { 2, 0, 1 }, post = { 2, 0, 2 }, deck = { 0, 1, 9 }, dock = { 3, 0, 9 },
    quay = { 3, 1, 10 },
  },
}
level.player { at = "start" }
local state = level.state { trap = true, log = {} }
scene.part("trap"):when(function() return state.trap end)
local guard = level.actor { name = "guard", at = "post", facing = "-z", speed = 2 }
level.actor { name = "ghost", at = "far", solid = false, roams = true, speed = 1 }
level.actor { name = "porter", at = { 0, 0, 9 }, carries = "raft" }

---@param ... string
local function log(...) table.insert(state.log, table.concat({ ... }, " ")) end
guard:on("step", function(node, from) log("step", from:name(), node:name()) end)
for _, event in ipairs { "arrive", "stop", "fall" } do
  guard:on(event, function(node) log(event, node:name()) end)
end
for _, event in ipairs { "enter", "leave" } do
  scene.node("siding"):on(event, function(actor) log(event, actor:name()) end)
end
