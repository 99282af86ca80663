local doors = { red = { open = false } }
level.control { name = "go" }:on("use", function()
  doors.red.open = true --> `doors.red.open` was changed during play
end)
