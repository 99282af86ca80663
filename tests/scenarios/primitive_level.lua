---Returns the value of some Lua in the level, with names in place of handles.
---@param game Game
---@param code string
---@return any
local function ask(game, code)
  game:eval("state.answer = " .. code, { wait = false })
  return game:state().answer
end

scenario("a tap control hands its value to its handler", "rules", function(game)
  for _, value in ipairs { "red", 2, false, false } do game:use("dial", value) end
  expect.equal(game:state().log, { "red", 2, false, false })
  expect.fails(function() game:use("dial", "blue") end, "one of")
  expect.fails(function() game:grab "dial" end, "tapped, not dragged")
  expect.fails(function() ask(game, "dial:value()") end, "keeps no value")
end)

scenario("any rule locks a control, but a script can still set it", "rules", function(game)
  game:eval "state.score = 5"
  expect.equal(game:can_use "dial", false)
  game:eval "state.score, purse.coins = 0, 0"
  expect.equal(ask(game, "{ dial:name(), dial:allowed(), dial:set(2) }"), { "dial", false, true })
  expect.equal(game:state().log, { 2 })
end)

scenario("a joint tells where it last stood, and when it rests", "rules", function(game)
  game:use("lever", 3, { wait = false })
  expect.equal(ask(game, "{ rail:name(), lever:value(), rail:position(), rail:moving() }"), { "slab", 3, 1, true })
  game:wait()
  expect.equal(ask(game, "{ rail:position(), rail:moving() }"), { 3, false })
  expect.equal({ game:state().log, game:events() }, { { "slab at 3" }, { "lever:use", "slab:rest" } })
end)

scenario("one hand holds one control", "rules", function(game)
  game:grab "lever"
  expect.fails(function() game:use "die" end, "lever is still held")
end)

scenario("handlers hear an event after its sender, in order, with its arguments", "rules", function(game)
  game:eval "level.emit('scored', 2, 'gift') table.insert(state.log, 'sent')"
  expect.equal({ game:state().log, game:events() }, { { "sent", "gift 2" }, { "scored" } })
end)

scenario("a timer counts down, through a reload, and is heard once", "rules", function(game)
  expect.equal(ask(game, "{ fuse:name(), fuse:running(), fuse:left() }"), { "fuse", false, 0 })
  game:eval "fuse:start(2)"
  game:wait(1.5)
  game:reload()
  expect.equal(game:labels(), { "0", "0.5" })
  game:wait(10)
  expect.equal({ game:labels(), game:state().log }, { { "1" }, { "fuse 1" } })
end)

scenario("a timer can be started again, or stopped unheard", "rules", function(game)
  game:eval "fuse:start(2)"
  game:wait(1.5)
  game:eval "fuse:start(2)"
  game:wait(1.5)
  game:eval "fuse:stop()"
  game:wait(10)
  expect.equal(game:state().log, {})
end)

for name, code in pairs { goal = "player:walk 'goal' return", rule = "state.score = 10", call = "level.win()" } do
  scenario("a " .. name .. " wins, and nothing loses after that", "rules", function(game)
    game:eval(code)
    game:eval "level.lose 'Too late.'"
    expect.equal({ game:outcome(), game:state().log }, { "won", { "won" } })
  end)
end

scenario("a rule or a call loses, with its reason", "rules", function(game)
  game:eval "state.score = -1"
  expect.equal({ game:reason(), game:state().log }, { "In debt.", { "lost" } })
  game:restart()
  game:eval "level.lose 'Enough.'"
  expect.equal(game:reason(), "Enough.")
end)

scenario("undo and restart rewind math.random, and reload does not", "rules", function(game)
  game:use "die"
  game:use "die"
  local rolls = game:state().rolls
  expect.equal(rolls[1] ~= rolls[2], true)
  game:undo()
  game:use "die"
  expect.equal(game:state().rolls, rolls)
  game:restart()
  game:use "die"
  game:reload()
  game:use "die"
  expect.equal(game:state().rolls, rolls)
end)

scenario("a tweak changes its default, and play keeps the rest", "rules", function(game)
  game:eval "state.score = 2"
  game:tweak("coins", 7)
  expect.equal({ game:state("purse").coins, game:state().score }, { 7, 2 })
  expect.fails(function() game:tweak("coins", 10) end, "from 0 to 9")
end)

scenario("a restart can be undone, and a new move leaves nothing to redo", "rules", function(game)
  game:use("dial", 2)
  game:restart()
  game:undo()
  game:use("dial", "red")
  game:redo()
  expect.equal(game:state().log, { 2, "red" })
end)

scenario("a handler that fails changes nothing", "rules", function(game)
  expect.fails(function() game:eval "state.score = 3 fuse:start(1) error 'no luck'" end, "no luck")
  expect.equal(game:labels(), { "0" })
end)

scenario("nothing can be declared during play", "rules", function(game)
  for _, code in ipairs { "level.timer 'late'", "level.title 'Late'", "scene.load 'first_steps'", "ui.label(print)" } do
    expect.fails(function() game:eval(code) end, "top level")
  end
end)

scenario("a mechanism's options are checked by name and type", "rules", function(game)
  local check = "level.options('lamp', %s, { at = 'node', watts = 'number|boolean?' }) return"
  game:eval(check:format "{ at = 'start', watts = false }")
  expect.fails(function() game:eval(check:format "{}") end, "lamp: the option `at` is missing")
  expect.fails(function() game:eval(check:format "{ at = 'start', wats = 1 }") end, "watts")
  expect.fails(function() game:eval(check:format "{ at = 3 }") end, "`at` must be of type node")
end)
