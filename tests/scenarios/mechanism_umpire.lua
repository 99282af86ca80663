scenario("a win stops the clock", "umpire", function(game)
  game:walk "prize"
  game:wait(100)
  expect.equal({ game:outcome(), game:labels() }, { "won", {} })
end)

scenario("a loss has its reason, ends the input, and can be undone", "umpire", function(game)
  game:walk "pit"
  expect.equal({ game:outcome(), game:reason() }, { "lost", "Into the pit." })
  expect.fails(function() game:walk "start" end, "the level is lost")
  game:undo()
  expect.equal({ game:outcome(), game:labels() }, { "playing", { "1:05" } })
end)

scenario("losing comes before winning", "umpire", function(game)
  game:eval "state.cursed = true"
  game:walk "prize"
  expect.equal(game:outcome(), "lost")
end)

scenario("the time is shown, rounded up, and runs out", "umpire", function(game)
  game:wait(5.5)
  expect.equal(game:labels(), { "1:00" })
  game:wait(59)
  expect.equal(game:labels(), { "0:01" })
  game:wait(0.5)
  expect.equal(game:reason(), "Night fell.")
end)

scenario("time that runs out in the last step still loses", "umpire", function(game)
  game:walk "path"
  game:wait(64.4)
  game:walk "prize"
  expect.equal(game:reason(), "Night fell.")
end)

scenario("reload keeps the time, and restart gives it back", "umpire", function(game)
  game:wait(20)
  game:reload()
  expect.equal(game:labels(), { "0:45" })
  game:restart()
  expect.equal(game:labels(), { "1:05" })
end)

scenario("a level can add to the clock", "umpire", function(game)
  game:use "hourglass"
  expect.equal(game:labels(), { "1:15" })
end)

scenario("without a limit there is no clock", "umpire", function(game)
  game:tweak("timed", false)
  game:wait(100)
  expect.equal({ game:outcome(), game:labels() }, { "playing", {} })
end)
