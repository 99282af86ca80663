-- A second character. A tap on either of the two changes who is played, also from one room to another.

---@class CharacterOptions
---@field at NodeName
---@field name? string The name of the actor, and of the control that switches. The default is "friend".
---@field model? string The default is companion.
---@field color? Color
---@field facing? Direction

---@class Character
---@field actor Actor
---@field control Control
---@field played fun(): boolean Whether it is the one who is played. It can serve as a rule.

---@param options CharacterOptions
---@return Character
return function(options)
  level.options("character", options, {
    at = "node", name = "string?", model = "string?", color = "color?", facing = "direction?",
  })
  local first = level.player()
  if not first then error("character: it must come after `level.player`; in a chapter, put it after the rooms", 2) end
  local name = options.name or "friend"
  local actor = level.actor {
    name = name, at = options.at, model = options.model, color = options.color, facing = options.facing,
  }
  local function played() return level.player() == actor end

  local control = level.control { name = name, handle = { actor, first } }
  control:on("use", function()
    level.play_as(played() and first or actor)
    sound.play("note", { pitch = played() and 7 or 0 })
  end)

  local halo = scene.prop { name = name .. " halo", model = "marker", parent = first, scale = 1.6 }
  halo:follow("parent", function() return level.player() end)
  return { actor = actor, control = control, played = played }
end
