-- A box that is larger inside than out: each of its lids opens onto another interior, and all of those
-- fill the same cells. One lid is open at a time, and none shuts while somebody is inside.
local rotator = require "mechanisms.rotator"
local slider = require "mechanisms.slider"

---@class BoxOptions
---@field lids BoxLid[]

---@class BoxLid
---@field part string|Part
---@field interior string|Part What is there while this lid is open.
---@field axis Direction What it turns about, or slides along.
---@field turn? integer The quarter turns that open it. The default is 1.
---@field slide? integer The cells that it slides to open, in place of turning.

---@param options BoxOptions
---@return Mechanism[] lids
return function(options)
  level.options("box", options, { lids = "list" })
  local lids = {}
  local function is_open(lid) return lid.control:value() ~= 0 or lid.joint:moving() end

  for index, given in ipairs(options.lids) do
    level.options("box's lid", given, {
      part = "part", interior = "part", axis = "direction", turn = "number?", slide = "number?",
    })
    local interior = scene.part(given.interior)
    local lid = given.slide and slider { part = given.part, axis = given.axis, stops = { 0, given.slide } }
      or rotator { part = given.part, axis = given.axis, stops = { 0, given.turn or 1 } }
    lids[index] = lid
    interior:when(function() return is_open(lid) end)
    lid.control:allow(function()
      for _, other in ipairs(lids) do
        if other ~= lid and is_open(other) then return false end
      end
      return #interior:actors() + #lid.part:actors() == 0
    end)
  end
  return lids
end
