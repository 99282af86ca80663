local NOW = { wait = false }

scenario("it ferries a rider from stop to stop", "slider", function(game)
  game:walk "deck"
  game:use("ferry", 2)
  expect.equal({ game:can_reach "near", game:can_reach "far" }, { false, false })
  game:use("ferry", 4)
  game:walk "far"
  expect.equal(game:at(), "far")
end)

scenario("it slides at its speed, and only to its stops", "slider", function(game)
  game:use("ferry", 4, NOW)
  game:wait(0.5)
  expect.near(game:position "ferry", 2)
  game:wait()
  expect.equal({ game:position "ferry", game:time() }, { 4, 1 })
  expect.fails(function() game:use("ferry", 3) end, "one of 0, 2, 4")
end)

scenario("it waits for a step off it", "slider", function(game)
  game:walk "deck"
  game:walk("start", NOW)
  game:wait(0.1)
  game:use("ferry", 4, NOW)
  game:wait(0.1)
  expect.equal(game:position "ferry", 0)
  game:wait()
  expect.equal({ game:at(), game:position "ferry" }, { "start", 4 })
end)

scenario("it leaves behind a walker who has not reached it", "slider", function(game)
  game:walk("deck", NOW)
  game:use("ferry", 4)
  expect.equal(game:at(), "near")
end)

scenario("partners keep their ratios and axes all the way", "slider", function(game)
  game:tweak("with", true)
  game:walk "deck"
  game:use("ferry", 4, NOW)
  game:wait(0.5)
  expect.near({ game:position "ferry", game:position "gate", game:position "lift" }, { 2, -2, 1 })
  game:wait()
  expect.equal({ game:position "gate", game:position "lift" }, { -4, 2 })
  game:walk "goal"
  expect.equal(game:outcome(), "won")
end)

scenario("a hand on the grip cuts the partners' links too", "slider", function(game)
  game:tweak("with", true)
  game:use("ferry", 4)
  expect.equal(game:link("far", { 2, 0, 8 }), "flat")
  game:grab "ferry"
  expect.equal(game:link("far", { 2, 0, 8 }), nil)
  game:release(2)
  expect.equal({ game:position "ferry", game:position "gate" }, { 2, -2 })
end)

scenario("a ratio that ends between cells is refused", "slider", function(game)
  game:tweak("with", true)
  expect.fails(function() game:tweak("ratio", 0.25) end, "whole cell at every stop")
end)

scenario("undo and reload keep partners together", "slider", function(game)
  game:tweak("with", true)
  game:use("ferry", 2)
  game:use("ferry", 4, NOW)
  game:wait(0.25)
  game:reload(NOW)
  expect.near({ game:position "ferry", game:position "gate" }, { 3, -3 })
  game:undo()
  expect.equal({ game:position "ferry", game:position "gate", game:position "lift" }, { 2, -2, 1 })
end)

scenario("a new speed in mid-slide still ends at the stop", "slider", function(game)
  game:use("ferry", 4, NOW)
  game:wait(0.5)
  game:tweak("speed", 1)
  expect.equal({ game:position "ferry", game:time() }, { 4, 2.5 })
end)
