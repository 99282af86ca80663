-- An unseen switch on a node, which any actor sets off by stepping there.

---@class TriggerOptions
---@field at NodeName
---@field mode? "once"|"toggle"|"hold" On for good, over at each visit, or on while stood on. The default is once.
---@field actor? Actor Only this actor counts.
---@field name? string What its state is called. The default is made from its node's name.
---@field on_change? fun(active: boolean, actor: Actor)

---@class Trigger
---@field node Node
---@field active fun(): boolean Whether it is on. It can serve as a rule.

local MODES = { once = true, toggle = true, hold = true }

---@param options TriggerOptions
---@return Trigger
return function(options)
  level.options("trigger", options, {
    at = "node", mode = "string?", actor = "actor?", name = "string?", on_change = "function?",
  })
  local node, mode = scene.node(options.at), (options.mode or "once"):lower()
  if not MODES[mode] then error("unknown mode `" .. mode .. "`; choose from `hold`, `once`, `toggle`", 2) end
  local function counts(actor) return options.actor == nil or actor == options.actor end

  local function is_held()
    for _, actor in ipairs(node:actors()) do
      if actor:node() == node and counts(actor) then return true end
    end
    return false
  end

  local function announce(active, actor)
    if options.on_change then options.on_change(active, actor) end
  end

  if mode == "hold" then
    -- Several actors can come and go in one tick, so it keeps what it last announced.
    local name = options.name or (options.actor and options.actor:name() or "anyone") .. " on " .. node:name()
    local heard = level.state(name, { active = false })
    local function weigh(actor)
      if not counts(actor) or heard.active == is_held() then return end
      heard.active = is_held()
      announce(heard.active, actor)
    end
    node:on("enter", weigh)
    node:on("leave", weigh)
    -- An actor who starts here may not have been declared yet.
    level.on(name .. " begins", function() heard.active = is_held() end)
    level.emit(name .. " begins")
    return { node = node, active = is_held }
  end

  local state = level.state(options.name or ("trigger at " .. node:name()), { active = false })
  node:on("enter", function(actor)
    if counts(actor) and (mode == "toggle" or not state.active) then
      state.active = not state.active
      announce(state.active, actor)
    end
  end)
  return { node = node, active = function() return state.active end }
end
