-- `level.room`: runs a room's function between its beginning and its end, also if that fails.
local begin, finish = ...
local ending = setmetatable({}, { __close = function() finish() end })

return function(name, build, ...)
  local present = begin(name, build, ...)
  if build == nil then return present end
  local _ <close> = ending
  return build(name)
end
