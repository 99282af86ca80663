local state = level.state { asked = 0 }
level.control { name = "go" }:allow(function()
  state.asked = 1 --> a rule changed `level.state`
end)
