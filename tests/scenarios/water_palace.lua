---Turns the tower to each stop, and walks on from it.
---@param game Game
---@param legs { [1]: integer, [2]: string }[]
local function travel(game, legs)
  for _, leg in ipairs(legs) do
    game:use("tower", leg[1])
    game:walk(leg[2])
  end
end

scenario("three plates raise the way to the palace", "water_palace", function(game)
  travel(game, { { 1, "west_cloister" }, { 0, "east_cloister" }, { 1, "belvedere" } })
  game:walk("east_cloister")
  travel(game, { { 3, "islet" } })
  game:walk("east_cloister")
  travel(game, { { 0, "west_cloister" }, { 3, "garden" } })
  game:walk("west_cloister")
  travel(game, { { 0, "east_cloister" }, { 3, "goal" } })
  expect.equal(game:outcome(), "won")
end)

scenario("each stop joins other regions", "water_palace", function(game)
  local regions = { "quay", "forecourt", "west_cloister", "east_cloister", "high_walk", "belvedere" }
  local joins = {
    [0] = { "west_cloister + east_cloister" },
    [1] = { "quay + west_cloister", "east_cloister + belvedere" },
    [2] = { "quay + forecourt", "high_walk + belvedere" },
    [3] = { "forecourt + east_cloister", "west_cloister + high_walk" },
  }
  for stop = 0, 3 do
    if game:value("tower") ~= stop then game:use("tower", stop) end
    local found = {}
    for index, from in ipairs(regions) do
      game:eval(("do level.player():place(%q) end"):format(from))
      for _, to in ipairs { table.unpack(regions, index + 1) } do
        if game:can_reach(to) then found[#found + 1] = from .. " + " .. to end
      end
    end
    expect.equal(found, joins[stop], "at stop " .. stop)
  end
end)

scenario("both decks meet one level cloister", "water_palace", function(game)
  expect.equal(game:link({ 0, 0, -2 }, { 0, 0, -3 }), "flat")
  expect.equal(game:link({ 2, 6, 0 }, { -3, 0, -6 }), "illusion")
end)
