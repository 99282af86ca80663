local function is_wet(game, mark) return game:prop("water at " .. mark).opacity > 0 end

scenario("it keeps to its channels, and stops where they do", "water", function(game)
  game:wait(1)
  expect.equal({ game:labels(), is_wet(game, "spring"), is_wet(game, "near") }, { { "still" }, true, false })
end)

scenario("it crosses a seam, and is seen to run downstream", "water", function(game)
  game:use("sluice", 1, { wait = false })
  repeat game:wait(0.05) until is_wet(game, "near")
  expect.equal({ game:link({ 3, 0, 1 }, "near"), is_wet(game, "far") }, { "illusion", false })
  game:wait(1)
  expect.equal({ game:labels(), is_wet(game, "far") }, { { "turning" }, true })
end)

scenario("the wheel turns only while it is wet, also after a reload", "water", function(game)
  local function turn_in_a_while()
    local before = game:prop("water wheel at mill").rotation[1]
    game:wait(0.2)
    return before - game:prop("water wheel at mill").rotation[1]
  end
  expect.equal(turn_in_a_while(), 0)
  game:use("sluice", 1)
  game:reload()
  expect.near(turn_in_a_while(), 90 * 0.2 / 0.7, 0.01)
  game:eval "state.flows = false"
  game:wait(1)
  expect.equal({ turn_in_a_while(), is_wet(game, "spring"), game:labels() }, { 0, false, { "still" } })
end)

scenario("undo drains it", "water", function(game)
  game:use("sluice", 1)
  game:wait(2)
  game:undo()
  expect.equal({ game:labels(), is_wet(game, "far") }, { { "still" }, false })
end)
