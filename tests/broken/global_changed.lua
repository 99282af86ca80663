level.control { name = "go" }:on("use", function()
  score = 1 --> `score` was changed during play
end)
