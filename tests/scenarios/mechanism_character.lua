scenario("a tap changes who walks, and which room is shown", "character", function(game)
  expect.equal(game:can_reach "roof/goal", false)
  game:use "friend"
  game:walk "cellar/plate"
  expect.equal({ game:room(), game:at "friend", game:at "player" }, { "cellar", "cellar/plate", "roof/start" })
  expect.equal(game:parent "friend halo", "friend")
  game:use "friend"
  game:walk "roof/goal"
  expect.equal(game:outcome(), "won")
end)

scenario("who is played lasts through a reload, and is undone", "character", function(game)
  game:use "friend"
  game:reload()
  expect.equal({ game:room(), game:at() }, { "cellar", "cellar/bed" })
  game:undo()
  expect.equal({ game:room(), game:at() }, { "roof", "roof/start" })
end)

scenario("the one who is left stops walking", "character", function(game)
  game:use "friend"
  game:walk("cellar/plate", { wait = false })
  game:wait(0.3)
  game:use "friend"
  game:use "friend"
  expect.equal(game:where(), "[1, 0, 0] in cellar")
end)
