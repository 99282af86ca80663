scenario("a prop starts as its options say", "props", function(game)
  expect.equal(game:prop "lid", {
    position = { 0, 1, 0 }, rotation = { 0, 45, 0 }, scale = { 1, 1, 1 }, color = "#102030", opacity = 0.5,
  })
  game:eval "assert(box:name() == 'box') return"
end)

scenario("a level's own model gives its colour to whoever has none", "props", function(game)
  expect.equal({ game:prop("player").color, game:prop("player").scale }, { "#102030", { 2, 2, 2 } })
  expect.equal(game:prop("box").color, "#000000")
end)

scenario("a prop's position is measured from its parent", "props", function(game)
  game:eval "action.run(action.move(box, { { 5, 0, 0 } }))"
  expect.equal(game:prop("lid").position, { 0, 1, 0 })
end)

-- A scenario cannot see the focus, but a change to it is a step of undo.
for _, target in ipairs { "'edge'", "player", "box", "scene.part 'slab'" } do
  scenario("the camera's focus on " .. target .. " is kept state", "props", function(game)
    game:walk "edge"
    game:eval("camera.focus(" .. target .. ")")
    game:eval("camera.focus(" .. target .. ")")
    game:eval "camera.focus()"
    game:undo()
    game:undo()
    expect.equal(game:at(), "edge")
    game:undo()
    expect.equal(game:at(), "start")
  end)
end

scenario("the opening caption is said once, and others as they come", "rules", function(game)
  expect.equal(game:output(), { "Welcome." })
  game:reload()
  game:eval "ui.say('Look up.', 2) sound.play('chime', { pitch = 7, volume = 0.5 })"
  expect.equal(game:output(), { "Look up.", "sound:chime" })
end)

scenario("unknown sounds and pitches out of range are refused", "rules", function(game)
  expect.fails(function() game:eval "sound.play 'chimes'" end, "chime")
  expect.fails(function() game:eval "sound.play('chime', { pitch = 40 })" end, "36")
end)

scenario("labels follow the state, and hide on false", "rules", function(game)
  expect.equal(game:labels(), { "0" })
  game:eval "state.score = 4 fuse:start(3)"
  expect.equal(game:labels(), { "4", "3.0" })
  game:undo()
  expect.equal(game:labels(), { "0" })
end)
