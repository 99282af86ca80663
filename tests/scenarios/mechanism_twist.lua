scenario("it leads onto the wall and back, and not onto the roof", "twist", function(game)
  game:walk "top"
  expect.equal({ game:at(), game:can_reach "roof" }, { "top", false })
  game:walk "start"
  expect.equal(game:at(), "start")
end)

scenario("its slices turn by a quarter from end to end", "twist", function(game)
  local first, last = game:prop "twist at brink 1", game:prop "twist at brink 30"
  expect.near({ first.position, last.position }, { { 1.55, 0, 0 }, { 4.45, 0, 0 } })
  local turn = 0
  for axis = 1, 3 do turn = turn + math.abs(last.rotation[axis] - first.rotation[axis]) end
  expect.near(turn, 87)
end)
