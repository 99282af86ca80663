-- A pair of doorways: whoever goes in at one comes out at the other.

---@class DoorOptions
---@field a NodeName The node in front of one doorway.
---@field b NodeName The node in front of the other.
---@field walls? Direction[] The side of each node on which its doorway stands. The default is "-z" for both.
---@field when? fun(): boolean? The doors are locked unless this rule holds.
---@field one_way? boolean Whether they lead only from `a` to `b`.
---@field color? Color The colour of the frames, which tells pairs apart. The default is "trim".

---@class Door
---@field open fun(): boolean

-- The turn that puts a model's back toward each side.
local TURN = { ["-z"] = 0, ["-x"] = 90, ["+z"] = 180, ["+x"] = 270 }

---@param options DoorOptions
---@return Door
return function(options)
  level.options("door", options, {
    a = "node", b = "node", walls = "list?", when = "function?", one_way = "boolean?", color = "color?",
  })
  local ends = { scene.node(options.a), scene.node(options.b) }
  local function open() return options.when == nil or options.when() or false end

  local frames = {}
  for index, node in ipairs(ends) do
    local turn = TURN[tostring(options.walls and options.walls[index] or "-z"):lower()]
    if not turn then error("door: each of `walls` is one of +x, -x, +z, -z", 2) end
    local name, other = "door at " .. node:name(), ends[3 - index]
    local frame = scene.prop {
      name = name, model = "door", at = node, rotation = { 0, turn, 0 }, color = options.color,
    }
    frames[index] = frame
    local leaf = scene.prop { name = name .. " leaf", model = "door_leaf", parent = frame, color = options.color }
    leaf:follow("scale", function() return { 1, open() and 0 or 1, 1 } end, { time = 0.5 })

    node:on("leave", function(actor)
      if actor:node() == other then sound.play "door" end
    end)
  end
  graph.link(ends[1], ends[2], { when = open, one_way = options.one_way, travel = "fade", entrances = frames })
  return { open = open }
end
