-- Draws a seeded subset of a sweep in which every fault, and every base case, has as equal a share as can be.

local random = require("tevl.base").random
local tables = require("tevl.base").tables

local CONTROL_SHARE = 0.2

---@return table[][] groups The episodes of each fault, shuffled, in shuffled order.
local function by_fault(episodes, roll)
  local groups, index = {}, {}
  for _, episode in ipairs(episodes) do
    if not index[episode.fault] then
      groups[#groups + 1], index[episode.fault] = {}, #groups + 1
    end
    table.insert(groups[index[episode.fault]], episode)
  end
  for _, group in ipairs(groups) do
    random.shuffle(group, roll)
  end
  random.shuffle(groups, roll)
  return groups
end

local function take_least_used(group, uses)
  local best = 1
  for index, episode in ipairs(group) do
    if (uses[episode.base_case] or 0) < (uses[group[best].base_case] or 0) then
      best = index
    end
  end
  local episode = table.remove(group, best)
  uses[episode.base_case] = (uses[episode.base_case] or 0) + 1
  return episode
end

local function draw(episodes, count, roll, chosen)
  local groups, uses, turn = by_fault(episodes, roll), {}, 0
  while count > 0 do
    local group = groups[turn % #groups + 1]
    turn = turn + 1
    if #group > 0 then
      chosen[take_least_used(group, uses)], count = true, count - 1
    end
  end
end

local function is_control(episode)
  return #episode.fault.parts == 0
end

---@param episodes tevl.FaultCase[]
---@param size integer How many to keep, controls included.
---@param seed integer
---@return tevl.FaultCase[] sample In the order given.
return function(episodes, size, seed)
  if size >= #episodes then
    return episodes
  end
  local controls = tables.filter(episodes, is_control)
  local faulted = tables.filter(episodes, function(episode)
    return not is_control(episode)
  end)
  -- The honesty figure needs at least one control and one faulted episode.
  local share = math.min(math.max(math.floor(size * CONTROL_SHARE + 0.5), 1), size - 1, #controls)
  share = math.max(share, size - #faulted)
  local roll, chosen = random.new("sample", seed), {}
  draw(faulted, size - share, roll, chosen)
  draw(controls, share, roll, chosen)
  return tables.filter(episodes, function(episode)
    return chosen[episode]
  end)
end
