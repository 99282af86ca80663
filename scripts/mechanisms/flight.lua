-- A fall onto whatever looks to lie below, which the hole and the pad share.
local directions = require "mechanisms.directions"

local SAMPLES = 12

---Throws an actor from its node so many cells ahead and up, from where it falls down the screen.
---@param actor Actor
---@param distance integer
---@param height integer
return function(actor, distance, height)
  local from = actor:node()
  local offset = directions.step({ 0, height, 0 }, actor:facing(), distance)
  local landing = from:below(offset)
  local top = directions.step(directions.step(from:cell(), "+y", height), actor:facing(), distance)
  local drop = landing and select(2, directions.on_screen(top)) - select(2, directions.on_screen(landing:cell())) or 14
  if landing and not actor:place(landing) then return end

  -- The actor has landed already. Its figure catches up, from a point that looks like the one that it left.
  local ahead, up = landing and -distance or 0, landing and drop - height or 0
  local function point(forward, rise) return { 0, up + rise, ahead + forward } end
  local arc = {}
  for sample = 1, SAMPLES do
    arc[sample] = point(distance * sample / SAMPLES, height * (1 - (1 - sample / SAMPLES) ^ 2))
  end
  local falling = { time = 0.25 * math.sqrt(drop), ease = "quad_in" }
  action.run(action.sequence {
    action.tween(actor, { position = point(0, 0) }, { time = 0 }),
    action.move(actor, arc, { time = 0.25 * math.sqrt(height + distance), ease = "linear" }),
    action.tween(actor, { position = point(distance, height - drop) }, falling),
    action.sound("step", { pitch = -7 }),
  }, { name = actor:name() .. " flight", block = true })
  if not landing then level.lose "There was nothing below." end
end
