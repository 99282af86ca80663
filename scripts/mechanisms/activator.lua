-- Locks a mechanism while someone stands on it.

---@class ActivatorOptions
---@field mechanism Mechanism A rotator, a slider, or any table with a `control` and a `part`.
---@field when? fun(): boolean? A rule that must hold as well.

---@param options ActivatorOptions
return function(options)
  level.options("activator", options, { mechanism = "mechanism", when = "function?" })
  local mechanism = options.mechanism
  level.options("activator", { ["mechanism.control"] = mechanism.control, ["mechanism.part"] = mechanism.part },
    { ["mechanism.control"] = "control", ["mechanism.part"] = "part" })
  for _, part in ipairs(mechanism.parts or { mechanism.part }) do
    mechanism.control:allow(function() return #part:actors() == 0 end)
  end
  if options.when then mechanism.control:allow(options.when) end
end
