local NOW = { wait = false }
local UP, DOWN = { 1, 1, 1 }, { 1, 0.25, 1 }

for mode, case in ipairs { { "once", DOWN, DOWN }, { "toggle", DOWN, UP }, { "hold", UP, UP } } do
  scenario(case[1] .. ": it shows what one visit and then another have done", "switches", function(game)
    game:tweak("plate", true)
    game:tweak("mode", mode)
    game:walk "switch"
    expect.equal({ game:prop("switch").scale, game:output() }, { DOWN, { "sound:plate", "on by player" } })
    game:walk "after"
    expect.equal(game:prop("switch").scale, case[2])
    game:walk "start"
    expect.equal(game:prop("switch").scale, case[3])
  end)

  scenario(case[1] .. ": another actor presses it, reload keeps that, and undo lifts it", "switches", function(game)
    game:tweak("plate", true)
    game:tweak("mode", mode)
    game:eval "assert(guest:walk 'switch') return"
    game:reload(NOW)
    expect.equal({ game:labels(), game:prop("switch").scale }, { { "on" }, DOWN })
    game:undo(NOW)
    expect.equal({ game:labels(), game:prop("switch").scale }, { { "off" }, UP })
  end)
end

scenario("it sinks and lights up over a quarter of a second", "switches", function(game)
  game:tweak("plate", true)
  game:walk("switch", NOW)
  game:wait(0.5)
  expect.equal({ game:prop("switch").scale, game:prop("switch").color }, { UP, "#6fd0c0" })
  game:wait(0.25)
  expect.equal({ game:prop("switch").scale, game:prop("switch").color }, { DOWN, "#ffd987" })
end)

scenario("it can heed one actor alone", "switches", function(game)
  game:tweak("plate", true)
  game:tweak("player only", true)
  game:eval "assert(guest:walk 'switch') return"
  expect.equal(game:prop("switch").scale, UP)
end)
