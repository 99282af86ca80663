local umpire = require "mechanisms.umpire"

level.title "Priests and Devils"
scene.load "priests_and_devils"

local NAMES = { "priest1", "priest2", "priest3", "devil1", "devil2", "devil3" }
local NEAR, FAR = 1, -1 -- A bank is the sign of its z.
local QUAY, DECK, MOORING = 0.5, 0.06, 3.1
local WALK, SAIL = { speed = 9, ease = "sine_in_out" }, { time = 1.4, ease = "sine_in_out" }

-- The bank of the boat and of each figure, and the number of the figure in each seat, if any.
-- Passengers count toward the boat's bank.
local state = level.state { boat = NEAR, banks = { NEAR, NEAR, NEAR, NEAR, NEAR, NEAR }, seats = {} }

---@param index integer?
---@return integer? seat The seat of that figure or, for nil, a free one.
local function seat_of(index) return state.seats[1] == index and 1 or state.seats[2] == index and 2 or nil end

local function is_empty() return not state.seats[1] and not state.seats[2] end

---@param index integer
---@return Triple
local function quay_at(index) return { -1, QUAY, state.banks[index] * (4.9 + 1.3 * index) } end

---@param seat integer
---@param bank integer
---@return Triple
local function seat_at(seat, bank) return { 0, DECK, bank * MOORING + (seat - 1.5) * 1.3 } end

local figures = {}
for index, name in ipairs(NAMES) do
  local figure = scene.prop {
    name = name, model = name:match "%a+", at = quay_at(index), rotation = { 0, 60, 0 }, scale = 1.15,
  }
  local control = level.control { name = name, handle = figure }
  control:allow(function() return state.banks[index] == state.boat and (seat_of(index) or seat_of(nil)) ~= nil end)
  control:on("use", function()
    local boards, seat = not seat_of(index), seat_of(index) or seat_of(nil) or 1
    state.seats[seat] = boards and index or nil
    -- The way is an L, across the quay and along it, with a step down into the boat.
    local ashore, aboard = quay_at(index), seat_at(seat, state.boat)
    local corner, above = { 0, QUAY, ashore[3] }, { 0, QUAY, aboard[3] }
    local path = boards and { corner, above, aboard } or { above, corner, ashore }
    action.run(action.move(figure, path, WALK), { name = name })
  end)
  figures[index] = figure
end

local boat = scene.prop { name = "boat", model = "boat", at = { 0, -0.2, MOORING }, scale = { 1.5, 1, 1.15 } }
local oars = level.control { name = "boat", handle = boat }
oars:allow(function() return not is_empty() end)
oars:on("use", function()
  local bank = -state.boat
  local sit, cross = {}, { action.tween(boat, { position = { 0, -0.2, bank * MOORING } }, SAIL) }
  for seat, index in pairs(state.seats) do
    action.cancel(NAMES[index]) -- The boat waits for anyone who is still on the way.
    table.insert(sit, action.move(figures[index], { seat_at(seat, state.boat) }, WALK))
    table.insert(cross, action.move(figures[index], { seat_at(seat, bank) }, SAIL))
  end
  action.run(action.sequence { action.parallel(sit), action.parallel(cross), action.emit "moored" }, { block = true })
end)
level.on("moored", function()
  state.boat = -state.boat
  for _, index in pairs(state.seats) do state.banks[index] = state.boat end
end)

---@param bank integer
---@param first integer 1 for the priests, 4 for the devils.
---@return integer
local function count(bank, first)
  local found = 0
  for index = first, first + 2 do found = found + (state.banks[index] == bank and 1 or 0) end
  return found
end

---@param bank integer
---@return boolean
local function outnumbered(bank) return count(bank, 1) > 0 and count(bank, 4) > count(bank, 1) end

umpire {
  win = function() return count(FAR, 1) + count(FAR, 4) == 6 and is_empty() end,
  lose = function() return (outnumbered(NEAR) or outnumbered(FAR)) and "The devils outnumber the priests." end,
  time_limit = level.tweak("seconds", 600, { min = 30, max = 1800, step = 30 }),
}

ui.say "Tap to board, land and sail. Bring all six across, and never let devils outnumber priests on a bank."
