-- A plain breadth-first search, as a modder without Tribar would write it. Returns the fewest uses.
return function(start, successors, is_won)
  local queue, uses = { start }, { [table.concat(start, " ")] = 0 }
  for at, state in ipairs(queue) do
    local count = uses[table.concat(state, " ")] + 1
    for _, after in ipairs(successors(state)) do
      if is_won(after) then return count end
      local key = table.concat(after, " ")
      if not uses[key] then uses[key], queue[#queue + 1] = count, after end
    end
    queue[at] = true
  end
end
