scenario("it is picked up, and carried into another room", "item", function(game)
  expect.equal(game:parent "key", "shed/hook")
  game:walk "shed/hook"
  game:walk "yard/door"
  game:reload()
  expect.equal({ game:room(), game:parent "key", game:labels() }, { "yard", "player", { "carried" } })
end)

scenario("one visit to a stand sets it down, and the next takes it up", "item", function(game)
  game:walk "shed/hook"
  game:walk "yard/stand"
  game:walk "shed/start"
  expect.equal({ game:parent "key", game:labels() }, { "yard/stand", { "set down" } })
  game:walk "yard/stand"
  expect.equal(game:labels(), { "carried" })
end)

scenario("a stand does nothing for an empty hand", "item", function(game)
  game:walk "yard/stand"
  expect.equal({ game:parent "key", game:labels() }, { "shed/hook", {} })
end)

scenario("it is given away, and undo takes it back", "item", function(game)
  game:walk "shed/hook"
  game:walk "yard/gate"
  expect.equal({ game:parent "key", game:labels() }, { "porter", {} })
  game:undo()
  expect.equal({ game:room(), game:parent "key" }, { "shed", "player" })
end)

scenario("it cannot be laid just anywhere", "item", function(game)
  expect.fails(function() game:eval "key.give(scene.node 'shed/start')" end, "or on a stand")
end)
