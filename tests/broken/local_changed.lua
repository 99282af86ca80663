local presses = 0
level.control { name = "go" }:on("use", function()
  presses = presses + 1 --> `presses` was changed during play
end)
