local NOW = { wait = false }

scenario("a story reads from top to bottom, and stops at its question", "story", function(game)
  expect.equal(game:can_use "gift", false)
  game:use "knock"
  expect.equal(game:output(), { "You have come a long way.", "sound:chime" })
  expect.equal({ game:at(), game:state().met }, { "throne", true })
  expect.equal({ game:can_use "gift", game:can_use "knock" }, { true, false })
  expect.fails(function() game:use("gift", "Silver") end, "Gold")
  game:use("gift", "Gold")
  expect.equal({ game:output(), game:state().gift, game:can_use "gift" }, { { "Go well." }, "gold", false })
end)

scenario("a wait goes on when its rule holds", "story", function(game)
  game:use "knock"
  game:use("gift", "Gold")
  expect.equal(game:state().bowed, false)
  game:walk "start"
  expect.equal(game:state().bowed, true)
end)

scenario("skipping at any moment leaves what watching does", "story", function(game)
  local function all() return { game:at(), game:state(), game:prop "banner", game:can_use "gift" } end
  game:use "knock"
  local watched = all()
  for tenths = 0, 30 do
    game:restart()
    game:use("knock", nil, NOW)
    game:wait(tenths / 10)
    game:skip(NOW)
    expect.equal(all(), watched, "after " .. tenths)
  end
end)

scenario("so does a reload at any moment", "story", function(game)
  for tenths = 0, 35 do
    game:restart()
    game:output()
    game:use("knock", nil, NOW)
    game:wait(tenths / 10)
    game:reload()
    game:use("gift", "Nothing")
    expect.equal(game:output(), { "You have come a long way.", "sound:chime", "Go well." }, "after " .. tenths)
  end
end)

scenario("the seed is 1, unless it is set", "story", function(game)
  expect.equal(game:labels(), { "1" })
  game:tweak("seed", 77)
  expect.equal(game:labels(), { "77" })
end)
