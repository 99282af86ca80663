-- Brings what play did to an older version's state into this version's. A default that the edit
-- changed takes effect; all else keeps what play gave it.
local roots, matches, old_defaults, old_played = ...

-- The new root of each old one, and the tables that are merged or adopted already.
local new_root, adopted = {}, {}
for old, new in ipairs(matches) do
  if new and old_defaults[old] and old_played[old] then
    new_root[old_defaults[old]], adopted[old_played[old]] = roots[new], roots[new]
  end
end

local function is_kept(value)
  return type(value) == "table" and getmetatable(value) == false
end

local function same(live, default)
  if new_root[default] or not is_kept(live) or not is_kept(default) then
    return rawequal(live, new_root[default] or default) or live ~= live and default ~= default
  end
  for key, value in next, live do
    if not same(value, default[key]) then return false end
  end
  for key in next, default do
    if live[key] == nil then return false end
  end
  return true
end

local function adopt(value)
  if is_kept(value) and not adopted[value] then
    adopted[value] = value
    for key, inner in next, value do value[key] = adopt(inner) end
  end
  return adopted[value] or value
end

local merged = {}

local function merge(live, default, played)
  -- Half of an old list and half of a new one would be neither.
  for index = 1, math.max(#live, #default) do
    if not same(live[index], default[index]) then return end
  end
  merged[live], adopted[played] = true, live
  local keys = {}
  for key in next, default do keys[key] = true end
  for key in next, played do keys[key] = true end
  for key in next, keys do
    local new, old, now = live[key], default[key], played[key]
    if same(new, old) then
      live[key] = adopt(now)
    elseif is_kept(new) and is_kept(old) and is_kept(now) and not new_root[old] then
      if not adopted[now] and not merged[new] then merge(new, old, now) end
    end
  end
end

for old, new in ipairs(matches) do
  if new and old_defaults[old] and old_played[old] then merge(roots[new], old_defaults[old], old_played[old]) end
end
