level.room("hall", function()
  scene.add { blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } }, marks = { start = { 0, 0, 0 } } }
end)
level.player { at = "start" } --> from here it is `hall/start`
