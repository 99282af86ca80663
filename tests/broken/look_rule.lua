local state = level.state { lit = false }
level.control { name = "go" }:on("use", function() state.lit = true end)
scene.prop { name = "lamp" }:follow("color", function() return state.lit and "ligth" or "dark" end) --> did you mean `light`?
