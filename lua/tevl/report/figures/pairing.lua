-- Decides which group on one side of a comparison goes with which on the other.
local json = require("tevl.base").json
local tables = require("tevl.base").tables

local pairing = {}

local LIKENESS = { "model", "temperature", "lang", "field", "prompt", "base_url", "name" }

-- The one candidate that is most like the group, if there is just one.
local function closest(group, candidates)
  candidates = tables.filter(candidates, function(other)
    return other.suite == group.suite and other.kind == group.kind
  end)
  for _, aspect in ipairs(LIKENESS) do
    local alike = tables.filter(candidates, function(other)
      return other[aspect] == group[aspect]
    end)
    candidates = alike[1] and alike or candidates
  end
  return #candidates == 1 and candidates[1] or nil
end

---Of the groups that agree on these aspects, keeps the one that ran last.
---@param groups tevl.Group[]
---@param aspects string[]
---@return tevl.Group[] kept
---@return {newest: tevl.Group, older: tevl.Group[]}[] choices one for each group that displaced others
function pairing.newest(groups, aspects)
  local families, by_key = {}, {}
  for _, group in ipairs(groups) do
    local key = json.encode(tables.map(aspects, function(aspect)
      return group[aspect] or false
    end))
    if not by_key[key] then
      by_key[key] = {}
      families[#families + 1] = by_key[key]
    end
    table.insert(by_key[key], group)
  end
  local kept, choices = {}, {}
  for i, family in ipairs(families) do
    table.sort(family, function(a, b)
      return a.place < b.place or a.place == b.place and a.name < b.name
    end)
    kept[i] = table.remove(family)
    choices[#choices + 1] = family[1] and { newest = kept[i], older = family }
  end
  return kept, choices
end

---Pairs the groups that are each other's closest match.
---@param left tevl.Group[]
---@param right tevl.Group[]
---@return {a: tevl.Group, b: tevl.Group}[] pairs
---@return tevl.Group[] unpaired_left
---@return tevl.Group[] unpaired_right
function pairing.match(left, right)
  local matches, paired_left, paired_right = {}, {}, {}
  for _, a in ipairs(left) do
    local b = closest(a, right)
    if b and closest(b, left) == a then
      matches[#matches + 1], paired_left[a], paired_right[b] = { a = a, b = b }, true, true
    end
  end
  local function unpaired(groups, paired)
    return tables.filter(groups, function(group)
      return not paired[group]
    end)
  end
  return matches, unpaired(left, paired_left), unpaired(right, paired_right)
end

return pairing
