scene.add { blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } }, marks = { start = { 0, 0, 0 }, next = { 1, 0, 0 } } }
scene.add { blocks = { { at = { 0, 1, 0 } } } }
level.player { at = "start" } --> cannot start on start
