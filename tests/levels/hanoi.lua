-- Towers of Hanoi, with no scene at all. Each disc's peg is kept, from the smallest disc on.
local DISCS = 8
local pegs = level.state {}
for disc = 1, DISCS do pegs[disc] = 1 end

local function top_of(peg)
  for disc = 1, DISCS do
    if pegs[disc] == peg then return disc end
  end
  return math.huge
end

level.control { name = "move", values = { 12, 13, 21, 23, 31, 32 } }:on("use", function(move)
  local disc, to = top_of(move // 10), move % 10
  if disc >= top_of(to) then return end
  pegs[disc] = to
  if top_of(1) == math.huge and top_of(2) == math.huge then level.win() end
end)
