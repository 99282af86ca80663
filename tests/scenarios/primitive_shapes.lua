---Puts the player on one node, walks to another and back, and returns the steps that one way takes.
---@param game Game
---@param from string The node, in Lua.
---@param to Triple|Face
---@return number
local function steps(game, from, to)
  game:eval("assert(player:place " .. from .. ") return")
  local start = game:time()
  game:walk(to)
  local taken = (game:time() - start) * 4
  game:eval("assert(player:walk " .. from .. ") return")
  expect.equal((game:time() - start) * 4, 2 * taken, "the way back")
  return taken
end

scenario("stairs are entered at their ends, and an arch is walked on top only", "shapes", function(game)
  expect.equal(steps(game, "'start'", { 3, 1, 0 }), 3)
  expect.equal(game:link({ 1, 1, 0 }, { 1, 0, 1 }), nil)
  expect.fails(function() game:walk { at = { 2, 1, 0 }, face = "+z" } end, "[2, 1, 0]")
end)

scenario("a wall and a railing bar one edge, from both sides", "shapes", function(game)
  for x, link in ipairs { false, "flat", false, "flat" } do
    expect.equal(game:link({ x - 1, 0, 10 }, { x, 0, 10 }) or false, link)
    expect.equal(game:link({ x, 0, 10 }, { x - 1, 0, 10 }) or false, link)
  end
end)

scenario("an ornament bars nothing, unlike a block above or one not to walk on", "shapes", function(game)
  expect.equal(steps(game, "{ 3, 0, 10 }", { 5, 0, 10 }), 2)
  expect.equal(game:can_reach { 7, 0, 10 }, false)
  expect.equal(game:link({ 8, 0, 10 }, { 9, 0, 10 }), nil)
end)

scenario("a ladder joins the floors at its ends", "shapes", function(game)
  expect.equal(steps(game, "{ 1, 0, 20 }", { 0, 3, 20 }), 4)
end)

scenario("ramps lead up a wall and onto a ceiling", "shapes", function(game)
  expect.equal(steps(game, "{ 2, 0, 30 }", { at = { 0, 2, 30 }, face = "+x" }), 2)
  expect.equal(steps(game, "{ 2, 0, 30 }", { at = { 2, 4, 30 }, face = "-y" }), 4)
end)

scenario("bends lead down a wall and onto the underside, and a plain edge does not", "shapes", function(game)
  expect.equal(steps(game, "{ 0, 0, 40 }", { at = { 1, -1, 40 }, face = "+x" }), 2)
  expect.equal(steps(game, "{ 0, 0, 40 }", { at = { 0, -2, 40 }, face = "-y" }), 4)
  expect.equal(game:can_reach { at = { 0, 0, 40 }, face = "+z" }, false)
end)

scenario("stairs that are turned lead nowhere, or seem to lead down", "shapes", function(game)
  expect.equal(steps(game, "{ -1, 0, 50 }", { 1, 1, 50 }), 2)
  for stop = 1, 2 do
    game:use("flight", stop)
    expect.equal(game:can_reach { 1, 1, 50 }, false)
  end
  game:use("flight", 3)
  expect.equal(game:link({ -1, 0, 50 }, { 0, 1, 50 }), "illusion")
  expect.equal(game:link({ 0, 1, 50 }, { 1, 1, 50 }), "illusion")
end)

scenario("stairs that are tipped over are stairs again, the other way", "shapes", function(game)
  game:eval "assert(player:place { 1, 0, 60 }) return"
  expect.equal(game:can_reach { -1, 1, 60 }, false)
  game:use("tumbler", 3)
  expect.equal(steps(game, "{ 1, 0, 60 }", { -1, 1, 60 }), 2)
end)
