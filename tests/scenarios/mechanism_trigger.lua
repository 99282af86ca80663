local NOW = { wait = false }
local TOGGLE, HOLD = 2, 3

scenario("once: it comes on in passing, and stays on", "switches", function(game)
  expect.equal(game:labels(), { "off" })
  game:walk "after"
  game:walk "start"
  expect.equal({ game:labels(), game:output() }, { { "on" }, { "on by player" } })
end)

scenario("toggle: it changes at each visit, by anyone", "switches", function(game)
  game:tweak("mode", TOGGLE)
  game:walk "after"
  expect.equal(game:labels(), { "on" })
  game:eval "assert(guest:walk 'start') return"
  expect.equal({ game:labels(), game:output() }, { { "off" }, { "on by player", "off by guest" } })
end)

scenario("hold: it is on from arriving there to arriving on the next node", "switches", function(game)
  game:tweak("mode", HOLD)
  game:walk("after", NOW)
  game:wait(0.4)
  expect.equal(game:labels(), { "off" })
  game:wait(0.3)
  expect.equal(game:labels(), { "on" })
  game:wait()
  expect.equal({ game:labels(), game:output() }, { { "off" }, { "on by player", "off by player" } })
end)

scenario("hold: it stays on until the last one leaves", "switches", function(game)
  game:tweak("mode", HOLD)
  game:walk "switch"
  game:eval "assert(guest:walk 'switch') return"
  game:walk "after"
  expect.equal(game:labels(), { "on" })
  game:eval "assert(guest:walk 'nook') return"
  expect.equal(game:output(), { "on by player", "off by guest" })
end)

scenario("hold: two who come and go in the same tick make one change each way", "switches", function(game)
  game:tweak("mode", HOLD)
  game:walk "before"
  game:eval "player:walk 'switch' guest:walk 'switch'"
  expect.equal(game:output(), { "on by player" })
  game:eval "player:walk 'after' guest:walk 'nook'"
  expect.equal(game:output(), { "off by player" })
end)

scenario("hold: one who takes another's place makes no change", "switches", function(game)
  game:tweak("mode", HOLD)
  game:walk "switch"
  game:eval "player:walk 'after' guest:walk 'switch'"
  expect.equal({ game:labels(), game:output() }, { { "on" }, { "on by player" } })
end)

scenario("hold: it is on under one who starts there", "switches", function(game)
  game:tweak("mode", HOLD)
  game:tweak("guest starts on it", true)
  game:restart()
  expect.equal(game:labels(), { "on" })
  game:walk "after"
  game:eval "assert(guest:walk 'nook') return"
  expect.equal(game:output(), { "off by guest" })
end)

for mode, name in ipairs { "once", "toggle", "hold" } do
  scenario(name .. ": it can heed one actor alone", "switches", function(game)
    game:tweak("mode", mode)
    game:tweak("player only", true)
    game:eval "assert(guest:place 'switch') return"
    expect.equal(game:labels(), { "off" })
    game:walk "switch"
    expect.equal({ game:labels(), game:output() }, { { "on" }, { "on by player" } })
  end)

  scenario(name .. ": reload and undo do not set it off", "switches", function(game)
    game:tweak("mode", mode)
    game:walk "switch"
    game:reload()
    expect.equal(game:labels(), { "on" })
    game:undo()
    expect.equal({ game:labels(), game:output() }, { { "off" }, { "on by player" } })
    game:walk "switch"
    expect.equal(game:output(), { "on by player" })
  end)
end

scenario("a walker who turns back short of it leaves it off", "switches", function(game)
  game:walk("after", NOW)
  game:wait(0.2)
  game:walk "start"
  expect.equal(game:labels(), { "off" })
end)
