-- Says when a level is won or lost, and keeps its time limit.

---@class UmpireOptions
---@field win? fun(): boolean? The level is won as soon as this rule holds.
---@field lose? fun(): boolean|string? It is lost as soon as this one does, or gives a reason. Losing comes first.
---@field time_limit? number Seconds until it is lost. They are shown in the HUD.
---@field too_late? string The reason given when time runs out.

---@class Umpire
---@field clock? Timer The time limit's timer.

---@param options UmpireOptions
---@return Umpire
return function(options)
  level.options("umpire", options, {
    win = "function?", lose = "function?", time_limit = "number?", too_late = "string?",
  })
  if options.lose then level.lose_when(options.lose) end
  if options.win then level.win_when(options.win) end
  if not options.time_limit then return {} end

  local clock = level.timer("time limit", { deadline = true })
  clock:start(options.time_limit)
  clock:on("done", function() level.lose(options.too_late or "Time ran out.") end)
  ui.label(function()
    local left = math.ceil(clock:left())
    return clock:running() and ("%d:%02d"):format(left // 60, left % 60)
  end)
  return { clock = clock }
end
