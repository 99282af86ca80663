local function within_reach(game) return { game:can_reach "nook", game:can_reach "beyond" } end

scenario("each lid opens onto its own interior", "box", function(game)
  expect.equal(within_reach(game), { false, false })
  game:use("top", 1)
  expect.equal(within_reach(game), { true, false })
  game:use("top", 0)
  game:use("side", 4)
  expect.equal(within_reach(game), { false, true })
end)

scenario("one lid is open at a time, until it has quite shut", "box", function(game)
  game:use("top", 1)
  expect.equal(game:can_use "side", false)
  game:use("top", 0, { wait = false })
  game:wait(0.1)
  expect.equal(game:can_use "side", false)
  game:wait()
  expect.equal(game:can_use "side", true)
end)

scenario("no lid shuts on somebody", "box", function(game)
  game:use("top", 1)
  game:walk "nook"
  expect.equal(game:can_use "top", false)
  game:walk "start"
  expect.equal(game:can_use "top", true)
end)
