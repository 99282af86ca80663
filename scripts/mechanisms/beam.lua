-- A beam of light that runs over the floors, turns at mirrors, and wakes receivers. It meets whatever
-- looks to be in its way, and ends at a solid block.
local directions = require "mechanisms.directions"

---@class BeamOptions
---@field from NodeName The floor on which its lamp stands.
---@field toward Direction The way that it shines, as the scene is written.
---@field mirrors? BeamMirror[]
---@field reach? integer How many cells it goes before it is lost. The default is 12.
---@field when? fun(): boolean? The lamp shines only while this rule holds.
---@field name? string The default is "beam".

---@class BeamMirror
---@field at NodeName The top of a cube. The mirror turns and slides with it.
---@field joins Direction[] The two sides between which it bends the light, as the scene is written.

---@class Beam
---@field receiver fun(node: NodeName): fun(): boolean Puts one on a floor. The rule says whether it is lit.

---@param options BeamOptions
---@return Beam
return function(options)
  level.options("beam", options, {
    from = "node", toward = "direction", mirrors = "list?", reach = "number?", when = "function?", name = "string?",
  })
  local name, things = options.name or "beam", {}

  ---Light leaves a thing by its sides. Each is a face of the cube under it, whose up says where it points now.
  local function add(at, model, ways, rotation)
    local node, sides = scene.node(at), {}
    local part = node:part()
    for index, way in ipairs(ways) do
      sides[index] = scene.node { at = node:cell(), face = way, part = part and part:name() or "" }
    end
    things[#things + 1] = { node = node, sides = sides, ways = ways }
    local title = name .. " " .. model .. " at " .. node:name()
    return scene.prop { name = title, model = model, at = node, rotation = rotation }
  end

  local function thing_at(cell)
    local across, up = directions.on_screen(cell)
    for _, thing in ipairs(things) do
      local its_across, its_up = directions.on_screen(thing.node:cell())
      if its_across == across and its_up == up and thing.node:up() == "+y" then return thing end
    end
  end

  ---The length of the ray from each side that shines, and true for each node that the light falls on.
  local function trace()
    local lit, thing, side = {}, things[1], (options.when == nil or options.when()) and things[1].sides[1]
    while side and not lit[side] do
      local leaves_by, way, cell = side, side:up(), thing.node:cell()
      lit[leaves_by], side = options.reach or 12, nil
      for step = 1, lit[leaves_by] do
        local ahead = directions.step(cell, way, step)
        local met = thing_at(ahead)
        if met then
          thing, lit[leaves_by], lit[met.node] = met, step, true
          for index, entry in ipairs(#met.sides == 2 and met.sides or {}) do
            if entry:up() == directions.OPPOSITE[way] then side = met.sides[3 - index] end
          end
          break
        elseif scene.is_solid(directions.step(ahead, "+y", 1)) then
          lit[leaves_by] = step - 0.5
          break
        end
      end
    end
    return lit
  end

  local toward = directions.read(options.toward)
  add(options.from, "lamp", { toward }, directions.facing(toward))
  for _, mirror in ipairs(options.mirrors or {}) do
    level.options("beam's mirror", mirror, { at = "node", joins = "list" })
    local a, b = directions.read(mirror.joins[1]), directions.read(mirror.joins[2])
    if directions.turned("+y", b) == a then a, b = b, a end
    if directions.turned("+y", a) ~= b then error("beam: a mirror must join two sides that meet at a corner", 2) end
    add(mirror.at, "mirror", { a, b }, { 0, directions.facing(a)[2] + 45, 0 })
  end
  for _, thing in ipairs(things) do
    for index, side in ipairs(thing.sides) do
      local ray = scene.prop {
        name = name .. " from " .. side:name(), model = "ray", at = thing.node,
        rotation = directions.facing(thing.ways[index]),
      }
      ray:follow("scale", function() return { 1, 1, trace()[side] or 0 } end, { time = 0.15 })
    end
  end

  local function receiver(at)
    local node, prop = scene.node(at), add(at, "receiver", {})
    local function is_lit() return trace()[node] == true end
    prop:follow("color", function() return is_lit() and "light" or "dark" end)
    return is_lit
  end
  return { receiver = receiver }
end
