-- Sokoban on rows of the usual signs. Either each step is a use, or walking is free and each push is one.
local warehouse = {}

local WIDTH = 32
local STEPS = { north = -WIDTH, south = WIDTH, west = -1, east = 1 }
local WAYS = { "north", "south", "west", "east" }

local function read(rows)
  local floor, targets, crates, keeper = {}, {}, {}, nil
  for z, row in ipairs(rows) do
    for x, sign in row:gmatch "()([^#])" do
      local cell = z * WIDTH + x
      floor[cell], targets[cell] = true, sign:find "[.*+]" ~= nil
      if sign:find "[$*]" then crates[#crates + 1] = cell end
      if sign:find "[@+]" then keeper = cell end
    end
  end
  local function is_won(list)
    for index = 1, #crates do
      if not targets[list[index]] then return false end
    end
    return true
  end
  return floor, crates, keeper, is_won
end

local function place(cell) return { cell % WIDTH, 0, cell // WIDTH } end

function warehouse.level(rows, walking_is_free)
  local floor, crates, keeper, is_won = read(rows)
  local state, blocks = level.state { crates = crates, keeper = keeper }, {}
  for cell in pairs(floor) do blocks[#blocks + 1] = { at = place(cell) } end
  scene.add { blocks = blocks }
  local function crate_on(cell)
    for index, crate in ipairs(state.crates) do
      if crate == cell then return index end
    end
  end
  local function push(from, step)
    local crate = crate_on(from + step)
    if not crate or not floor[from + 2 * step] or crate_on(from + 2 * step) then return false end
    state.crates[crate] = from + 2 * step
    table.sort(state.crates)
    return true
  end
  level.win_when(function() return is_won(state.crates) end)
  local control = level.control { name = "go", values = WAYS }
  if not walking_is_free then
    return control:on("use", function(way)
      local to = state.keeper + STEPS[way]
      if push(state.keeper, STEPS[way]) or floor[to] and not crate_on(to) then state.keeper = to end
    end)
  end
  local player = level.player { at = place(keeper) }
  for cell in pairs(floor) do
    for _, beside in ipairs { cell + 1, cell + WIDTH } do
      local function is_barred() return crate_on(cell) ~= nil or crate_on(beside) ~= nil end
      if floor[beside] then graph.cut(place(cell), place(beside), { when = is_barred }) end
    end
  end
  control:allow(function() return not player:walking() end)
  control:on("use", function(way)
    local x, _, z = table.unpack(player:node():cell())
    if push(z * WIDTH + x, STEPS[way]) then player:place(place(z * WIDTH + x + STEPS[way])) end
  end)
end

-- The start, the successors of a state, and whether one is won, for a plain search. The keeper comes last.
function warehouse.rules(rows, walking_is_free)
  local floor, start, keeper, is_won = read(rows)
  local count = #start
  local function successors(state)
    local found, crates, open, seen = {}, {}, { state[count + 1] }, { [state[count + 1]] = true }
    for index = 1, count do crates[state[index]] = index end
    for _, from in ipairs(open) do
      for _, way in ipairs(WAYS) do
        local to, beyond = from + STEPS[way], from + 2 * STEPS[way]
        local is_free, can_push = floor[to] and not crates[to], crates[to] and floor[beyond] and not crates[beyond]
        if is_free and walking_is_free then
          if not seen[to] then open[#open + 1], seen[to] = to, true end
        elseif is_free or can_push then
          local after = table.move(state, 1, count, 1, {})
          if can_push then
            after[crates[to]] = beyond
            table.sort(after)
          end
          after[count + 1], found[#found + 1] = to, after
        end
      end
    end
    return found
  end
  return table.move({ keeper }, 1, 1, count + 1, table.move(start, 1, count, 1, {})), successors, is_won
end

return warehouse
