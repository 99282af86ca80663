local function go_east(game)
  game:use("west/bridge", 1)
  game:walk "east/entry"
end

scenario("rooms with the same cells and names are apart, and doors join them", "rooms", function(game)
  expect.equal({ game:room(), game:can_reach "east/entry" }, { "west", false })
  go_east(game)
  expect.equal({ game:room(), game:value "west/bridge", game:value "east/bridge" }, { "east", 1, 0 })
  expect.equal({ game:labels(), game:state("west").lamps }, { { "east 0" }, 1 })
  game:use("east/bridge", 1)
  game:walk "crypt/goal"
  expect.equal(game:outcome(), "won")
end)

scenario("only the present room's controls can be used", "rooms", function(game)
  expect.fails(function() game:use("east/bridge", 1) end, "another room")
end)

scenario("undo, reload and restart go between rooms", "rooms", function(game)
  go_east(game)
  game:reload()
  expect.equal(game:at(), "east/entry")
  game:undo()
  expect.equal({ game:room(), game:at() }, { "west", "west/entry" })
  game:redo()
  expect.equal(game:room(), "east")
  game:restart()
  expect.equal({ game:room(), game:value "west/bridge" }, { "west", 0 })
end)

scenario("time stands still in a room that is left", "rooms", function(game)
  game:use "west/wind"
  game:jump "east"
  game:wait(20)
  expect.equal(game:output(), {})
  game:jump "west"
  game:wait(5)
  expect.equal(game:output(), { "west rang" })
end)

scenario("its rules and watches catch up, without motion, before it is seen", "rooms", function(game)
  game:eval "shared.lit = true"
  expect.equal({ game:output(), game:position "west/lift", game:position "east/lift" }, { { "west saw true" }, 3, 0 })
  game:jump("east", { wait = false })
  expect.equal({ game:output(), game:position "east/lift" }, { { "east saw true" }, 3 })
end)

scenario("an event goes to its own room, or from outside to all", "rooms", function(game)
  game:eval "level.emit 'east/bell'"
  expect.equal(game:output(), { "east heard" })
end)

scenario("a room's music takes the place of the level's", "rooms", function(game)
  expect.equal(game:music(), "morning")
  game:jump "crypt"
  expect.equal(game:music(), nil)
  game:eval "shared.lit = true"
  expect.equal(game:music(), "evening")
end)
