scenario("a mirror turns with its part, and the light meets what looks to be in its way", "beam", function(game)
  local lit = {}
  for stop = 0, 3 do
    game:use("turntable", stop)
    lit[stop + 1] = game:labels()[1]
  end
  expect.equal(lit, { "front", "dark", "dark", "back" })
end)

scenario("a block ends it, until that is undone", "beam", function(game)
  game:use("shutter", 1)
  expect.equal(game:labels(), { "dark" })
  game:undo()
  expect.equal(game:labels(), { "front" })
end)

scenario("the ray is drawn as far as it goes", "beam", function(game)
  local ray = "beam from [0, 0, 0] face +x"
  expect.equal(game:prop(ray).scale, { 1, 1, 4 })
  game:use("shutter", 1)
  expect.equal(game:prop(ray).scale, { 1, 1, 1.5 })
end)
