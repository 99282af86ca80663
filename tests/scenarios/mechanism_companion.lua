local NOW = { wait = false }

scenario("a follower keeps one step behind, and does not bar the way back", "companion", function(game)
  game:walk { 5, 0, 0 }
  expect.equal(game:where "companion", "[4, 0, 0]")
  game:walk "behind"
  expect.equal({ game:at(), game:at "companion" }, { "behind", "start" })
end)

scenario("a follower catches up with a faster player", "companion", function(game)
  game:tweak("speed", 12)
  game:walk { 5, 0, 0 }
  expect.equal(game:where "companion", "[4, 0, 0]")
end)

scenario("a follower with no way to the player stays", "companion", function(game)
  game:eval "assert(player:place 'other') return"
  game:walk { 2, 0, 5 }
  expect.equal(game:at "companion", "behind")
end)

local MIRRORED = { { "x", "[-2, 0, 6]" }, { "z", "[2, 0, 4]" }, { "both", "[-2, 0, 4]" }, { "none", "[2, 0, 6]" } }
for index, case in ipairs(MIRRORED) do
  scenario("it copies each step with the mirror " .. case[1], "companion", function(game)
    game:tweak("mirror", index)
    game:walk { 3, 0, 1 }
    expect.equal(game:where "companion", case[2])
  end)
end

scenario("a mirrored step over an edge is left out, which shifts the pair", "companion", function(game)
  game:tweak("mirror", 1)
  game:walk { 5, 0, 0 }
  expect.equal(game:where "companion", "[-3, 0, 5]")
  game:walk "start"
  expect.equal(game:where "companion", "[1, 0, 5]")
end)

scenario("it mirrors every step of a faster player", "companion", function(game)
  game:tweak("mirror", 1)
  game:tweak("speed", 12)
  game:walk { 4, 0, 1 }
  expect.equal(game:where "companion", "[-3, 0, 6]")
end)

scenario("it mirrors a player who turns back in mid-step", "companion", function(game)
  game:tweak("mirror", 1)
  game:walk({ 5, 0, 0 }, NOW)
  game:wait(0.3)
  game:walk "start"
  expect.equal(game:at "companion", "other")
end)

scenario("one who mirrors is solid, and does not step into the player", "companion", function(game)
  game:tweak("mirror", 1)
  game:tweak("together", true)
  expect.equal(game:can_reach "behind", false)
  game:eval "assert(player:place { 2, 0, 0 }) return"
  game:walk "start"
  expect.equal(game:at "companion", "behind")
  game:walk { 1, 0, 1 }
  expect.equal(game:where "companion", "[0, 0, 1]")
end)

scenario("reload in mid-walk loses no step, and undo takes both back", "companion", function(game)
  game:tweak("mirror", 1)
  game:walk({ 4, 0, 0 }, NOW)
  game:wait(0.4)
  game:reload()
  expect.equal(game:where "companion", "[-3, 0, 5]")
  game:undo()
  expect.equal({ game:at(), game:at "companion" }, { "start", "other" })
end)
