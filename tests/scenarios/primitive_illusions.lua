scenario("floors that look joined are one step apart", "illusions", function(game)
  expect.equal({ game:link("start", "beyond"), game:link("beyond", "start") }, { "illusion", "illusion" })
  game:walk "beyond"
  expect.equal(game:time(), 0.25)
  game:eval "assert(player:node():neighbor '-x' == scene.node 'start') return"
end)

scenario("stairs make illusions at both ends", "illusions", function(game)
  expect.equal(game:link({ 4, 3, 23 }, { 0, 1, 20 }), "illusion")
  expect.equal(game:link({ 0, 1, 20 }, { -4, -2, 17 }), "illusion")
  game:eval "assert(player:place { 4, 3, 23 }) return"
  game:walk { -4, -2, 17 }
  expect.equal(game:where(), "[-4, -2, 17]")
end)

scenario("walls make illusions only on the sides that the camera sees", "illusions", function(game)
  for face, link in pairs { ["+x"] = "illusion", ["+z"] = "illusion", ["-x"] = false, ["-z"] = false } do
    local found = game:link({ at = { 0, 0, 40 }, face = face }, { at = { 3, 4, 43 }, face = face })
    expect.equal(found or false, link, face)
  end
end)

scenario("a wide seam is crossed in every lane", "illusions", function(game)
  for z = 60, 62 do expect.equal(game:link({ 0, 0, z }, { 4, 3, z + 3 }), "illusion", "lane " .. z) end
end)

scenario("a flat link comes before an illusion, and holds out of sight", "illusions", function(game)
  expect.equal(game:link({ 0, 0, 80 }, { 1, 0, 80 }), "flat")
  expect.equal(game:link({ 0, 0, 80 }, { 4, 3, 83 }), nil)
end)

scenario("a railing bars an illusion", "illusions", function(game)
  expect.equal({ game:link({ 0, 0, 100 }, { 4, 3, 103 }), game:link({ 4, 3, 103 }, { 0, 0, 100 }) }, {})
end)

scenario("a part hides a seam until it vanishes", "illusions", function(game)
  game:eval "state.screen = true"
  expect.equal(game:can_reach "beyond", false)
  game:undo()
  expect.equal(game:can_reach "beyond", true)
end)

scenario("a part that a rule puts in a lower layer hides nothing", "illusions", function(game)
  game:eval "state.screen, state.layer = true, 0"
  game:reload()
  expect.equal(game:link("start", "beyond"), "illusion")
  game:eval "state.layer = 2"
  expect.equal(game:link("start", "beyond"), nil)
end)
