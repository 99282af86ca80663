-- A crate that a walker pushes by walking into it, across seams too. It presses plates.

---@class CrateOptions
---@field at NodeName
---@field name? string The default is "crate".
---@field color? Color

---@param options CrateOptions
---@return Actor
return function(options)
  level.options("crate", options, { at = "node", name = "string?", color = "color?" })
  local name = options.name or "crate"
  local crate = level.actor {
    name = name, at = options.at, model = "crate", color = options.color, speed = 6, turns = false,
  }
  crate:on("push", function(walker)
    local here = crate:node()
    local ahead = here:neighbor(walker:facing())
    if crate:walking() or not ahead or #ahead:actors() > 0 then return sound.play "refuse" end
    sound.play("step", { pitch = -15 })
    action.run(action.sequence { action.walk(crate, ahead), action.walk(walker, here) }, { name = name })
  end)
  return crate
end
