-- Lists the variables and tables that a level made while loading, and puts back any that change.
local native, roots, watched = ...
local upvalue, set_upvalue, metatable_of = native.upvalue, native.set_upvalue, native.metatable_of

-- For each watched object: the path to it, the callback from which that was first seen, and its content.
local names, owners, copies = {}, {}, {}

local function is_object(value) return type(value) == "table" or type(value) == "function" end

local function member(name, key)
  if #name > 100 then return name end
  if type(key) ~= "string" then return name .. "[" .. (is_object(key) and type(key) or tostring(key)) .. "]" end
  return name == "" and key or name .. "." .. key
end

-- Visits a table's entries, in order as far as its keys have one.
local function each(t, visit)
  local keys, others = native.sorted_keys(t)
  if others then native.add_object_keys(t, keys) end
  for _, key in ipairs(keys) do visit(key, rawget(t, key)) end
end

-- The name of every table that is in a state.
local function kept_tables(root_names)
  local kept, queue = {}, table.move(roots, 1, #root_names, 1, {})
  for index, root in ipairs(queue) do kept[root] = root_names[index] end
  for _, t in ipairs(queue) do
    each(t, function(key, value)
      if type(value) == "table" and not kept[value] then
        kept[value], queue[#queue + 1] = member(kept[t], key), value
      end
    end)
  end
  return kept
end

-- Walks everything that the callbacks can reach. A table in a state that they hold directly
-- becomes a root, so that it is restored in place.
local function survey(root_names, prelude, callbacks, callback_names)
  local kept, seen = kept_tables(root_names), {}
  for _, root in ipairs(roots) do seen[root] = true end
  local function reach(value, name, owner)
    if seen[value] or type(value) ~= "table" and not native.is_script(value) then return end
    seen[value] = true
    if kept[value] then
      roots[#roots + 1], root_names[#root_names + 1] = value, kept[value]
    else
      watched[#watched + 1], names[#names + 1], owners[#owners + 1] = value, name, owner
    end
  end
  reach(prelude.globals, "", "")
  for index, callback in ipairs(callbacks) do reach(callback, "", callback_names[index]) end
  reach(prelude.modules, "(modules)", "")
  each(prelude.namespaces, function(name, namespace) reach(namespace, name, "") end)
  for index, object in ipairs(watched) do
    local copy, owner = {}, owners[index]
    if type(object) == "function" then
      for slot = 1, 255 do
        local name, value = upvalue(object, slot)
        if not name then break end
        copy[slot] = { name, value }
        reach(value, name, owner)
      end
    else
      -- It may be a metatable, or become one, and no table is weak.
      rawset(object, "__mode", nil)
      each(object, function(key, value)
        copy[key] = value
        if is_object(key) then reach(key, member(names[index], key), owner) end
        if is_object(value) then reach(value, member(names[index], key), owner) end
      end)
      local metatable = metatable_of(object)
      if metatable and rawget(metatable, "__metatable") ~= false then
        reach(metatable, names[index] .. "'s metatable", owner)
      end
      copy = { copy, metatable }
    end
    copies[index] = copy
  end
  return root_names, names, owners
end

local function differs(a, b)
  return math.type(a) ~= math.type(b) or not rawequal(a, b) and (a == a or b == b)
end

-- Puts an object back as it was, and names something in it that had changed.
local function repair(index)
  local object, copy, changed = watched[index], copies[index], nil
  if type(object) == "function" then
    for slot, original in ipairs(copy) do
      if differs(select(2, upvalue(object, slot)), original[2]) then changed = changed or original[1] end
      set_upvalue(object, slot, original[2])
    end
    return changed == "iterator_position" and names[index] or changed
  end
  local function restore(key)
    if differs(rawget(object, key), copy[1][key]) then changed = changed or member(names[index], key) end
    rawset(object, key, copy[1][key])
  end
  each(object, restore)
  each(copy[1], restore)
  if not rawequal(metatable_of(object), copy[2]) then changed = changed or names[index] .. "'s metatable" end
  native.set_metatable(object, copy[2])
  return changed
end

-- For each watched object, the watched objects and the roots that it holds. It is made when first needed.
local holdings, root_positions

local function list_holdings()
  local is_watched = {}
  holdings, root_positions = {}, {}
  for index, root in ipairs(roots) do root_positions[root] = index - 1 end
  for _, object in ipairs(watched) do is_watched[object] = true end
  for index, object in ipairs(watched) do
    local held = {}
    local function hold(value)
      if is_watched[value] or root_positions[value] then held[#held + 1] = value end
    end
    if type(object) == "function" then
      for _, original in ipairs(copies[index]) do hold(original[2]) end
    else
      each(copies[index][1], function(key, value)
        hold(key)
        hold(value)
      end)
      hold(copies[index][2])
    end
    holdings[object] = held
  end
end

-- The positions, from 0, of the roots that some functions and tables lead to. Any code can reach the namespaces.
local function roots_reached(queue, prelude)
  if not holdings then list_holdings() end
  each(prelude.namespaces, function(_, namespace) queue[#queue + 1] = namespace end)
  local seen, found = {}, {}
  for _, object in ipairs(queue) do
    if not seen[object] then
      seen[object] = true
      found[#found + 1] = root_positions[object]
      local held = holdings[object] or {}
      table.move(held, 1, #held, #queue + 1, queue)
    end
  end
  return found
end

return { survey = survey, repair = repair, roots_reached = roots_reached }
