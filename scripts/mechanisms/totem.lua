-- A living pillar that the player drags along the paths, rides, and leaves on plates.

---@class TotemOptions
---@field at NodeName The floor on which it stands.
---@field name? string The name of its part, actor and control. The default is "totem".
---@field height? integer In cells. The default is 2.
---@field regions? NodeName[] No longer needed: it goes wherever the paths lead at that moment.
---@field color? Color The default is "trim".

---@class Totem
---@field actor Actor
---@field part Part
---@field control Control
---@field top Node Where a rider stands. Its mark is the totem's name and "_top".

---@param options TotemOptions
---@return Totem
return function(options)
  level.options("totem", options, {
    at = "node", name = "string?", height = "number?", regions = "table?", color = "color?",
  })
  local name, height, floor = options.name or "totem", options.height or 2, scene.node(options.at)
  if floor:up() ~= "+y" then error("totem: it must stand on a floor", 2) end
  if height < 1 or height % 1 ~= 0 then error("totem: `height` is a whole number, 1 or more", 2) end

  local x, y, z = table.unpack(floor:cell())
  local head = { x, y + height, z }
  ---@type BlockSpec[]
  local blocks = {
    { from = { x, y + 1, z }, to = head },
    { from = { x, y + 1, z }, to = head, shape = "totem_band" },
    { at = head, shape = "totem_face" },
  }
  scene.add {
    parts = { [name] = { color = options.color or "trim", blocks = blocks } },
    marks = { [name .. "_top"] = { at = head, part = name } },
  }
  local part = scene.part(name)
  local actor = level.actor { name = name, at = floor, carries = part }
  local control = level.control { name = name, drag = actor }
  actor:on("step", function() sound.play("step", { pitch = -12 }) end)
  return { actor = actor, part = part, control = control, top = scene.node(name .. "_top") }
end
