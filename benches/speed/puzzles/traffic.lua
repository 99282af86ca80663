-- Rush Hour on a board of 36 letters: A is the car to free, x is a wall and o is empty. A use slides one car.
local traffic = {}

-- Each car has its first cell, its length, the step along it, and the least and most that it can be moved.
local function read(board)
  local cars, by_letter, walls = {}, {}, {}
  for cell = 0, 35 do
    local letter = board:sub(cell + 1, cell + 1)
    local car = by_letter[letter]
    walls[cell] = letter == "x"
    if car then
      car.length, car.step = car.length + 1, (cell - car.first) % 6 == 0 and 6 or 1
    elseif letter:find "%u" then
      by_letter[letter] = { letter = letter, first = cell, length = 1, index = #cars + 1 }
      cars[#cars + 1] = by_letter[letter]
    end
  end
  for _, car in ipairs(cars) do
    car.least = -(car.step == 1 and car.first % 6 or car.first // 6)
    car.most = car.least + 6 - car.length
  end
  return cars, walls, by_letter.A
end

local function taken(cars, offsets)
  local cells = {}
  for index, car in ipairs(cars) do
    for along = offsets[index], offsets[index] + car.length - 1 do cells[car.first + along * car.step] = car end
  end
  return cells
end

function traffic.level(board, seconds)
  local cars, walls, red = read(board)
  local start = {}
  for index in ipairs(cars) do start[index] = 0 end
  local offsets = level.state(start)
  scene.add { blocks = { { from = { 0, 0, 0 }, to = { 5, 0, 5 } } } }
  for index, car in ipairs(cars) do
    local last, values = car.first + (car.length - 1) * car.step, {}
    local block = { from = { car.first % 6, 1, car.first // 6 }, to = { last % 6, 1, last // 6 } }
    scene.add { parts = { [car.letter] = { blocks = { block } } } }
    local rail = scene.part(car.letter):rail(car.step == 1 and "+x" or "+z")
    rail:follow("position", function() return offsets[index] end, { time = seconds })
    for offset = car.least, car.most do values[#values + 1] = offset end
    level.control { name = car.letter, values = values }:on("use", function(to)
      local cells = taken(cars, offsets)
      for along = math.min(to, offsets[index]), math.max(to, offsets[index]) + car.length - 1 do
        local cell = car.first + along * car.step
        if walls[cell] or cells[cell] and cells[cell] ~= car then return end
      end
      offsets[index] = to
    end)
  end
  level.win_when(function() return offsets[red.index] == red.most end)
end

-- The start, the successors of a state, and whether one is won, for a plain search.
function traffic.rules(board)
  local cars, walls, red = read(board)
  local start = {}
  for index in ipairs(cars) do start[index] = 0 end
  local function successors(offsets)
    local cells, found = taken(cars, offsets), {}
    for index, car in ipairs(cars) do
      for way = -1, 1, 2 do
        for to = offsets[index] + way, way < 0 and car.least or car.most, way do
          local cell = car.first + (way < 0 and to or to + car.length - 1) * car.step
          if walls[cell] or cells[cell] then break end
          found[#found + 1] = table.move(offsets, 1, #cars, 1, {})
          found[#found][index] = to
        end
      end
    end
    return found
  end
  return start, successors, function(offsets) return offsets[red.index] == red.most end
end

return traffic
