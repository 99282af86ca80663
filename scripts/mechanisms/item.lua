-- A thing that the player picks up by stepping on its node, carries from room to room, and sets down or gives away.

---@class ItemOptions
---@field at NodeName
---@field name? string The default is "key".
---@field model? string The default is key.
---@field color? Color

---@class Item
---@field prop Prop
---@field carried fun(): boolean Whether the one who is played has it. It can serve as a rule.
---@field holder fun(): Actor|Node Who has it, or where it lies.
---@field give fun(to: Actor|Node) Hands it to somebody, or lays it on a node. It is for handlers.
---@field stand fun(node: NodeName): fun(): boolean Makes a place to set it down. The rule says whether it lies there.

---@param options ItemOptions
---@return Item
return function(options)
  level.options("item", options, { at = "node", name = "string?", model = "string?", color = "color?" })
  local name, home = options.name or "key", scene.node(options.at)
  local state = level.state(name, { holder = home, is_lying = true })
  local places = { [home] = "home" }
  local prop = scene.prop { name = name, model = options.model or "key", parent = home, color = options.color }
  prop:follow("parent", function() return state.holder end)
  prop:follow("position", function() return state.is_lying and { 0, 0.1, 0 } or { 0, 1.4, 0 } end, { time = 0.3 })

  local function give(to)
    local is_a_node = places[to] ~= nil
    if not is_a_node then
      local is_an_actor = pcall(level.options, "item", { to = to }, { to = "actor" })
      if not is_an_actor then error("item: give it to an actor, or lay it where it began or on a stand", 2) end
    end
    state.holder, state.is_lying = to, is_a_node
    sound.play("chime", { pitch = is_a_node and -5 or 0 })
  end

  local function visit(node, actor)
    if actor ~= level.player() then return end
    if state.holder == node then
      give(actor)
    elseif state.holder == actor and places[node] == "stand" then
      give(node)
    end
  end
  home:on("enter", function(actor) visit(home, actor) end)

  local function stand(at)
    local node = scene.node(at)
    if not places[node] then node:on("enter", function(actor) visit(node, actor) end) end
    places[node] = "stand"
    scene.prop { name = name .. " stand at " .. node:name(), model = "stand", at = node, color = options.color }
    return function() return state.holder == node end
  end

  return {
    prop = prop,
    carried = function() return state.holder == level.player() end,
    holder = function() return state.holder end,
    give = give,
    stand = stand,
  }
end
