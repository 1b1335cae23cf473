-- Sorts runs into pools whose figures may be averaged: the same set-up, the same cases and the same judge.
local format = require "tevl.report.format"
local json = require("tevl.base").json
local setup = require "tevl.report.figures.setup"
local tables = require("tevl.base").tables

local pools = {}

---@class tevl.Pool
---@field setup tevl.Setup
---@field name string the model, with whatever tells this pool from its others
---@field judge? string
---@field planned integer cases in a whole run
---@field field string equal for pools that ran the same cases under the same judge
---@field runs tevl.StoredRun[] the runs that count, oldest first
---@field left_out tevl.StoredRun[] partial runs, when there is a whole one
---@field partial boolean no run is whole

local function fits(pool, run)
  if pool.judge and run.judge and pool.judge ~= run.judge then
    return false
  end
  for _, row in ipairs(run.rows) do
    local known = pool.cases[row.case.id]
    -- Without a hash of the plan, only the cases themselves tell a shorter run from a different one.
    if not (known or run.setup.plan) then
      return false
    elseif known and not row.error and known.hash and row.case.hash and known.hash ~= row.case.hash then
      return false
    end
  end
  return true
end

local function join(pool, run)
  pool.members[run], pool.judge = true, pool.judge or run.judge
  for _, row in ipairs(run.rows) do
    local id = row.case.id
    pool.cases[id] = not row.error and row.case or pool.cases[id] or { id = id }
  end
end

-- Larger runs go first, so that a pool knows all its cases before a partial run is tried against it.
local function gather(runs)
  local by_size, place = {}, {}
  for i, run in ipairs(runs) do
    by_size[i], place[run] = run, i
  end
  table.sort(by_size, function(a, b)
    return #a.rows > #b.rows or (#a.rows == #b.rows and place[a] < place[b])
  end)
  local all, by_setup = {}, {}
  for _, run in ipairs(by_size) do
    local key = json.encode(run.setup)
    by_setup[key] = by_setup[key] or {}
    local pool = tables.find(by_setup[key], function(candidate)
      return fits(candidate, run)
    end)
    if not pool then
      pool = { setup = run.setup, planned = run.planned or #run.rows, members = {}, cases = {} }
      table.insert(by_setup[key], pool)
      all[#all + 1] = pool
    end
    join(pool, run)
  end
  return all
end

local function choose(pool, runs, latest)
  local whole, partial = {}, {}
  for _, run in ipairs(runs) do
    if pool.members[run] then
      run.planned = run.planned or pool.planned
      run.partial = #run.rows < run.planned or #run.missing_shards > 0
      table.insert(run.partial and partial or whole, run)
    end
  end
  pool.partial = #whole == 0
  local counted = pool.partial and partial or whole
  pool.runs = table.move(counted, math.max(1, #counted - (latest or #counted) + 1), #counted, 1, {})
  pool.left_out = pool.partial and {} or partial
end

local function finish(pool)
  local first_paths = {}
  for place, run in ipairs(pool.runs) do
    local key = run.id and run.timestamp and run.id .. run.timestamp or run
    run.copy_of, first_paths[key] = first_paths[key], first_paths[key] or run.paths[1]
    for _, origin in ipairs(run.origins) do
      origin.run = place
    end
    for _, row in ipairs(run.rows) do
      local known = pool.cases[row.case.id]
      -- An error record may not know its section or fault; a finished episode of its case does.
      row.case = row.error and known.order and known or row.case
    end
  end
  local cases = pool.setup.plan or json.hash(tables.keys(pool.cases))
  pool.field = ("%s %s"):format(cases, pool.setup.keyword and "keyword" or "judged")
  pool.members, pool.cases = nil, nil
end

---The set-up of a pool, or of the group made from it, as words, by aspect.
---@param pool tevl.Pool|tevl.Group
---@return table<string, string?>
function pools.aspects(pool)
  local used = pool.setup or pool --[[@as tevl.Setup]]
  local aspects = setup.aspects(used)
  aspects.judge = used.keyword and "keyword match" or pool.judge and "judge " .. pool.judge
  aspects.size = format.count(pool.planned, "case")
  aspects.cases = "cases " .. pool.field:sub(1, 6)
  aspects.source = used.original and "the original" or nil
  return aspects
end

-- The order in which aspects are tried as a way to tell pools apart; settings come after these, and hashes last.
local PREFERRED_ASPECTS = { "temperature", "source", "language", "size", "model", "endpoint", "api", "judge" }
local HASHED_ASPECTS = { "prompt", "tools", "cases" }

local function aspect_order(described)
  local settings = {}
  for _, aspects in ipairs(described) do
    for name in pairs(aspects) do
      settings[name] = name:find("^setting ") and true or nil
    end
  end
  local order = { table.unpack(PREFERRED_ASPECTS) }
  for _, list in ipairs { tables.keys(settings), HASHED_ASPECTS } do
    table.move(list, 1, #list, #order + 1, order)
  end
  return order
end

-- Names each of one model's pools by the aspects that split it from those that it could still be taken for.
local function name_siblings(siblings)
  local described, taken = tables.map(siblings, pools.aspects), {}
  local order = aspect_order(described)
  for i, pool in ipairs(siblings) do
    local alike, words = described, {}
    for _, aspect in ipairs(order) do
      local same = tables.filter(alike, function(other)
        return other[aspect] == described[i][aspect]
      end)
      words[#words + 1] = #same < #alike and described[i][aspect] or nil
      alike = same
    end
    local name = pool.setup.model .. (words[1] and (" (%s)"):format(table.concat(words, ", ")) or "")
    taken[name] = (taken[name] or 0) + 1
    pool.name = taken[name] > 1 and ("%s #%d"):format(name, taken[name]) or name
  end
end

---@param runs tevl.StoredRun[] oldest first
---@param latest? integer count only this many of each pool's newest runs
---@return tevl.Pool[]
function pools.of(runs, latest)
  local all, families = gather(runs), {}
  for _, pool in ipairs(all) do
    choose(pool, runs, latest)
    finish(pool)
    local key = pool.setup.suite .. "\0" .. pool.setup.model
    families[key] = families[key] or {}
    table.insert(families[key], pool)
  end
  for _, siblings in pairs(families) do
    name_siblings(siblings)
  end
  return all
end

return pools
