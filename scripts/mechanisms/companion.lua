-- A second walker, who follows the player or mirrors their steps.

---@class CompanionOptions
---@field at NodeName
---@field name? string The default is "companion".
---@field mirror? "x"|"z"|"both"|"none" Copy each step, reversed along these axes. Without this, it follows.
---@field color? Color

local REVERSED = {
  x = { ["+x"] = "-x", ["-x"] = "+x" },
  z = { ["+z"] = "-z", ["-z"] = "+z" },
  both = { ["+x"] = "-x", ["-x"] = "+x", ["+z"] = "-z", ["-z"] = "+z" },
  none = {},
}

---@param options CompanionOptions
---@return Actor
return function(options)
  level.options("companion", options, { at = "node", name = "string?", mirror = "string?", color = "string?" })
  local player = level.player()
  if not player then error("companion: declare the player first, with level.player", 2) end
  local reversed = options.mirror and REVERSED[options.mirror:lower()]
  if options.mirror and not reversed then error("companion: `mirror` is one of x, z, both, none", 2) end
  -- A follower that was solid would bar the way back.
  local companion = level.actor {
    name = options.name or "companion", at = options.at, color = options.color, solid = reversed ~= nil,
  }

  player:on("step", function(_, from)
    if not reversed then
      companion:walk(from)
      return
    end
    local direction = reversed[player:facing()] or player:facing()
    local next_node = companion:node():neighbor(direction)
    companion:face(direction)
    if next_node and #next_node:actors() == 0 then companion:walk(next_node) end
  end)
  return companion
end
