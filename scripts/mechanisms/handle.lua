-- The cranks and grips that show what can be dragged. The rotator and the slider share it.
local handle = {}

-- What turns a model's top toward +x, +y and +z.
local TOWARD = { { 0, 0, -90 }, { 0, 0, 0 }, { 90, 0, 0 } }

---1 for x, 2 for y, 3 for z.
---@param direction Direction
---@return integer
function handle.axis(direction)
  return ({ x = 1, y = 2, z = 3 })[direction:lower():match("[xyz]")]
end

---@class HandleOptions
---@field name string
---@field model string
---@field part Part
---@field face integer The axis on whose positive side it sits.
---@field at? Triple|boolean Its cell. The default is the part's outermost, in line with the pivot.

---@param options HandleOptions
---@return Prop
function handle.make(options)
  local face, given = options.face, options.at
  local at = options.part:pivot()
  at[face] = select(2, options.part:bounds())[face]
  if type(given) == "table" then
    at = table.move(given, 1, 4, 1, {})
  end
  if type(at[face]) == "number" then at[face] = at[face] + 0.5 end
  return scene.prop {
    name = options.name, model = options.model, parent = options.part, at = at, rotation = TOWARD[face],
  }
end

---Draws a handle in, over half a second, for as long as its control is locked.
---@param prop Prop
---@param control Control
function handle.retract(prop, control)
  prop:follow("scale", function() return control:allowed() and 1 or { 0.45, 0.3, 0.45 } end, { time = 0.5 })
  prop:follow("color", function() return control:allowed() and "trim" or "dark" end, { time = 0.5 })
end

return handle
