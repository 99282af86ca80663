local NOW = { wait = false }

---Runs an action, and returns at once.
---@param game Game
---@param code string
local function run(game, code) game:eval("action.run(" .. code .. ")", NOW) end

---@param game Game
---@return number
local function box_x(game) return game:prop("box").position[1] end

local STEP = "action.tween(box, { position = { 1, 0, 0 } }, { time = 1, ease = 'linear', by = true })"

for _, case in ipairs {
  { "position", "{ 2, 4, -6 }", { 1, 2, -3 }, { 2, 4, -6 } },
  { "rotation", "{ 0, 720, 90 }", { 0, 360, 45 }, { 0, 720, 90 } },
  { "scale", "3", { 2, 2, 2 }, { 3, 3, 3 } },
  { "color", "'#204080'", "#102040", "#204080" },
  { "opacity", "0", 0.5, 0 },
} do
  scenario("a tween changes " .. case[1] .. " in half a second", "props", function(game)
    run(game, ("action.tween(box, { %s = %s })"):format(case[1], case[2]))
    game:wait(0.25)
    expect.near(game:prop("box")[case[1]], case[3])
    game:wait()
    expect.equal({ game:prop("box")[case[1]], game:time() }, { case[4], 0.5 })
  end)
end

scenario("a speed takes as long as the distance needs, and no time takes none", "props", function(game)
  game:eval "action.run(action.tween(box, { position = { 3, 4, 0 } }, { speed = 2 }))"
  expect.equal(game:time(), 2.5)
  run(game, "action.tween(box, { position = { 7, 0, 0 }, scale = { 1, 2, 3 } }, { time = 0 })")
  expect.equal({ box_x(game), game:prop("box").scale }, { 7, { 1, 2, 3 } })
end)

scenario("easings have their curves", "props", function(game)
  local quarter = { linear = 0.25, quad_in = 0.0625, quad_out = 0.4375, cubic_in_out = 0.0625, sine_out = 0.382683 }
  for ease, share in pairs(quarter) do
    game:restart()
    run(game, ("action.tween(box, { position = { 1, 0, 0 } }, { time = 1, ease = %q })"):format(ease))
    game:wait(0.25)
    expect.near(box_x(game), share, 1e-5)
  end
end)

scenario("every easing ends exactly on its target", "props", function(game)
  for family in ("sine quad cubic quart quint expo circ back bounce elastic"):gmatch "%a+" do
    for _, way in ipairs { "_in", "_out", "_in_out" } do
      game:restart()
      run(game, ("action.tween(box, { position = { 0.1, 0.7, 1 / 3 } }, { ease = %q })"):format(family .. way))
      game:wait()
      expect.equal(game:prop("box").position, { 0.1, 0.7, 1 / 3 }, family .. way)
    end
  end
end)

scenario("a move keeps its speed round a corner", "props", function(game)
  run(game, "action.move(box, { { 3, 0, 0 }, { 3, 0, 1 } }, { speed = 1, ease = 'linear' })")
  game:wait(2)
  expect.near(game:prop("box").position, { 2, 0, 0 })
  game:wait(1.5)
  expect.near(game:prop("box").position, { 3, 0, 0.5 })
end)

