---The marks that the bird is on, a second apart. It takes a step a second, after a second's pause.
---@param game Game
---@param seconds integer
---@return string
local function watch(game, seconds)
  local marks = {}
  for second = 1, seconds do
    game:wait(1)
    marks[second] = game:at "bird"
  end
  return table.concat(marks, " ")
end

scenario("it goes straight past a turning, round a corner, and back at the ends", "bird", function(game)
  expect.equal(watch(game, 12), "nest a b c corner edge corner c b a nest a")
end)

scenario("it turns back where it is told to", "bird", function(game)
  game:tweak("short", true)
  expect.equal(watch(game, 8), "nest a b c b a nest a")
end)

scenario("a slider reroutes it onto a plate, which it presses", "bird", function(game)
  game:use("slab", 2, { wait = false })
  expect.equal(watch(game, 8), "nest a b c corner edge slab plate")
  expect.equal(game:labels(), { "pressed" })
  expect.equal(watch(game, 1), "slab")
  expect.equal(game:labels(), {})
end)

scenario("it waits on a part that has taken it away, and goes on when that returns", "bird", function(game)
  game:use("slab", 2, { wait = false })
  game:wait(6.5)
  game:use("slab", 0)
  expect.equal(watch(game, 3), "slab slab slab")
  game:use("slab", 2)
  expect.contains(watch(game, 3), "plate")
end)

scenario("it calls once at a walker in its way, and waits", "bird", function(game)
  game:walk("b", { wait = false })
  expect.equal(watch(game, 5), "nest a a a a")
  expect.equal(game:output(), { "sound:bird" })
  game:walk("bay", { wait = false })
  expect.equal(watch(game, 3), "a b c")
end)

scenario("nobody gets past it", "bird", function(game)
  game:walk "b"
  game:wait(2)
  game:walk "nest"
  expect.equal({ game:at(), game:at "bird" }, { "b", "a" })
  expect.contains(game:events(), "player:stop")
end)

scenario("after a fall it sets off again from its start", "bird", function(game)
  game:use("slab", 2, { wait = false })
  game:wait(6.5)
  game:use("slab", 0)
  game:eval "state.slab = false"
  expect.equal(game:at "bird", "nest")
  expect.equal(watch(game, 3), "nest a b")
end)

scenario("reload in mid-step keeps its pace, and undo takes it back", "bird", function(game)
  game:wait(2.5)
  game:reload()
  game:walk({ 2, 0, -1 }, { wait = false })
  expect.equal(watch(game, 4), "b c corner edge")
  game:undo()
  expect.equal(watch(game, 4), "b c corner edge")
end)
