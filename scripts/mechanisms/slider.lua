-- A part that the player slides by dragging it or its grip.
local handle = require "mechanisms.handle"

---@class SliderPartner
---@field part string|Part
---@field ratio? number How far it goes for each cell that the slider does. The default is 1.
---@field axis? Direction The default is the slider's.

---@class SliderOptions
---@field part string|Part The part that slides.
---@field axis Direction What it slides along.
---@field stops integer[] The offsets, in cells, at which it rests.
---@field start? integer The stop at which it begins. The default is 0, or else the first.
---@field name? string The control's name. The default is the part's.
---@field speed? number Cells in a second. The default is 6.
---@field grip? Triple|false The cell on whose side the grip sits, or false for none.
---@field with? SliderPartner[] Other parts that the same handle drives.

---@param options SliderOptions
---@return Mechanism
return function(options)
  level.options("slider", options, {
    part = "part", axis = "direction", stops = "stops", start = "number?", name = "string?",
    speed = "number?", grip = "table|boolean?", with = "list?",
  })
  local part = scene.part(options.part)
  local joint = part:rail(options.axis)
  local name, speed = options.name or part:name(), options.speed or 6
  local parts, ratios = { part }, {}
  for _, other in pairs(options.with or {}) do
    level.options("slider", other, { part = "part", ratio = "number?", axis = "direction?" })
    parts[#parts + 1] = scene.part(other.part)
    ratios[parts[#parts]:rail(other.axis or options.axis)] = other.ratio or 1
  end

  local axis = handle.axis(options.axis)
  local grip = options.grip ~= false and handle.make {
    name = name .. " grip", model = axis == 1 and "grip" or "grip_across", part = part,
    face = axis == 3 and 1 or 3, at = options.grip,
  } or nil
  local control = level.control {
    name = name, drag = joint, with = ratios, values = options.stops, start = options.start, handle = grip,
  }
  if grip then handle.retract(grip, control) end

  joint:follow("position", function() return control:value() end, { speed = speed })
  for other, ratio in pairs(ratios) do
    for _, stop in ipairs(options.stops) do
      if ratio == 0 or stop * ratio % 1 ~= 0 then
        error(("slider: the ratio %s must take `%s` to a whole cell at every stop"):format(ratio, other:name()), 2)
      end
    end
    other:follow("position", function() return control:value() * ratio end, { speed = speed * math.abs(ratio) })
  end
  return { part = part, parts = parts, joint = joint, control = control }
end
