-- The eight puzzle, in one of its two hardest positions. The gap is 0.
local board = level.state { 8, 6, 7, 2, 5, 4, 3, 0, 1, gap = 8 }
local STEPS = { left = -1, right = 1, up = -3, down = 3 }

level.control { name = "slide", values = { "left", "right", "up", "down" } }:on("use", function(way)
  local from, to = board.gap, board.gap + STEPS[way]
  if to < 1 or to > 9 or math.abs(to - from) == 1 and (to - 1) // 3 ~= (from - 1) // 3 then return end
  board[from], board[to], board.gap = board[to], 0, to
  for place = 1, 8 do
    if board[place] ~= place then return end
  end
  level.win()
end)
