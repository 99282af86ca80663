-- Its save holds a table that was made while loading, and was written after the opening had ended.
local GEARS = { slow = { speed = 1 }, fast = { speed = 2 } }
local state = level.state { gifts = 0 }
local lamp = scene.prop { name = "lamp", model = "lantern" }

level.on("gift", function() state.gifts = state.gifts + 1 end)
action.run(action.sequence { action.tween(lamp, { color = "accent" }), action.emit "gift" })
level.control { name = "fast" }:on("use", function() state.gear = GEARS.fast end)
