-- A ring of floor round a well, two islands, and links and cuts of the script's own.
scene.add {
  blocks = {
    { from = { 0, 0, 0 }, to = { 4, 0, 0 } }, { from = { 0, 0, 2 }, to = { 4, 0, 2 } },
    { at = { 0, 0, 1 } }, { at = { 4, 0, 1 } }, { at = { 8, 0, 0 } }, { at = { 0, 0, 6 } },
  },
  parts = { arm = { pivot = { 10, 0, 10 }, blocks = { { from = { 10, 0, 10 }, to = { 12, 0, 10 } } } } },
  marks = {
    start = { 0, 0, 0 }, a = { 1, 0, 0 }, b = { 2, 0, 0 }, c = { 3, 0, 0 }, corner = { 4, 0, 0 }, across = { 2, 0, 2 },
    side = { 0, 0, 2 }, east = { 8, 0, 0 }, south = { 0, 0, 6 }, tip = { 12, 0, 10 },
  },
}
level.player { at = "start" }
local state = level.state { cut = false, turnstile = false, plank = false, turn = 0 }
scene.part("arm"):hinge("+y"):follow("position", function() return state.turn end)
graph.link("corner", "east", { when = function() return state.plank end })
graph.link("side", "south", { one_way = true, travel = "jump" })
graph.link("b", "across", { cost = level.tweak("cost", 1, { min = 1, max = 20 }), travel = "fade" })
graph.cut("a", "b", { when = function() return state.cut end })
graph.cut("b", "c", { when = function() return state.turnstile end, one_way = true })
