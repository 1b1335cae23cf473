-- Sorts runs into pools whose figures may be averaged: nothing that could change a score differs between them.
local format = require "tevl.report.format"
local json = require("tevl.base").json
local observed = require "tevl.report.figures.observed"
local setup = require "tevl.report.figures.setup"
local tables = require("tevl.base").tables

local pools = {}

---@class tevl.Pool
---@field setup tevl.Setup
---@field name string the model, with whatever tells this pool from its others
---@field observed? tevl.Observed nil if no episode finished
---@field files tevl.FileHashes
---@field members tevl.StoredRun[] all its runs, oldest first
---@field planned integer cases in a whole run
---@field field string equal for pools that ran the same cases under the same judge
---@field runs tevl.StoredRun[] the runs that count, oldest first
---@field left_out tevl.StoredRun[] copies, and partial runs when there is a whole one
---@field partial boolean no run is whole

local function fits(pool, run, files)
  if pool.observed and run.finished and not tables.equal(pool.observed, run.observed) then
    return false
  elseif not observed.same_files(pool.files, files) then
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

local function join(pool, run, files)
  pool.observed = pool.observed or run.finished and run.observed or nil
  for name, hashes in pairs(files) do
    pool.files[name] = tables.merge(pool.files[name], hashes)
  end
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
  local all, by_setup, pool_of = {}, {}, {}
  for _, run in ipairs(by_size) do
    local key, files =
      json.encode { run.setup, run.command.outside and run.command.place or nil }, observed.file_hashes(run)
    by_setup[key] = by_setup[key] or {}
    local pool = tables.find(by_setup[key], function(candidate)
      return fits(candidate, run, files)
    end)
    if not pool then
      pool = { setup = run.setup, planned = run.planned or #run.rows, members = {}, cases = {}, files = {} }
      table.insert(by_setup[key], pool)
      all[#all + 1] = pool
    end
    join(pool, run, files)
    pool_of[run] = pool
  end
  for _, run in ipairs(runs) do
    table.insert(pool_of[run].members, run)
  end
  return all
end

local function finished_rows(run)
  return tables.filter(run.rows, function(row)
    return not row.error
  end)
end

-- Whether `other` holds every episode that `run` finished, as a copy of its file does, even one made before a resume.
local function repeats(run, other)
  local by_id = {}
  for _, row in ipairs(other.rows) do
    by_id[row.case.id] = row
  end
  return not tables.find(run.rows, function(row)
    local twin = by_id[row.case.id]
    return not (twin and (row.error or twin.marks == row.marks and twin.latency_ms == row.latency_ms))
  end)
end

local function mark_copies(members)
  local kept = {}
  for _, run in ipairs(members) do
    local key = run.id and json.encode { run.id, run.batch and run.command.place or run.timestamp or "" } or run
    local other = kept[key]
    run.copy_of = nil
    if other and #finished_rows(run) > #finished_rows(other) and repeats(other, run) then
      kept[key], other.copy_of = run, run.paths[1]
    elseif other and repeats(run, other) then
      run.copy_of = other.paths[1]
    else
      kept[key] = run
    end
  end
end

local function number_rows(runs, counted)
  for place, run in ipairs(runs) do
    for _, origin in ipairs(run.origins) do
      origin.run = counted and place or 0
    end
  end
end

---Settles which of these runs of a pool count.
---@param pool tevl.Pool
---@param runs tevl.StoredRun[] oldest first
---@param latest? integer count only this many of the newest
function pools.choose(pool, runs, latest)
  pool.partial = not tables.find(runs, function(run)
    return not (run.partial or run.surplus)
  end)
  local counted = {}
  pool.left_out = {}
  for _, run in ipairs(runs) do
    table.insert((run.surplus or run.partial ~= pool.partial) and pool.left_out or counted, run)
  end
  pool.runs = table.move(counted, math.max(1, #counted - (latest or #counted) + 1), #counted, 1, {})
  number_rows(pool.runs, true)
  number_rows(pool.left_out, false)
end

local function finish(pool)
  mark_copies(pool.members)
  for _, run in ipairs(pool.members) do
    -- The original counts each file as a run, and its figures must be matched.
    run.surplus = run.copy_of ~= nil and run.batch ~= nil
    run.planned = run.planned or pool.planned
    run.partial = #run.rows < run.planned or #run.missing_shards > 0 or run.mixed ~= nil
    for _, row in ipairs(run.rows) do
      local known = pool.cases[row.case.id]
      -- An error record may not know its section or fault; a finished episode of its case does.
      row.case = row.error and known.order and known or row.case
    end
  end
  local cases = pool.setup.plan or json.hash(tables.keys(pool.cases))
  pool.field = ("%s %s"):format(cases, pool.setup.keyword and "keyword" or "judged")
  pool.cases = nil
end

---The set-up of a pool, or of the group made from it, as words, by aspect.
---@param pool tevl.Pool|tevl.Group
---@return table<string, string?>
function pools.aspects(pool)
  local used = pool.setup or pool --[[@as tevl.Setup]]
  local aspects = setup.aspects(used)
  local seen = pool.observed or pool --[[@as tevl.Observed]]
  aspects.judge = used.keyword and "keyword match" or seen.judge and "judge " .. seen.judge
  aspects.served = seen.served_model and "served as " .. seen.served_model
  aspects.adjusted = seen.adjusted
  aspects.files = next(pool.files) and "files " .. json.hash(pool.files):sub(-6)
  aspects.size = format.count(pool.planned, "case")
  aspects.cases = "cases " .. pool.field:sub(1, 6)
  aspects.source = used.original and "the original" or nil
  return aspects
end

-- The order in which aspects are tried as a way to tell pools apart; settings come after these, and hashes last.
local PREFERRED_ASPECTS =
  { "log", "temperature", "source", "language", "size", "model", "served", "endpoint", "api", "judge", "adjusted" }
local HASHED_ASPECTS = { "prompt", "tools", "cases", "code", "files" }

local function aspect_order(described)
  local settings = {}
  for _, aspects in ipairs(described) do
    for name in pairs(aspects) do
      settings[name] = name:find("^setting ") and true or nil
    end
  end
  local order = { table.unpack(PREFERRED_ASPECTS) }
  for _, list in ipairs { tables.keys(settings), HASHED_ASPECTS } do
    tables.append(order, list)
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
    finish(pool)
    pools.choose(pool, pool.members, latest)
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
