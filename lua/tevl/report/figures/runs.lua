-- Reads results files into runs: one row for each case, with shards joined.
local json = require("tevl.base").json
local row_of = require("tevl.report.figures.row").of
local setup = require "tevl.report.figures.setup"
local source = require("tevl.record").source
local stored = require("tevl.record").stored
local tables = require("tevl.base").tables

local runs = {}

---@class tevl.StoredRun
---@field setup tevl.Setup
---@field id? string
---@field paths string[] more than one for a sharded run
---@field origins {path: string, run: integer}[] what the rows of each file have in common
---@field timestamp? string of its first record
---@field started number the same, in seconds; 0 if unknown
---@field rows tevl.Row[] in the order of their cases' ids
---@field planned? integer
---@field judge? string the judge's version
---@field unnamed boolean a simulated model that stood in because none was named
---@field missing_shards string[] such as "2/4"
---@field partial? boolean set when it is pooled, as is the next
---@field copy_of? string the file of an earlier run with the same id and start

local MAX_SHARDS = 100000

-- The bulk of a record, which no figure needs.
local TRANSCRIPT =
  tables.set { "conversation", "world", "collections", "rounds", "exchanges", "tool_responses", "evidence" }

local function seconds(timestamp)
  local year, month, day, hour, minute, second, zone = (timestamp or ""):match(
    "^(%d%d%d%d)-(%d%d)-(%d%d)[T ](%d%d):(%d%d):(%d%d%.?%d*)(.*)"
  )
  if not year then
    return 0
  end
  local sign, zone_hours, zone_minutes = zone:match("^([+-])(%d%d):?(%d%d)")
  local ahead = sign and (zone_hours * 60 + zone_minutes) * (sign == "-" and -1 or 1) or 0
  -- Only the order matters, and midday in standard time is the same distance from UTC on every date.
  local midday = os.time { year = year, month = month, day = day, isdst = false }
  return midday + (hour * 60 + minute - ahead) * 60 + second
end

local function older(a, b)
  if a.started ~= b.started then
    return a.started < b.started
  end
  -- Without the extension, a name sorts before the same name with a suffix.
  local first, second = a.paths[1]:gsub("%.%a+$", ""), b.paths[1]:gsub("%.%a+$", "")
  if first ~= second then
    return first < second
  end
  return a.rows[1].line < b.rows[1].line
end

local function new_run(record, path)
  local timestamp = stored.text(record.timestamp)
  local shard, shards = tostring(record.shard):match("^(%d+)/(%d+)$")
  -- Rows inherit these two fields, which halves the size of most.
  local origin = { path = path, run = 0 }
  origin.__index = origin
  return {
    origins = { origin },
    setup = setup.of(record, path),
    id = stored.text(record.run_id),
    paths = { path },
    timestamp = timestamp,
    started = seconds(timestamp),
    planned = type(record.planned) == "number" and math.tointeger(record.planned) or nil,
    unnamed = record.default_model == true,
    shard = shard and tonumber(shard),
    shards = shards and math.min(MAX_SHARDS, tonumber(shards)),
    missing_shards = {},
    rows = {},
    index = {}, -- by case id, while the run is being read
  }
end

