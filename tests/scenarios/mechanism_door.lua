local NOW = { wait = false }

scenario("a walk goes through it, both ways, with one sound each", "door", function(game)
  game:walk "yard"
  expect.equal({ game:at(), game:output() }, { "yard", { "sound:door" } })
  game:walk "start"
  expect.equal({ game:at(), game:output() }, { "start", { "sound:door" } })
end)

scenario("one can stand before it without going in", "door", function(game)
  game:walk "here"
  game:walk "start"
  expect.equal({ game:at(), game:output() }, { "start", {} })
end)

scenario("each doorway stands on its own wall", "door", function(game)
  expect.equal(game:prop("door at here").rotation, { 0, 0, 0 })
  expect.equal(game:prop("door at there").rotation, { 0, 90, 0 })
end)

scenario("a one-way door has no way back, but for undo", "door", function(game)
  game:tweak("one way", true)
  game:walk "yard"
  expect.fails(function() game:walk "start" end, "no path")
  game:undo()
  expect.equal(game:at(), "start")
end)

scenario("a locked door is barred at both ends, also after a reload", "door", function(game)
  expect.equal(game:prop("door at here leaf").scale, { 1, 0, 1 })
  game:eval "state.unlocked = false"
  game:reload()
  expect.equal({ game:labels(), game:link("here", "there"), game:link("there", "here") }, { { "shut" } })
  expect.equal(game:prop("door at there leaf").scale, { 1, 1, 1 })
  game:undo()
  expect.equal({ game:labels(), game:can_reach "goal" }, { { "open" }, true })
end)

scenario("locking it stops a walker on the way to it", "door", function(game)
  game:walk("goal", NOW)
  game:eval "state.unlocked = false"
  expect.equal(game:at(), "here")
end)

scenario("one who is already inside comes out, whatever happens", "door", function(game)
  game:walk("goal", NOW)
  game:wait(0.75)
  game:eval("state.unlocked = false", NOW)
  game:reload()
  expect.equal(game:outcome(), "won")
end)

scenario("a click in mid-passage leads back through it", "door", function(game)
  game:walk("goal", NOW)
  game:wait(0.75)
  game:walk "start"
  expect.equal({ game:at(), game:output() }, { "start", { "sound:door", "sound:door" } })
end)
