local TURNTABLE = { 0, 10, 6 }

---Rides the totem to the triangle's foot, and leaves it on the ferry's plate.
---@param game Game
local function open_doors(game)
  game:use("ferry", 0)
  game:use("totem", "by_lodge")
  game:walk("totem_top")
  game:use("totem", "road_end")
  expect.equal(game:link("totem_top", "doorstep"), "illusion")
  game:walk("doorstep")
  game:use("totem", "round_plate")
end

---Presses the sun, closes the triangle, and turns toward the moon.
---@param game Game
local function face_moon(game)
  open_doors(game)
  game:walk("sun")
  game:walk("doorstep")
  game:use("totem", "road")
  game:use("ferry", -4)
  game:walk(TURNTABLE)
  game:use("turntable", 1)
end

scenario("the sun and the moon wake the orrery", "observatory", function(game)
  face_moon(game)
  game:walk("moon")
  game:walk(TURNTABLE)
  game:use("turntable", 0)
  game:walk("goal")
  expect.equal(game:outcome(), "won")
end)

scenario("the totem opens the doors, but keeps the ferry from the triangle", "observatory", function(game)
  open_doors(game)
  expect.equal(game:can_reach("sun"), true)
  expect.equal(game:can_use("ferry"), false)
  game:use("totem", "road")
  expect.equal(game:can_reach("sun"), false)
  game:use("ferry", -4)
  expect.equal(game:link({ -6, 0, 4 }, "corner"), "illusion")
end)

scenario("the last plate plays a cutscene, which holds the player's input", "observatory", function(game)
  face_moon(game)
  game:walk("moon", { wait = false })
  game:wait(3)
  expect.equal(game:can_use("ferry"), false)
  expect.near(game:prop("camera").scale, { 2, 2, 2 })
  game:wait()
  expect.equal(game:position("bridge"), 3)
  expect.equal(game:can_use("ferry"), true)
end)
