level.control { name = "go" }:allow(function()
  level.win() --> a rule only reads
end)
