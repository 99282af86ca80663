---Returns the value of some Lua in the level, with names in place of handles.
---@param game Game
---@param code string
---@return any
local function ask(game, code)
  game:eval("state.answer = " .. code, { wait = false })
  return game:state().answer
end

scenario("a conditional link comes and goes, and is walked at the usual pace", "paths", function(game)
  expect.equal(game:can_reach "east", false)
  game:eval "state.plank = true"
  game:walk "east"
  expect.equal({ game:link("east", "corner"), game:time() }, { "script", 2 })
  game:eval "state.plank = false"
  expect.equal(game:can_reach "start", false)
end)

scenario("a one-way jump has no way back", "paths", function(game)
  game:walk "south"
  expect.equal({ game:time(), game:link("side", "south"), game:link("south", "side") }, { 1, "script" })
end)

scenario("a link's cost decides whether it is worth taking", "paths", function(game)
  expect.equal(ask(game, "graph.path('a', 'across')"), { "a", "b", "across" })
  game:tweak("cost", 5)
  expect.equal(ask(game, "#graph.path('a', 'across')"), 6)
  expect.equal(ask(game, "graph.path('b', 'across')"), { "b", "across" })
end)

scenario("a cut holds both ways while its rule does", "paths", function(game)
  game:eval "state.cut = true"
  expect.equal({ game:link("a", "b"), game:link("b", "a") }, {})
  expect.equal(ask(game, "#graph.path('start', 'b')"), 6)
  game:eval "state.cut = false"
  expect.equal(game:link("a", "b"), "flat")
end)

scenario("a one-way cut leaves the way back", "paths", function(game)
  game:eval "state.turnstile = true"
  expect.equal({ forth = game:link("b", "c"), back = game:link("c", "b") }, { back = "flat" })
end)

scenario("a walker stops on a node when the next link is cut", "paths", function(game)
  game:walk("corner", { wait = false })
  game:eval "state.cut = true"
  expect.equal(game:at(), "a")
end)

scenario("paths and reachable nodes are listed in order", "paths", function(game)
  expect.equal(ask(game, "graph.path('start', 'start')"), { "start" })
  expect.equal(ask(game, "graph.path('start', 'east')"), nil)
  expect.equal(ask(game, "graph.reachable 'south'"), { "south" })
  local nodes = ask(game, "graph.reachable 'corner'")
  expect.equal({ #nodes, nodes[1], nodes[#nodes] }, { 13, "corner", "south" })
end)

scenario("a node has one handle under all its names", "paths", function(game)
  expect.equal(ask(game, "scene.node 'a' == scene.node { 1, 0, 0 }"), true)
  expect.equal(ask(game, "scene.node { at = { 1, 0, 0 }, face = '+y', part = '' }:name()"), "a")
  expect.equal(ask(game, "scene.node { 0, 0, 1 }:name()"), "[0, 0, 1]")
  expect.fails(function() ask(game, "scene.node 'strat'") end, "start")
end)

scenario("a node knows its neighbours", "paths", function(game)
  expect.equal(ask(game, "{ scene.node('a'):neighbor '+x', scene.node('a'):neighbor '-x' }"), { "b", "start" })
  expect.equal(ask(game, "scene.node('a'):neighbor '+z'"), nil)
  expect.equal(ask(game, "scene.node('b'):neighbor '+z'"), "across")
end)

scenario("a node moves with its part, which is described as it is written", "paths", function(game)
  game:eval "state.turn = 1"
  expect.equal(ask(game, "scene.node('tip'):cell()"), { 10, 0, 8 })
  expect.equal(ask(game, "scene.node { at = { 12, 0, 10 }, face = '+x' }:up()"), "-z")
  expect.equal(ask(game, "{ scene.node('tip'):part():name(), scene.node('a'):part() }"), { "arm" })
  expect.equal(ask(game, "scene.part('arm'):pivot()"), { 10, 0, 10 })
  expect.equal(ask(game, "{ scene.part('arm'):bounds() }"), { { 10, 0, 10 }, { 12, 0, 10 } })
end)
