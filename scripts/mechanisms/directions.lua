-- Arithmetic on directions and cells, which several mechanisms share.
local directions = {}

---@type Direction[]
directions.ALL = { "+x", "+z", "-x", "-z", "+y", "-y" }

---@type table<Direction, Direction>
directions.OPPOSITE = { ["+x"] = "-x", ["-x"] = "+x", ["+y"] = "-y", ["-y"] = "+y", ["+z"] = "-z", ["-z"] = "+z" }

local VECTORS = {
  ["+x"] = { 1, 0, 0 }, ["-x"] = { -1, 0, 0 }, ["+y"] = { 0, 1, 0 }, ["-y"] = { 0, -1, 0 },
  ["+z"] = { 0, 0, 1 }, ["-z"] = { 0, 0, -1 },
}
local PITCH_AND_YAW = {
  ["+x"] = { 0, 90 }, ["-x"] = { 0, 270 }, ["+y"] = { -90, 0 }, ["-y"] = { 90, 0 },
  ["+z"] = { 0, 0 }, ["-z"] = { 0, 180 },
}

---Reads a direction as people type it: "+x", "X" or "-z".
---@param word string
---@return Direction
function directions.read(word)
  local direction = tostring(word):lower():gsub("^%a$", "+%0")
  if not VECTORS[direction] then
    error("unknown direction `" .. direction .. "`; choose from +x, -x, +y, -y, +z, -z", 3)
  end
  return direction
end

---The cell so many steps from another.
---@param cell Triple
---@param direction Direction
---@param steps number
---@return Triple
function directions.step(cell, direction, steps)
  local way = VECTORS[direction]
  return { cell[1] + way[1] * steps, cell[2] + way[2] * steps, cell[3] + way[3] * steps }
end

---The direction from one cell to another, and how many steps that is, if they are in line.
---@param from Triple
---@param to Triple
---@return Direction?, integer
function directions.between(from, to)
  local steps = math.abs(to[1] - from[1]) + math.abs(to[2] - from[2]) + math.abs(to[3] - from[3])
  for _, direction in ipairs(steps > 0 and directions.ALL or {}) do
    local cell = directions.step(from, direction, steps)
    if cell[1] == to[1] and cell[2] == to[2] and cell[3] == to[3] then return direction, steps end
  end
  return nil, 0
end

---Where a right-handed quarter turn about an axis takes a direction that is square to it.
---@param axis Direction
---@param direction Direction
---@return Direction?
function directions.turned(axis, direction)
  local a, b = VECTORS[axis], VECTORS[direction]
  local cross = { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
  return (directions.between({ 0, 0, 0 }, cross))
end

---The rotation that makes a model look along a direction, rolled about that by some degrees.
---@param direction Direction
---@param roll? number
---@return Triple
function directions.facing(direction, roll)
  return { PITCH_AND_YAW[direction][1], PITCH_AND_YAW[direction][2], roll or 0 }
end

---Where a cell is on screen: across, and up. Cells that look the same have the same two numbers.
---@param cell Triple
---@return number, number
function directions.on_screen(cell)
  return cell[1] - cell[3], cell[2] - cell[3]
end

return directions
