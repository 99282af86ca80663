local NOW = { wait = false }

scenario("each stop has its own links", "rotator", function(game)
  expect.equal(game:link("tip", "east"), "flat")
  game:use("bridge", 1)
  expect.equal(game:link("tip", "north"), "flat")
  expect.equal(game:can_reach "east", false)
  game:use("bridge", 2)
  expect.equal(game:link("tip", "west"), "flat")
end)

scenario("it turns at its speed, with no links meanwhile", "rotator", function(game)
  game:use("bridge", 1, NOW)
  expect.equal(game:link("west", "tail"), nil)
  expect.equal(game:link("tail", "middle"), "flat")
  game:wait(0.5)
  expect.near(game:position "bridge", 0.5)
  game:wait()
  expect.equal({ game:position "bridge", game:time() }, { 1, 1 })
end)

scenario("it goes the short way round", "rotator", function(game)
  game:use("bridge", 3)
  expect.equal({ game:value "bridge", game:time() }, { 3, 1 })
end)

scenario("it keeps to its stops, and starts at the one given", "rotator", function(game)
  game:tweak("limited", true)
  game:tweak("start", 1)
  expect.equal(game:position "bridge", 1)
  expect.fails(function() game:use("bridge", 3) end, "one of 0, 1, 2")
end)

scenario("it carries a rider", "rotator", function(game)
  game:walk "tip"
  game:use("bridge", 1)
  expect.equal(game:at(), "tip")
  game:walk "north"
  expect.equal(game:at(), "north")
end)

scenario("a hand-listed link holds only at rest at its stop", "rotator", function(game)
  expect.equal(game:link("middle", "island"), nil)
  game:use("bridge", 2, NOW)
  game:wait(1)
  expect.equal(game:link("middle", "island"), nil)
  game:wait()
  expect.equal({ game:link("middle", "island"), game:link("island", "middle") }, { "script", "script" })
  game:grab "bridge"
  expect.equal(game:link("middle", "island"), nil)
  game:release(2)
  game:walk "island"
  expect.equal(game:outcome(), "won")
end)

scenario("it turns back in mid-turn", "rotator", function(game)
  game:use("bridge", 1, NOW)
  game:wait(0.5)
  game:use("bridge", 0)
  expect.equal({ game:position "bridge", game:time(), game:can_reach "east" }, { 0, 1, true })
end)

scenario("it waits for a step onto it, and the walk then ends", "rotator", function(game)
  game:walk "west"
  game:walk("east", NOW)
  game:wait(0.1)
  game:use("bridge", 1, NOW)
  game:wait(0.1)
  expect.equal(game:position "bridge", 0)
  game:wait()
  expect.equal({ game:position "bridge", game:at() }, { 1, "tip" })
  expect.contains(game:events(), "player:stop")
end)

scenario("a walk asked for in mid-turn starts when it rests", "rotator", function(game)
  game:use("bridge", 2, NOW)
  game:walk "east"
  expect.equal(game:at(), "east")
end)

scenario("a drag is one step of undo", "rotator", function(game)
  game:grab "bridge"
  expect.equal(game:can_reach "east", false)
  game:release(1)
  game:undo()
  expect.equal({ game:value "bridge", game:position "bridge", game:can_reach "east" }, { 0, 0, true })
  game:redo()
  expect.equal(game:link("tip", "north"), "flat")
end)

scenario("a turn can be undone or reloaded halfway", "rotator", function(game)
  game:use("bridge", 1, NOW)
  game:wait(0.5)
  game:undo(NOW)
  expect.equal(game:position "bridge", 0)
  game:use("bridge", 1, NOW)
  game:wait(0.5)
  game:reload(NOW)
  expect.near(game:position "bridge", 0.5)
  game:wait()
  expect.equal(game:link("tip", "north"), "flat")
end)

scenario("a building turns with what is nested in it", "rotator_building", function(game)
  game:use("turn", 1)
  expect.equal(game:can_reach "ledge", false)
  game:use("drawer", 1)
  expect.equal(game:link("balcony", "ledge"), "illusion")
  game:walk "ledge"
  expect.equal(game:outcome(), "won")
end)

scenario("one can walk within a building while it turns", "rotator_building", function(game)
  game:use("drawer", 1)
  game:grab "turn"
  game:walk "balcony"
  expect.equal(game:at(), "balcony")
  game:release(2)
  game:reload()
  expect.equal({ game:at(), game:value "turn", game:value "drawer" }, { "balcony", 2, 1 })
end)

scenario("it has a crank unless told otherwise", "rotator_building", function(game)
  expect.fails(function() game:prop "turn crank" end, "unknown")
end)