scenario("sequences and parallels nest", "props", function(game)
  run(game, [[action.sequence {
    action.parallel {
      action.sequence { action.delay(2), action.emit("note", "slow") },
      action.sequence { action.delay(1), action.emit("note", "quick", 1) },
    },
    action.emit("note", "both"), action.sequence {}, action.parallel {}, ]] .. STEP .. "}")
  game:wait(1)
  expect.equal({ game:state().log, box_x(game) }, { { "quick 1" }, 0 })
  game:wait()
  expect.equal({ game:state().log, box_x(game), game:time() }, { { "quick 1", "slow", "both" }, 1, 3 })
end)

scenario("loops count their rounds, also within loops", "props", function(game)
  run(game, "action.loop(action.loop(" .. STEP .. ", 3), 2)")
  game:wait()
  expect.equal({ box_x(game), game:time() }, { 6, 6 })
  run(game, "action.loop(" .. STEP .. ", 0)")
  game:wait()
  expect.equal(box_x(game), 6)
end)

scenario("nothing waits for an endless loop", "props", function(game)
  run(game, "action.loop(" .. STEP .. ")")
  game:wait()
  expect.equal(game:time(), 0)
  game:wait(100.5)
  expect.near(box_x(game), 100.5)
end)

scenario("an action can be kept, and run again", "props", function(game)
  game:eval("state.step = " .. STEP)
  game:eval "action.run(state.step)"
  game:reload()
  game:eval "action.run(state.step)"
  expect.equal(box_x(game), 2)
end)

scenario("a named action is paused, resumed and cancelled", "props", function(game)
  run(game, "action.sequence { " .. STEP .. ", action.emit('note', 'end') }, { name = 'step' }")
  game:wait(0.25)
  game:eval "action.pause 'step'"
  game:wait(5)
  expect.equal(box_x(game), 0.25)
  game:eval("action.resume 'step'", NOW)
  game:wait(0.25)
  game:eval "action.cancel 'step'"
  game:wait(5)
  expect.equal({ box_x(game), game:state().log }, { 0.5, {} })
end)

scenario("an action replaces one of its name", "props", function(game)
  run(game, STEP .. ", { name = 'step' }")
  game:wait(0.5)
  run(game, STEP .. ", { name = 'step' }")
  game:wait()
  expect.equal(box_x(game), 1.5)
end)

scenario("a blocking action stops the walker and holds the input", "props", function(game)
  game:walk("edge", NOW)
  run(game, "action.delay(2), { block = true }")
  expect.fails(function() game:walk "start" end, "a cutscene holds the input")
  game:wait()
  expect.equal(game:where(), "[1, 0, 0]")
  game:walk "edge"
end)

scenario("a joint's tween breaks its links, and a cancelled one settles on the nearer stop", "props", function(game)
  run(game, "action.move(rail, { 4, 0 }, { time = 8, ease = 'linear' }), { name = 'lift' }")
  expect.equal(game:link("edge", "slab"), nil)
  game:wait(2.75)
  game:eval "action.cancel 'lift'"
  expect.equal({ game:position "slab", game:state().rested }, { 3, { "slab", 3 } })
  game:eval "action.run(action.tween(rail, { position = -3 }, { by = true }))"
  expect.equal(game:link("edge", "slab"), "flat")
end)

scenario("reload carries an action on, and undo takes it back", "props", function(game)
  run(game, "action.sequence { " .. STEP .. ", action.emit('note', 'end') }")
  game:wait(0.5)
  game:reload()
  expect.equal({ box_x(game), game:time(), game:state().log }, { 1, 1, { "end" } })
  game:undo()
  expect.equal({ box_x(game), game:state().log }, { 0, {} })
end)

scenario("a prop, an actor and the camera follow rules, and turn round halfway", "props", function(game)
  game:eval("state.height = 4", NOW)
  game:wait(1)
  expect.near(game:prop("float").position, { 0, 2, 0 })
  expect.equal({ game:prop("player").opacity, game:prop("camera").color }, { 0.5, "#808080" })
  game:eval "state.height = 0"
  expect.equal({ game:prop("float").position, game:time() }, { { 0, 0, 0 }, 2 })
end)

scenario("an actor and the camera can be tweened", "props", function(game)
  run(game, "action.tween(player, { position = { 0, 1, 0 } })")
  run(game, "action.tween(camera, { scale = 2, rotation = { 0, 90, 0 } })")
  game:wait()
  expect.equal({ game:prop("player").position, game:at() }, { { 0, 1, 0 }, "start" })
  expect.equal({ game:prop("camera").scale, game:prop("camera").rotation }, { { 2, 2, 2 }, { 0, 90, 0 } })
end)

scenario("wrong actions are refused in words", "props", function(game)
  for code, words in pairs {
    ["action.tween(float, { position = { 0, 0, 0 } })"] = "follows a rule",
    ["action.tween(box, { scale = 2 }, { time = 1, speed = 1 })"] = "not both",
    ["action.tween(box, { scale = 2 }, { ease = 'quad_inn' })"] = "quad_in",
    ["action.tween(box, { colour = 'trim' })"] = "color",
    ["action.tween(rail, { position = 0.5 })"] = "whole",
    ["action.move(box, {})"] = "empty",
  } do
    expect.fails(function() run(game, code) end, words)
  end
end)
