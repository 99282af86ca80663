-- One short path for each shape, far enough apart not to line up.
local rotator = require "mechanisms.rotator"

scene.add {
  blocks = {
    -- Stairs and an arch.
    { at = { 0, 0, 0 } }, { at = { 1, 1, 0 }, shape = "stairs", facing = "+x" }, { at = { 1, 0, 1 } },
    { at = { 2, 1, 0 }, shape = "arch", facing = "+z" }, { at = { 3, 1, 0 } },
    -- A wall, a railing, a tree, a block not to walk on, and a covered one.
    { from = { 0, 0, 10 }, to = { 9, 0, 10 } },
    { at = { 0, 1, 10 }, shape = "wall", facing = "+x" }, { at = { 3, 1, 10 }, shape = "railing", facing = "-x" },
    { at = { 4, 1, 10 }, shape = "tree" }, { at = { 6, 0, 10 }, walk = false }, { at = { 9, 1, 10 } },
    -- A ladder.
    { at = { 1, 0, 20 } }, { from = { 0, 0, 20 }, to = { 0, 3, 20 } },
    { from = { 1, 1, 20 }, to = { 1, 3, 20 }, shape = "ladder", facing = "-x" },
    -- Ramps from a floor up a wall and onto a ceiling.
    { at = { 2, 0, 30 } }, { at = { 1, 1, 30 }, shape = "ramp", facing = "-x" }, { at = { 0, 2, 30 } },
    { at = { 1, 3, 30 }, shape = "ramp", up = "+x", facing = "+y" }, { at = { 2, 4, 30 } },
    -- Bends from a floor down a wall and onto the underside.
    { at = { 0, 0, 40 } }, { at = { 1, 0, 40 }, shape = "bend", facing = "+x" }, { at = { 1, -1, 40 } },
    { at = { 1, -2, 40 }, shape = "bend", up = "+x", facing = "-y" }, { at = { 0, -2, 40 } },
    -- Floors below and above two flights that turn.
    { at = { -1, 0, 50 } }, { at = { 1, 1, 50 } },
    { at = { 1, 0, 60 } }, { at = { -1, 1, 60 } },
  },
  parts = {
    flight = { blocks = { { at = { 0, 1, 50 }, shape = "stairs", facing = "+x" } } },
    tumbler = { blocks = { { at = { 0, 1, 60 }, shape = "stairs", facing = "+x" } } },
  },
  marks = { start = { 0, 0, 0 } },
}
level.player { at = "start" }
rotator { part = "flight", axis = "+y", crank = false }
rotator { part = "tumbler", axis = "+z", crank = false }
