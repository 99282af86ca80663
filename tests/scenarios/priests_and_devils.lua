local CROSSINGS = {
  { "devil1", "devil2" }, { "devil1" }, { "devil1", "devil3" }, { "devil1" },
  { "priest1", "priest2" }, { "priest1", "devil2" }, { "priest1", "priest3" }, { "devil3" },
  { "devil1", "devil2" }, { "devil1" }, { "devil1", "devil3" },
}

---Boards a crew, sails, and lands it again.
---@param game Game
---@param crew string[]
local function ferry(game, crew)
  for _, name in ipairs(crew) do game:use(name) end
  game:use "boat"
  for _, name in ipairs(crew) do game:use(name) end
end

scenario("eleven crossings bring all six across", "priests_and_devils", function(game)
  expect.equal(#CROSSINGS, 11)
  for _, crew in ipairs(CROSSINGS) do
    expect.equal(game:outcome(), "playing")
    ferry(game, crew)
  end
  expect.equal(game:outcome(), "won")
  expect.near(game:prop("priest1").position, { -1, 0.5, -6.2 })
end)

scenario("priests who are left outnumbered lose, once the boat moors", "priests_and_devils", function(game)
  game:use "priest1"
  game:use("boat", nil, { wait = false })
  expect.equal(game:outcome(), "playing")
  game:wait()
  expect.equal(game:reason(), "The devils outnumber the priests.")
end)

scenario("the moored boat counts toward its bank", "priests_and_devils", function(game)
  ferry(game, { "devil1", "devil2" })
  ferry(game, { "devil1" })
  game:use "priest1"
  game:use "devil1"
  expect.equal(game:outcome(), "playing")
  game:use "boat"
  expect.equal(game:reason(), "The devils outnumber the priests.")
end)

scenario("running out of time loses", "priests_and_devils", function(game)
  expect.equal(game:labels(), { "10:00" })
  game:tweak("seconds", 30)
  game:wait(29)
  expect.equal(game:outcome(), "playing")
  game:wait(1)
  expect.equal(game:reason(), "Time ran out.")
end)

scenario("the boat cannot sail empty", "priests_and_devils", function(game)
  expect.fails(function() game:use "boat" end, "boat is locked")
  game:use "devil1"
  expect.equal(game:can_use "boat", true)
  game:use "devil1"
  expect.equal(game:can_use "boat", false)
end)

scenario("the boat holds two, from its own bank", "priests_and_devils", function(game)
  game:use "priest1"
  game:use "devil1"
  expect.equal(game:can_use "devil2", false)
  game:use "priest1"
  game:use "devil2"
  expect.equal(game:state().seats, { 5, 4 })
  game:use "boat"
  game:use "devil1"
  expect.equal(game:can_use "devil3", false)
end)

scenario("a figure boards along an L", "priests_and_devils", function(game)
  local home = game:prop("devil3").position
  game:use("devil3", nil, { wait = false })
  game:wait(0.15)
  expect.equal(game:prop("devil3").position[3], home[3], "across the quay first")
  game:wait(0.4)
  expect.equal(game:prop("devil3").position[1], 0, "then along it")
  game:use "devil3"
  expect.equal(game:prop("devil3").position, home)
end)

scenario("the boat waits for a passenger, and nobody leaves it in midstream", "priests_and_devils", function(game)
  game:use("devil3", nil, { wait = false })
  game:use("boat", nil, { wait = false })
  game:wait(0.5)
  expect.near(game:prop("boat").position[3], 3.1)
  game:wait(1.2)
  expect.equal(game:can_use "devil3", false)
  game:wait()
  expect.near(game:prop("devil3").position, { 0, 0.06, -3.75 })
end)

scenario("restarting after a loss brings back the figures, the boat and the time", "priests_and_devils", function(game)
  local state, priest, boat = game:state(), game:prop "priest1", game:prop "boat"
  game:use "priest1"
  game:use "boat"
  expect.equal(game:outcome(), "lost")
  game:restart()
  expect.equal({ game:state(), game:prop "priest1", game:prop "boat" }, { state, priest, boat })
  expect.equal(game:labels(), { "10:00" })
  for _, crew in ipairs(CROSSINGS) do ferry(game, crew) end
  expect.equal(game:outcome(), "won")
end)
