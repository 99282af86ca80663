-- Seams of each kind, far enough apart not to line up with one another.
scene.add {
  blocks = {
    -- Two floors, whose seam the screen can hide.
    { at = { 0, 0, 0 }, layer = 1 }, { at = { 4, 3, 3 }, layer = 1 },
    -- Stairs whose top and foot both only seem to meet a floor.
    { at = { 0, 1, 20 }, shape = "stairs", facing = "-x" }, { at = { -4, -2, 17 } }, { at = { 4, 3, 23 } },
    -- Two walls.
    { at = { 0, 0, 40 } }, { at = { 3, 4, 43 } },
    -- A seam three cells wide.
    { from = { 0, 0, 60 }, to = { 0, 0, 62 } }, { from = { 4, 3, 63 }, to = { 4, 3, 65 } },
    -- A floor that really goes on, and one that only seems to.
    { from = { 0, 0, 80 }, to = { 1, 0, 80 } }, { at = { 4, 3, 83 } },
    -- A railing at a seam.
    { at = { 0, 0, 100 } }, { at = { 4, 3, 103 } }, { at = { 0, 1, 100 }, shape = "railing", facing = "+x" },
  },
  parts = { screen = { blocks = { { at = { 6, 6, 6 } } } } },
  marks = { start = { 0, 0, 0 }, beyond = { 4, 3, 3 } },
}
level.player { at = "start" }
local state = level.state { screen = false, layer = 1 }
scene.part("screen"):when(function() return state.screen end)
scene.part("screen"):follow("layer", function() return state.layer end)
