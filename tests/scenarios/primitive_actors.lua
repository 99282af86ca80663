---Returns the value of some Lua in the level, with names in place of handles.
---@param game Game
---@param code string
---@return any
local function ask(game, code)
  game:eval("state.answer = " .. code, { wait = false })
  return game:state().answer
end

scenario("a walk raises its events in order, at the actor's speed", "actors", function(game)
  expect.equal(ask(game, "{ guard:walk 'b', guard:walking() }"), { true, true })
  game:wait()
  expect.equal(game:state().log, { "enter guard", "step post siding", "leave guard", "step siding b", "arrive b" })
  expect.equal({ game:time(), ask(game, "{ guard:node(), guard:walking() }") }, { 1, { "b", false } })
end)

scenario("an actor takes up both nodes of a step", "actors", function(game)
  ask(game, "guard:walk 'b'")
  game:wait(0.25)
  expect.equal(ask(game, "scene.node('post'):actors()"), { "guard" })
  expect.equal(ask(game, "scene.node('siding'):actors()"), { "guard" })
  expect.equal(ask(game, "{ guard:node(), player:place 'siding' }"), { "post", false })
end)

scenario("stopping ends a walk after the step in hand", "actors", function(game)
  ask(game, "guard:walk 'd'")
  game:wait(0.25)
  game:eval "guard:stop()"
  expect.equal(game:at "guard", "siding")
end)

scenario("an actor looks the way it goes, or is turned", "actors", function(game)
  expect.equal(ask(game, "{ guard:facing(), guard:walk 'c' }"), { "-z", true })
  game:wait()
  expect.equal(ask(game, "guard:facing()"), "+x")
  game:eval "guard:face '+z'"
  expect.equal(ask(game, "{ guard:facing(), guard:name(), level.player():name() }"), { "+z", "guard", "player" })
end)

scenario("a solid actor blocks, though the graph's answers ignore it", "actors", function(game)
  expect.equal(ask(game, "guard:place 'c'"), true)
  expect.equal({ game:can_reach "d", game:can_reach("d", "guard") }, { false, true })
  expect.equal(ask(game, "{ player:walk 'd', #graph.path('start', 'd') }"), { false, 5 })
end)

scenario("two who meet head on stop, and never share a node", "actors", function(game)
  game:eval "guard:place 'd' guard:walk 'a' player:walk 'c'"
  expect.equal({ game:at(), game:at "guard" }, { "b", "c" })
  expect.contains(game:state().log, "stop c")
end)

scenario("one who is not solid shares nodes, and nothing waits for one who roams", "actors", function(game)
  game:walk "far"
  expect.equal(ask(game, "scene.node('far'):actors()"), { "player", "ghost" })
  game:eval "ghost:walk 'start' return"
  expect.equal(game:at "ghost", "far")
  game:wait(6)
  expect.equal(game:at "ghost", "start")
end)

scenario("a carried part takes its rider along", "actors", function(game)
  game:eval "player:place 'deck' porter:walk 'dock'"
  expect.equal(ask(game, "{ player:node():cell(), scene.part('raft'):actors() }"), { { 3, 1, 9 }, { "player" } })
  game:walk "quay"
  expect.equal(ask(game, "scene.part('raft'):actors()"), {})
end)

scenario("an actor whose floor vanishes falls back to its start, and undo takes that back", "actors", function(game)
  ask(game, "guard:place 'trap'")
  game:eval "state.trap = false"
  expect.equal({ game:at "guard", game:state().log, game:can_reach "far" }, { "post", { "fall post" }, false })
  game:undo()
  expect.equal(game:at "guard", "trap")
end)

scenario("one who falls toward a taken start lands beside it", "actors", function(game)
  game:eval "guard:place 'trap' player:place 'post' state.trap = false"
  expect.equal(game:at "guard", "siding")
end)

scenario("a step onto a floor that vanishes ends in a fall", "actors", function(game)
  game:walk("far", { wait = false })
  game:wait(1.1)
  game:eval "state.trap = false"
  expect.equal(game:at(), "start")
  expect.contains(game:events(), "player:fall")
end)
