local function cross(game)
  game:use("screen", 3)
  game:walk "across"
end

scenario("a gap is there only while it can be seen", "picture_laws", function(game)
  expect.equal(game:can_reach "across", false)
  cross(game)
  game:use("screen", 0)
  expect.equal({ game:at(), game:can_reach "start" }, { "across", false })
end)

scenario("a hole drops the walker onto what looks to lie below", "picture_laws", function(game)
  cross(game)
  game:walk "past"
  expect.equal({ game:at(), game:prop("player").position }, { "below", { 0, 0, 0 } })
  game:undo()
  expect.equal(game:at(), "across")
end)

scenario("a hidden hole is not there, until it is seen again", "picture_laws", function(game)
  cross(game)
  game:use("screen", 6)
  game:walk "past"
  game:walk "hole"
  expect.equal(game:at(), "hole")
  game:use("screen", 0)
  expect.equal(game:at(), "below")
end)

scenario("with nothing below, the level is lost", "picture_laws", function(game)
  cross(game)
  game:eval "state.has_ledge = false"
  game:walk "hole"
  expect.equal({ game:outcome(), game:reason() }, { "lost", "There was nothing below." })
end)

scenario("a pad throws her onto what looks to lie beneath her arc, through a reload", "picture_laws", function(game)
  cross(game)
  game:walk "hole"
  game:walk("pad", { wait = false })
  game:wait(0.7)
  game:reload()
  expect.equal({ game:at(), game:prop("player").position }, { "landing", { 0, 0, 0 } })
end)
