-- A trigger that can be seen: a plate in the floor that sinks and lights up.
local trigger = require "mechanisms.trigger"

---@class PlateOptions: TriggerOptions
---@field color? Color Its colour while it is off. The default is "accent".

---@param options PlateOptions
---@return Trigger
return function(options)
  level.options("plate", options, {
    at = "node", mode = "string?", actor = "actor?", name = "string?", on_change = "function?", color = "color?",
  })
  local name = options.name or ("plate at " .. scene.node(options.at):name())
  local switch = trigger {
    at = options.at, mode = options.mode, actor = options.actor, name = name,
    on_change = function(active, actor)
      sound.play("plate", { pitch = active and 0 or -5 })
      if options.on_change then options.on_change(active, actor) end
    end,
  }
  local color = options.color or "accent"
  local model = (options.mode or ""):lower() == "hold" and "round_plate" or "plate"
  local prop = scene.prop { name = name, model = model, at = switch.node, color = color }
  prop:follow("scale", function() return { 1, switch.active() and 0.25 or 1, 1 } end, { time = 0.25 })
  prop:follow("color", function() return switch.active() and "trim" or color end, { time = 0.25 })
  return switch
end
