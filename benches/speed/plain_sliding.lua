-- The rules of tests/levels/sliding.lua in a plain search: a table and a string key for each move that
-- is legal. Returns the number of states.
local STEPS = { -1, 1, -3, 3 }

local function is_solved(board)
  for place = 1, 8 do
    if board[place] ~= place then return false end
  end
  return true
end

local queue = { { 6, 8, 7, 2, 5, 4, 3, 0, 1, gap = 8 } }
local seen = { [table.concat(queue[1], ",")] = true }
for _, board in ipairs(queue) do
  for _, step in ipairs(STEPS) do
    local from, to = board.gap, board.gap + step
    if not (to < 1 or to > 9 or math.abs(to - from) == 1 and (to - 1) // 3 ~= (from - 1) // 3) then
      local moved = { gap = to, table.unpack(board) }
      moved[from], moved[to] = moved[to], 0
      if is_solved(moved) then return #queue end
      local key = table.concat(moved, ",")
      if not seen[key] then seen[key], queue[#queue + 1] = true, moved end
    end
  end
end
return #queue