-- A later line replaces an earlier error; any other repeat of a case is left out.
local function add(run, row, problems)
  local place = run.index[row.case.id]
  if not place then
    run.rows[#run.rows + 1] = row
    run.index[row.case.id] = #run.rows
  elseif run.rows[place].error then
    run.rows[place] = row
  else
    local first = run.rows[place]
    local at = first.path == row.path and "line " .. first.line or first.path .. ":" .. first.line
    local message = ("case %s is repeated: it already finished at %s"):format(row.case.id, at)
    problems[#problems + 1] = { path = row.path, line = row.line, message = message }
  end
end

-- A file is one run, but people also concatenate files.
local function identity_of(record, path)
  return {
    setup.model(record, path),
    record.keyword == true,
      -- An error record may be written before it is known that the model takes no temperature.
    not record.run_id and record.temperature or false,
    record.run_id or false,
    record.shard or false,
    record.suite or false,
  }
end

-- Finds the run of each record in one file. Neighbours are nearly always of the same run.
local function run_finder(path, parts)
  local by_identity, previous, key = {}, nil, ""
  return function(record)
    local identity = identity_of(record, path)
    if not tables.equal(identity, previous) then
      previous, key = identity, json.encode(identity)
    end
    if not by_identity[key] then
      by_identity[key] = new_run(record, path)
      parts[#parts + 1] = by_identity[key]
    end
    return by_identity[key]
  end
end

local function read_file(path, state)
  local run_of = run_finder(path, state.parts)
  local function on_record(record, line, offset)
    local run, row = run_of(record), row_of(record, state.cases)
    row.line, row.offset = line, offset
    setmetatable(row, run.origins[1])
    if not row.error and not run.finished then -- an error record may lack what tells the kind of suite
      run.finished, run.setup = true, setup.of(record, path)
      run.judge = record.judge_version ~= nil and json.encode(record.judge_version):gsub('"', "") or nil
    end
    add(run, row, state.problems)
    if state.inspect then
      state.inspect(record, row)
    end
  end
  source.each(path, on_record, function(problem)
    state.problems[#state.problems + 1] = problem
  end, state.omit)
end

local function absorb(run, part, problems)
  run.paths[#run.paths + 1], run.origins[#run.origins + 1] = part.paths[1], part.origins[1]
  run.judge, run.present[part.shard] = run.judge or part.judge, true
  for _, row in ipairs(part.rows) do
    add(run, row, problems)
  end
end

-- The same sharded command gives the same run id each time, so a shard joins the oldest run that still lacks it.
local function join_shards(parts, problems)
  local joined, candidates = {}, {}
  for _, part in ipairs(parts) do
    local host
    if part.shard then
      local key = json.encode { part.id or "", part.shards, part.setup }
      candidates[key] = candidates[key] or {}
      for _, run in ipairs(candidates[key]) do
        local same_judge = not (run.judge and part.judge) or run.judge == part.judge
        host = host or (same_judge and not run.present[part.shard] and run or nil)
      end
      if not host then
        part.present = { [part.shard] = true }
        table.insert(candidates[key], part)
      end
    end
    if host then
      absorb(host, part, problems)
    else
      joined[#joined + 1] = part
    end
  end
  return joined
end

local function finish(run)
  if run.shards and #run.rows < (run.planned or math.huge) then
    for shard = 1, run.shards do
      if not run.present[shard] then
        table.insert(run.missing_shards, shard .. "/" .. run.shards)
      end
    end
  end
  -- Episodes finish in any order; figures must not depend on it, even in their last digit.
  table.sort(run.rows, function(a, b)
    return a.case.order < b.case.order
  end)
  table.sort(run.paths)
  run.index, run.present, run.finished, run.shard, run.shards = nil, nil, nil, nil, nil
end

---Reads every run in these files.
---@param files string[]
---@param inspect? fun(record: table, row: tevl.Row) sees each record before it is dropped
---@return tevl.StoredRun[] runs oldest first
---@return tevl.Problem[] problems the lines that were left out
function runs.read(files, inspect)
  local state = { parts = {}, problems = {}, cases = {}, inspect = inspect }
  state.omit = not inspect and TRANSCRIPT or nil
  for _, path in ipairs(files) do
    read_file(path, state)
  end
  table.sort(state.parts, older)
  local joined = join_shards(state.parts, state.problems)
  for _, run in ipairs(joined) do
    finish(run)
  end
  return joined, state.problems
end

---Says what a partial run lacks, as in "52 of 70 cases; shard 2/4 is missing".
---@param run tevl.StoredRun
---@return string
function runs.shortfall(run)
  local missing, words = run.missing_shards, ("%d of %s cases"):format(#run.rows, run.planned or "its")
  if #missing > 4 then
    return ("%s; %d shards are missing, the first %s"):format(words, #missing, missing[1])
  elseif #missing > 1 then
    return ("%s; shards %s are missing"):format(words, table.concat(missing, ", "))
  end
  return missing[1] and ("%s; shard %s is missing"):format(words, missing[1]) or words
end

return runs
