scene.add { blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } }, marks = { start = { 0, 0, 0 }, next = { 1, 0, 0 } } }
level.player { at = "start" }
scene.node("next"):on("enter", function()
  local missing
  return missing.field --> attempt to index a nil value
end)
