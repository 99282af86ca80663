local NOW = { wait = false }

scenario("it is ridden to a ledge, and left on a plate", "totem", function(game)
  game:walk "totem_top"
  game:use("totem", "landing")
  expect.equal({ game:at(), game:at "totem" }, { "totem_top", "landing" })
  game:walk "far"
  expect.equal(game:can_reach "goal", false)
  game:use("totem", "plate")
  game:walk "goal"
  expect.equal(game:outcome(), "won")
end)

scenario("it follows the hand, and the whole drag is one step of undo", "totem", function(game)
  game:grab "totem"
  game:drag "landing"
  expect.equal(game:at "totem", "landing")
  game:release "middle"
  expect.equal(game:at "totem", "middle")
  game:undo()
  expect.equal({ game:at "totem", game:link("near", "totem_top") }, { "home", "flat" })
end)

scenario("it waits for a rider who is stepping on", "totem", function(game)
  game:walk("totem_top", NOW)
  game:wait(0.1)
  game:use("totem", "landing")
  expect.equal({ game:at(), game:at "totem" }, { "totem_top", "landing" })
end)

scenario("a walk asked for during the ride starts on arrival", "totem", function(game)
  game:walk "totem_top"
  game:use("totem", "landing", NOW)
  game:wait(0.1)
  game:walk "far"
  expect.equal(game:at(), "far")
end)

scenario("it turns back in mid-step", "totem", function(game)
  game:use("totem", "plate", NOW)
  game:wait(0.6)
  game:use("totem", "home")
  expect.equal({ game:at "totem", game:time() }, { "home", 1.5 })
end)

scenario("it passes under a beam only if it is short enough", "totem", function(game)
  expect.fails(function() game:use("totem", "cellar") end, "no path")
  game:tweak("height", 1)
  game:use("totem", "cellar")
  expect.equal(game:at "totem", "cellar")
  expect.fails(function() game:tweak("height", 0) end, "`height` is a whole number")
end)

scenario("it reaches another region once a part joins it", "totem", function(game)
  expect.fails(function() game:use("totem", "island") end, "no path")
  game:use("slab", 2)
  game:use("totem", "island")
  expect.equal(game:at "totem", "island")
end)

scenario("it blocks a walker on its path", "totem", function(game)
  game:use("totem", "middle")
  game:eval "assert(player:place 'home') return"
  expect.equal(game:can_reach "landing", false)
  expect.fails(function() game:use("totem", "home") end, "no path")
end)

scenario("reload in mid-ride keeps the rider on it", "totem", function(game)
  game:walk "totem_top"
  game:use("totem", "landing", NOW)
  game:wait(0.6)
  game:reload()
  expect.equal({ game:at(), game:at "totem", game:link("totem_top", "far") }, { "totem_top", "landing", "flat" })
end)

scenario("nobody walks into its waist", "totem", function(game)
  game:use("totem", "middle")
  game:eval "assert(not scene.node { 2, 1, 1 }:neighbor '-z') return"
end)
