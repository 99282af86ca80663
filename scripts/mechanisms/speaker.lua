-- A figure who talks when the player comes up to them, and may ask a question.
local directions = require "mechanisms.directions"

---@class SpeakerOptions
---@field name string What the figure, its state and its question are called.
---@field at NodeName
---@field says string|(string|Action)[] What they say at the first meeting: lines, and any other steps.
---@field again? string|(string|Action)[] What they say at later ones. Without it, they only ask what is still open.
---@field asks? string A question that follows, at each meeting until an answer settles it.
---@field answers? (string|SpeakerAnswer)[]
---@field from? NodeName[] Where the player is spoken to. The default is the nodes beside them as the scene is written.
---@field model? string The default is companion.
---@field color? Color
---@field facing? Direction

---@class SpeakerAnswer
---@field [1] string What the player answers.
---@field says? string|(string|Action)[] The reply.
---@field open? boolean Whether the question is asked again at the next meeting.

---@class Speaker
---@field actor Actor
---@field met fun(): boolean Whether they have spoken. It can serve as a rule.
---@field answer fun(): string? The last answer that was given.

---@param says? string|(string|Action)[]
---@return Action
local function speech(says)
  local steps = {}
  for index, step in ipairs(type(says) == "table" and says or { says }) do
    steps[index] = type(step) == "string" and action.say(step) or step
  end
  return action.sequence(steps)
end

---@param spot Node
---@return Node[]
local function nodes_beside(spot)
  local nodes = {}
  for _, direction in ipairs(directions.ALL) do nodes[#nodes + 1] = spot:neighbor(direction) end
  if #nodes == 0 then error("speaker: no node is beside them; say with `from` where they are met", 3) end
  return nodes
end

---@param options SpeakerOptions
---@return Speaker
return function(options)
  level.options("speaker", options, {
    name = "string", at = "node", says = "string|table", again = "string|table?", asks = "string?",
    answers = "list?", from = "list?", model = "string?", color = "color?", facing = "direction?",
  })
  if (options.asks == nil) ~= (options.answers == nil) then error("`asks` and `answers` go together", 2) end
  local name, spot = options.name, scene.node(options.at)
  local actor = level.actor {
    name = name, at = spot, model = options.model, color = options.color, facing = options.facing,
  }
  local state = level.state(name, { met = false, open = options.asks ~= nil, answer = false })

  local question = speech()
  if options.asks then
    local answers = {}
    for index, given in ipairs(options.answers) do
      local answer = type(given) == "table" and given or { given }
      level.options("speaker's answer", { says = answer.says, open = answer.open }, {
        says = "string|table?", open = "boolean?",
      })
      local note = action.call(function() state.answer, state.open = answer[1], answer.open == true end)
      answers[index] = { answer[1], action.sequence { note, speech(answer.says) } }
    end
    question = action.ask(name, options.asks, answers)
  end
  local first = action.sequence { speech(options.says), action.call(function() state.met = true end) }
  local again = speech(options.again)

  for _, from in ipairs(options.from or nodes_beside(spot)) do
    local node = scene.node(from)
    node:on("enter", function(comer)
      if comer ~= level.player() or state.met and not state.open and not options.again then return end
      actor:face(node)
      comer:face(spot)
      local talk = action.sequence { state.met and again or first, state.open and question or nil }
      action.run(talk, { name = name, block = true })
    end)
  end

  return {
    actor = actor,
    met = function() return state.met end,
    answer = function() return state.answer or nil end,
  }
end
