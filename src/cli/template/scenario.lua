-- Run these with `tribar test`.
scenario("turning the bridge opens the way", "first", function(game)
  expect.equal(game:can_reach("goal"), false)
  game:use("bridge", 1)
  game:walk("goal")
  expect.equal(game:outcome(), "won")
end)
