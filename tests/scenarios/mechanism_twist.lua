scenario("it leads onto the wall and back, and not onto the roof", "twist", function(game)
  game:walk "top"
  expect.equal({ game:at(), game:can_reach "roof" }, { "top", false })
  game:walk "start"
  expect.equal(game:at(), "start")
end)

scenario("it fills the gap from end to end", "twist", function(game)
  local bar = game:prop "twist at brink"
  expect.equal({ bar.position, bar.scale, bar.rotation }, { { 1.5, 0, 0 }, { 1, 1, 3 }, { 0, 90, 0 } })
end)
