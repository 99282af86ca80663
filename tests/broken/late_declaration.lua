level.control { name = "go" }:on("use", function()
  level.timer "late" --> belongs at the top level
end)
