level.room("hall", function()
  scene.add { blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } }, marks = { start = { 0, 0, 0 } } }
  level.goal "strat" --> did you mean `start`?
end)
