local state = level.state {}
level.control { name = "go" }:on("use", function()
  state.later = print --> `state.later` holds a function
end)
