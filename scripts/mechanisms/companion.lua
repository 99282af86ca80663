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
  level.options("companion", options, { at = "node", name = "string?", mirror = "string?", color = "color?" })
  local player = level.player()
  if not player then error("companion: declare the player first, with level.player", 2) end
  local reversed = options.mirror and REVERSED[options.mirror:lower()]
  if options.mirror and not reversed then error("companion: `mirror` is one of x, z, both, none", 2) end
  -- A follower that was solid would bar the way back.
  local companion = level.actor {
    name = options.name or "companion", at = options.at, color = options.color, solid = reversed ~= nil,
  }

  if not reversed then
    player:on("step", function(_, from) companion:walk(from) end)
    return companion
  end

  -- The steps still to copy, of which the first is under way. They pile up if the player is faster.
  local state = level.state(companion:name() .. " steps", { owed = {} })
  local function copy()
    while state.owed[1] do
      local next_node = companion:node():neighbor(state.owed[1])
      companion:face(state.owed[1])
      if next_node and #next_node:actors() == 0 and companion:walk(next_node) then return end
      table.remove(state.owed, 1)
    end
  end
  local function go_on()
    table.remove(state.owed, 1)
    copy()
  end

  player:on("step", function()
    -- A fall, or the level's own script, may have ended its walk.
    if not companion:walking() then state.owed = {} end
    table.insert(state.owed, reversed[player:facing()] or player:facing())
    if #state.owed == 1 then copy() end
  end)
  companion:on("step", go_on)
  companion:on("stop", go_on)
  return companion
end
