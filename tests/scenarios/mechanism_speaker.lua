scenario("they stop the walker, turn to her, talk and ask", "speaker", function(game)
  game:walk "brink"
  expect.equal({ game:at(), game:labels() }, { "beside", { "+z" } })
  expect.equal(game:output(), { "Hello.", "sound:chime", "I keep the bridge." })
  expect.fails(function() game:walk "start" end, "keeper")
  game:use("keeper", "Please")
  game:walk "goal"
  expect.equal({ game:output(), game:outcome() }, { { "There." }, "won" })
end)

scenario("an open answer brings the question back, and a settled one does not", "speaker", function(game)
  game:walk "beside"
  game:use("keeper", "Not yet")
  game:walk "start"
  expect.equal(game:can_use "keeper", false)
  game:output()
  game:walk "beside"
  game:use("keeper", "Please")
  game:walk "start"
  game:walk "brink"
  expect.equal({ game:at(), game:output() }, { "brink", { "There." } })
end)

scenario("they have other words for a second meeting", "speaker", function(game)
  game:tweak("chatty", true)
  game:walk "beside"
  game:use("keeper", "Please")
  game:walk "start"
  game:output()
  game:walk "beside"
  expect.equal(game:output(), { "You again." })
end)

scenario("a question lasts through a reload, and its answer is undone", "speaker", function(game)
  game:walk "beside"
  game:reload()
  game:use("keeper", "Please")
  game:undo()
  expect.equal({ game:can_use "keeper", game:state("keeper").answer }, { true, false })
end)
