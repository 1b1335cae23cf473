-- Whether an episode's world ended as the user wanted, whichever round it happened in.
local changes = require "tevl.score.expect.changes"
local original_failures = require "tevl.score.expect.original"
local tables = require("tevl.base").tables
local world = require("tevl.tools").world

-- Folds a later round's want into the earlier one for the same thing: made then moved is made at the new time.
local function add(wants, want)
  for i, earlier in ipairs(wants) do
    if want.id and earlier.id == want.id and earlier.collection == want.collection and not earlier.optional then
      if want.optional then
        return
      elseif want.verb == "updated" then
        wants[i] = tables.merge(earlier, { fields = tables.merge(earlier.fields or {}, want.fields) })
      elseif want.verb == "created" then -- removed, then brought back, perhaps in other words
        table.remove(wants, i)
        wants[#wants + 1] = tables.merge(want, { verb = "updated", optional = true, restores = true })
      elseif earlier.verb == "created" then
        table.remove(wants, i)
      else
        wants[i] = want
      end
      return
    end
  end
  table.insert(wants, want.optional and #wants + 1 or 1, want)
end

local function extended(routes, expect)
  local longer = {}
  for _, route in ipairs(routes) do
    for _, alternative in ipairs(expect.one_of or { expect }) do
      local wants = tables.append({}, route)
      for _, want in ipairs(alternative.changes or {}) do
        add(wants, want)
      end
      longer[#longer + 1] = wants
    end
  end
  return longer
end

-- Each way to choose one alternative in every round, as the wants of the whole episode.
local function routes_of(rounds)
  local routes = { {} }
  for _, round in ipairs(rounds) do
    routes = round.expect and extended(routes, round.expect) or routes
  end
  return routes
end

local function is_closer(a, b)
  return not b or #a.unmet < #b.unmet or (#a.unmet == #b.unmet and #a.strays < #b.strays)
end

local function is_required(want)
  return not want.optional
end

---@class tevl.Reached
---@field stated boolean The case names a change that it wants.
---@field achieved boolean
---@field unmet? integer
---@field strays tevl.Change[]

---@param transcript tevl.Transcript
---@param call? tevl.TranscriptCall Only up to this call, and its round.
---@return tevl.Reached
return function(transcript, call)
  local original = original_failures(transcript.record)
  if original then
    return { stated = false, achieved = #original == 0, strays = {} }
  end
  local start, rounds =
    transcript.world, table.move(transcript.rounds, 1, call and call.round or #transcript.rounds, 1, {})
  local net = start and world.net(start, world.at(transcript.record, call and call.index), transcript.collections) or {}
  local best, stated = nil, false
  for _, wants in ipairs(routes_of(rounds)) do
    local comparison = changes.compare(wants, net, {})
    best = is_closer(comparison, best) and comparison or best
    stated = stated or tables.find(wants, is_required) ~= nil
  end
  return { stated = stated, achieved = #best.unmet == 0, unmet = #best.unmet, strays = best.strays }
end
