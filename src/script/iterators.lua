-- The library's iterators. One that a level holds on to has a position that no checkpoint restores.
-- They are kept apart from the prelude, so that the guard watches `iterator_position` like a level's own variable.
local rawget = rawget
local iterators = {}

function iterators.over_keys(t, keys)
  local iterator_position = 0
  return function()
    for position = iterator_position + 1, #keys do
      local value = rawget(t, keys[position])
      if value ~= nil then
        iterator_position = position
        return keys[position], value
      end
    end
  end
end

-- Wraps an iterator that is written in C, and so hides its position.
function iterators.counted(hidden)
  local iterator_position = 0
  return function()
    iterator_position = iterator_position + 1
    return hidden()
  end
end

return iterators
