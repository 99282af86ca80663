---Rides the raft across, and boards the lift.
---@param game Game
local function board_the_lift(game)
  game:use("raft", 0)
  game:walk("raft_deck")
  game:use("raft", 5)
  game:use("lift", 0)
  game:walk("lift_end")
end

scenario("a raft and two lifts lead to the garden", "hanging_garden", function(game)
  board_the_lift(game)
  game:use("lift", 3)
  game:walk("counterweight_end")
  expect.equal(game:can_reach("goal"), false)
  game:use("lift", 0)
  game:walk("goal")
  expect.equal(game:outcome(), "won")
end)

scenario("the raft carries its rider", "hanging_garden", function(game)
  game:use("raft", 0)
  game:walk("raft_deck")
  expect.equal(game:can_reach("quay"), false)
  game:use("raft", 5)
  expect.equal(game:at(), "raft_deck")
  expect.equal(game:can_reach("quay"), true)
end)

scenario("the lifts go opposite ways, and seem to meet at one stop", "hanging_garden", function(game)
  board_the_lift(game)
  for stop = 1, 4 do
    game:use("lift", stop)
    expect.equal(game:position("counterweight"), -stop)
    expect.equal(game:link("lift_end", "counterweight_end"), stop == 3 and "illusion" or nil)
  end
end)
