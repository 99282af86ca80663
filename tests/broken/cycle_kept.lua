local state = level.state { list = {} }
level.control { name = "go" }:on("use", function()
  state.list.me = state.list --> `state.list.me` is a table that holds itself
end)
