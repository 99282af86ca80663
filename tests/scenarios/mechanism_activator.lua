local NOW = { wait = false }
local RETRACTED = { 0.45, 0.3, 0.45 }

scenario("it locks from the first step on to the last step off", "activator", function(game)
  game:walk "near"
  expect.equal(game:can_use "bridge", true)
  game:walk("far", NOW)
  expect.fails(function() game:use("bridge", 1) end, "bridge is locked")
  game:wait(0.9)
  expect.equal(game:can_use "bridge", false)
  game:wait(0.1)
  expect.equal(game:can_use "bridge", true)
end)

scenario("the handle retracts over half a second, and comes out again", "activator", function(game)
  game:walk "near"
  local out = game:prop "bridge crank"
  game:walk("bridge", NOW)
  game:wait(0.25)
  expect.near(game:prop("bridge crank").scale, { 0.725, 0.65, 0.725 })
  game:wait(0.25)
  expect.equal(game:prop("bridge crank").scale, RETRACTED)
  expect.equal(game:prop("bridge crank").color, "#5d4868")
  game:walk "far"
  expect.equal(game:prop "bridge crank", out)
end)

scenario("any actor locks it", "activator", function(game)
  game:eval "assert(guest:walk 'bridge') return"
  expect.equal(game:can_use "bridge", false)
end)

scenario("standing on a slider's partner locks the slider", "activator", function(game)
  game:walk "slab"
  expect.equal({ game:can_use "lever", game:can_use "bridge" }, { false, true })
  expect.equal(game:prop("lever grip").scale, RETRACTED)
end)

scenario("its own rule must hold as well, and takes the handle out of the hand", "activator", function(game)
  game:grab "bridge"
  game:eval "state.powered = false"
  expect.fails(function() game:release(1) end, "no control is held")
  expect.equal({ game:can_use "bridge", game:can_reach "far" }, { false, true })
end)

scenario("nobody steps onto it while it is held", "activator", function(game)
  game:walk("far", NOW)
  game:grab "bridge"
  expect.equal(game:at(), "near")
  game:release(1)
  expect.equal({ game:at(), game:can_use "bridge" }, { "near", true })
end)

scenario("reload keeps the lock, and undo lifts it", "activator", function(game)
  game:walk "bridge"
  game:reload(NOW)
  expect.equal({ game:can_use "bridge", game:prop("bridge crank").scale }, { false, RETRACTED })
  game:undo(NOW)
  expect.equal({ game:can_use "bridge", game:prop("bridge crank").scale }, { true, { 1, 1, 1 } })
end)
