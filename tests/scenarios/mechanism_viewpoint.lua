local function views_that_join(game)
  local views = {}
  for view = 0, 3 do
    game:use("view", view)
    if game:can_reach "goal" then views[#views + 1] = view end
  end
  return views
end

scenario("links follow the view", "viewpoint", function(game)
  expect.equal(views_that_join(game), { 2, 3 })
end)

scenario("the walker turns with the room, and keeps what she has gained", "viewpoint", function(game)
  game:use("view", 2)
  game:walk "goal"
  game:use("view", 0)
  game:reload()
  expect.equal({ game:at(), game:can_reach "start" }, { "goal", false })
end)

scenario("she walks on her own ground while the view turns", "viewpoint", function(game)
  game:grab "view"
  game:walk "brink"
  expect.equal(game:at(), "brink")
end)
