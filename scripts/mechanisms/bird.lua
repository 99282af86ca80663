-- A bird that paces the paths. It goes straight on where it can, follows corners, and turns back
-- at ends, so moving a part reroutes it. Nobody gets past it, and it presses plates.
local directions = require "mechanisms.directions"

---@class BirdOptions
---@field at NodeName
---@field name? string The default is "bird".
---@field facing? Direction The way in which it sets off.
---@field turn_at? NodeName[] Nodes at which it turns back, as it does at an end.
---@field speed? number Steps in a second. The default is 2.
---@field color? Color

---@param options BirdOptions
---@return Actor
return function(options)
  level.options("bird", options, {
    at = "node", name = "string?", facing = "direction?", turn_at = "list?", speed = "number?", color = "color?",
  })
  local name, speed = options.name or "bird", options.speed or 2
  local bird = level.actor {
    name = name, at = options.at, facing = options.facing, model = "bird", color = options.color,
    speed = speed, roams = true,
  }
  local turns_back = {}
  for _, node in ipairs(options.turn_at or {}) do turns_back[scene.node(node)] = true end
  local pause = level.timer(name .. " pause")

  ---@param came boolean Whether it has just stepped here.
  ---@return Direction?
  local function choose(came)
    local here, ahead = bird:node(), bird:facing()
    local back = directions.OPPOSITE[ahead]
    if came and turns_back[here] then return back end
    if here:neighbor(ahead) then return ahead end
    for _, side in ipairs(directions.ALL) do
      if side ~= back and here:neighbor(side) then return side end
    end
    return here:neighbor(back) and back or nil
  end

  local function go(came)
    local direction = choose(came)
    local next_node = direction and bird:node():neighbor(direction)
    if direction then bird:face(direction) end
    if next_node and #next_node:actors() == 0 and bird:walk(next_node) then return end
    if came and next_node then sound.play "bird" end
    pause:start(1 / speed)
  end

  bird:on("arrive", function() go(true) end)
  bird:on("stop", function() pause:start(1 / speed) end)
  bird:on("fall", function() pause:start(1 / speed) end)
  pause:on("done", function() go(false) end)
  pause:start(1 / speed)
  return bird
end
