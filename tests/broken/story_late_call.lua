level.control { name = "go" }:on("use", function()
  action.run(action.call(function() end)) --> action.call
end)
