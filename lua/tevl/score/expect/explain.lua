-- Puts the differences between the wanted world and the real one into sentences.
local changes = require "tevl.score.expect.changes"
local pattern = require "tevl.score.expect.pattern"
local tables = require("tevl.base").tables
local world = require("tevl.tools").world

local explain = {}

local function noun_of(round, collection)
  return (round.collections[collection] or {}).noun or collection .. " entry"
end

local function with_article(noun)
  return (noun:find("^[aeiou]") and "an " or "a ") .. noun
end

local function show_fields(thing, names)
  local parts = tables.map(names, function(name)
    return name .. " " .. pattern.show(thing[name])
  end)
  return table.concat(parts, ", ")
end

local function show_thing(thing)
  local names = tables.filter(tables.keys(thing), function(name)
    return name ~= "id"
  end)
  return show_fields(thing, names)
end

-- Such as `reminder r2 "Dentist"`.
local function name_of(round, collection, id)
  local thing = world.find(round.before[collection], id)
  local label = thing and (thing.content or thing.title or thing.name)
  local noun = noun_of(round, collection)
  return (noun == id and "the " or noun .. " ") .. tostring(id) .. (label and " " .. pattern.show(label) or "")
end

local function misfits(fields, thing)
  return tables.filter(tables.keys(fields), function(name)
    return not pattern.matches(fields[name], thing[name])
  end)
end

local function show_change(round, change)
  if not change.before then
    return ("%s was created with %s"):format(with_article(noun_of(round, change.collection)), show_thing(change.after))
  end
  local name = name_of(round, change.collection, change.id)
  if not change.after then
    return name .. " was removed"
  end
  return ("%s was changed to %s"):format(
    name,
    show_fields(change.after, changes.disturbed({}, change.before, change.after))
  )
end

-- Takes from `strays` the one that comes closest to what was wanted: it is the same mistake, and is told once.
local function take_closest(strays, want, is_candidate)
  local best, fewest
  for i, stray in ipairs(strays) do
    if stray.collection == want.collection and is_candidate(stray) then
      local count = stray.after and #misfits(want.fields or {}, stray.after) or 0
      if not fewest or count < fewest then
        best, fewest = i, count
      end
    end
  end
  return best and table.remove(strays, best)
end

local function is_creation(change)
  return not change.before
end

local function not_created(round, want, strays)
  local noun = with_article(noun_of(round, want.collection))
  local expected = ("expected %s with %s"):format(noun, pattern.describe_fields(want.fields, round.lang))
  local stray = take_closest(strays, want, is_creation)
  if not stray then
    return "missing", expected .. "; none was created"
  end
  return "wrong_value",
    expected .. "; it was stored with " .. show_fields(stray.after, misfits(want.fields, stray.after))
end

local function wrongly_updated(want, own, strays)
  local successor = own.after and own or take_closest(strays, want, is_creation)
  if not successor then
    return "missing", "it was removed, and nothing replaced it"
  end
  local names = misfits(want.fields, successor.after)
  for _, name in ipairs(changes.disturbed(want.fields, own.before, successor.after)) do
    names[#names + 1] = name
  end
  return "wrong_value", (own.after and "it now has " or "its replacement has ") .. show_fields(successor.after, names)
end

local function not_changed(round, want, id, strays)
  local goal = want.verb == "removed" and "be removed" or "have " .. pattern.describe_fields(want.fields, round.lang)
  local expected = ("expected %s to %s; "):format(name_of(round, want.collection, id), goal)
  local own = take_closest(strays, want, function(stray)
    return stray.before and stray.id == id
  end)
  if own and want.verb == "updated" then
    local kind, what = wrongly_updated(want, own, strays)
    return kind, expected .. what
  elseif own then
    return "wrong_value", expected .. "instead " .. show_change(round, own)
  end
  local other = take_closest(strays, want, function(stray)
    return stray.before
  end)
  if other then
    return "wrong_target", expected .. "instead " .. show_change(round, other)
  end
  return "missing", expected .. "it was left as it was"
end

local function is_duplicate(round, stray)
  return not stray.before
    and tables.find(round.after[stray.collection], function(other)
      return other.id ~= stray.id and #changes.disturbed({}, other, stray.after) == 0
    end)
end

---@param comparison tevl.Comparison
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function explain.differences(comparison, round, fail)
  local strays = tables.append({}, comparison.strays)
  for _, unmet in ipairs(comparison.unmet) do
    if unmet.want.verb == "created" then
      fail(not_created(round, unmet.want, strays))
    else
      fail(not_changed(round, unmet.want, unmet.id, strays))
    end
  end
  for _, stray in ipairs(strays) do
    if is_duplicate(round, stray) then
      fail("duplicate", "a duplicate was left: " .. show_change(round, stray))
    else
      fail("stray", "nobody asked for this: " .. show_change(round, stray))
    end
  end
end

return explain
