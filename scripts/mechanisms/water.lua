-- Water that runs from a spring along channels, also where they only look joined, and turns wheels.
local directions = require "mechanisms.directions"

---@class WaterOptions
---@field from NodeName The spring.
---@field channels (NodeName|{ from: Triple, to: Triple })[] The floors that hold water: nodes, and straight runs.
---@field when? fun(): boolean? The spring flows only while this rule holds.
---@field name? string The default is "water".

---@class Water
---@field reaches fun(node: NodeName): boolean Whether a channel is wet.
---@field wheel fun(node: NodeName): fun(): boolean Puts a wheel over a channel. The rule says whether it turns.

local SECONDS_FOR_A_CELL = 0.12

---@param channel NodeName|{ from: Triple, to: Triple }
---@return Node[]
local function nodes_of(channel)
  if type(channel) ~= "table" or not channel.from then return { scene.node(channel) } end
  local direction, steps = directions.between(channel.from, channel.to or channel.from)
  if not direction then error("water: a channel's `from` and `to` must be two cells in a straight line", 3) end
  local nodes = {}
  for step = 0, steps do nodes[step + 1] = scene.node(directions.step(channel.from, direction, step)) end
  return nodes
end

---@param options WaterOptions
---@return Water
return function(options)
  level.options("water", options, { from = "node", channels = "list", when = "function?", name = "string?" })
  local name, spring, pools = options.name or "water", scene.node(options.from), {}
  for _, channel in ipairs { spring, table.unpack(options.channels) } do
    for _, node in ipairs(nodes_of(channel)) do
      if not pools[node] then
        local bed = scene.prop { name = name .. " bed at " .. node:name(), model = "channel", at = node }
        pools[node] = scene.prop { name = name .. " at " .. node:name(), model = "pool", parent = bed, opacity = 0 }
      end
    end
  end

  ---For each wet channel, how many steps it is from the spring.
  local function flood()
    if options.when and not options.when() then return {} end
    local distances, queue = { [spring] = 0 }, { spring }
    for _, node in ipairs(queue) do
      for _, direction in ipairs(directions.ALL) do
        local next_node = node:neighbor(direction)
        if next_node and pools[next_node] and not distances[next_node] then
          distances[next_node], queue[#queue + 1] = distances[node] + 1, next_node
        end
      end
    end
    return distances
  end

  -- Each pool fills and ripples a little after the one before it, so a wave is seen to run downstream.
  local function show(now, before)
    local nearest = math.huge
    for node, distance in pairs(now) do nearest = before[node] and nearest or math.min(nearest, distance) end
    for node, pool in pairs(pools) do
      local function fade(opacity) return action.tween(pool, { opacity = opacity }, { time = 0.45 }) end
      if now[node] and not before[node] then
        local wait = action.delay((now[node] - nearest) * SECONDS_FOR_A_CELL)
        local ripple = action.loop(action.sequence { fade(1), fade(0.7) })
        action.run(action.sequence { wait, ripple }, { name = pool:name() })
      elseif before[node] and not now[node] then
        action.run(fade(0), { name = pool:name() })
      end
    end
  end
  level.watch(flood, show, { from = {} })

  local function reaches(node) return flood()[scene.node(node)] ~= nil end

  local function wheel(at)
    local node = scene.node(at)
    if not pools[node] then error("water: a wheel must stand on one of the channels", 2) end
    local is_along_x = pools[node:neighbor "+x"] or pools[node:neighbor "-x"]
    local prop = scene.prop {
      name = name .. " wheel at " .. node:name(), model = "wheel", parent = node, at = { 0, 0.62, 0 },
      rotation = { 0, is_along_x and 90 or 0, 0 },
    }
    local function turns() return reaches(node) end
    local quarter = action.tween(prop, { rotation = { -90, 0, 0 } }, { by = true, time = 0.7, ease = "linear" })
    local function drive(is_wet)
      if is_wet then action.run(action.loop(quarter), { name = prop:name() }) else action.cancel(prop:name()) end
    end
    level.watch(turns, drive, { from = false })
    return turns
  end

  return { reaches = reaches, wheel = wheel }
end
