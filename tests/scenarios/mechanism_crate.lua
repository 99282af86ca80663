scenario("a walk to a crate pushes it one node on", "crate", function(game)
  game:walk "first"
  expect.equal({ game:at(), game:at "crate" }, { "first", "brink" })
  game:undo()
  expect.equal({ game:at(), game:at "crate" }, { "start", "first" })
end)

scenario("it goes across a seam, onto a plate, and not over the edge", "crate", function(game)
  for _, mark in ipairs { "first", "brink", "beyond" } do game:walk(mark) end
  expect.equal({ game:link("brink", "beyond"), game:at "crate", game:labels() }, { "illusion", "last", { "pressed" } })
  game:output()
  game:walk "last"
  expect.equal({ game:at(), game:at "crate", game:output() }, { "beyond", "last", { "sound:refuse" } })
end)

scenario("two in a row do not move", "crate", function(game)
  game:walk "front"
  expect.equal({ game:at(), game:at "front", game:at "back" }, { "start", "front", "back" })
end)

scenario("nobody walks through one", "crate", function(game)
  expect.equal(game:can_reach "brink", false)
end)

scenario("a push goes on through a reload", "crate", function(game)
  game:walk("first", { wait = false })
  game:wait(0.3)
  game:reload()
  expect.equal({ game:at(), game:at "crate" }, { "first", "brink" })
end)
