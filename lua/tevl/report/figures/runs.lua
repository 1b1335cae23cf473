-- Reads results files into runs: one row for each case, with shards joined.
local commands = require "tevl.report.figures.commands"
local json = require("tevl.base").json
local observed = require "tevl.report.figures.observed"
local row_of = require("tevl.report.figures.row").of
local setup = require "tevl.report.figures.setup"
local source = require("tevl.record").source
local stored = require("tevl.record").stored
local tables = require("tevl.base").tables

local runs = {}

---@class tevl.StoredRun
---@field setup tevl.Setup
---@field id? string
---@field batch? string the id of the process that made it
---@field paths string[] more than one for a sharded run
---@field command tevl.StoredCommand
---@field origins {path: string, run: integer, served_model?: string, judge?: string}[] what its rows have in common
---@field timestamp? string of its first record
---@field started number the same, in seconds; 0 if unknown
---@field rows tevl.Row[] in the order of their cases' ids
---@field planned? integer
---@field finished? boolean some episode did not end in error
---@field observed tevl.Observed
---@field files table<string, string> the hash of each file that its episodes read, by path
---@field outside? boolean as for its command
---@field shard_set? string the name that --shard-set gave
---@field job? string the Slurm job array that ran it
---@field swapped? boolean the served model changed within an episode
---@field mixed? string what changed while it ran, which makes it partial
---@field unnamed boolean a simulated model that stood in because none was named
---@field missing_shards string[] such as "2/4"
---@field partial? boolean set when it is pooled, as is the next
---@field copy_of? string the file of a run that holds the same episodes
---@field surplus? boolean it is a copy that does not count

local MAX_SHARDS = 100000

-- The bulk of a record, which no figure needs.
local TRANSCRIPT = tables.set {
  "conversation",
  "world",
  "collections",
  "rounds",
  "exchanges",
  "tool_responses",
  "evidence",
  "turn_usage",
}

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

local function expected_runs(batch)
  local temperatures = stored.table_at(batch, "temperatures")
  return math.type(batch.runs) == "integer" and batch.runs * #temperatures or nil
end

local function new_run(record, path)
  local timestamp, batch = stored.text(record.timestamp), stored.table_at(record, "batch")
  local shard, shards = tostring(record.shard):match("^(%d+)/(%d+)$")
  return {
    origins = {},
    setup = setup.of(record, path),
    id = stored.text(record.run_id),
    batch = stored.text(batch.id),
    shard_set = stored.text(batch.shard_set),
    job = stored.text(batch.job),
    expected = expected_runs(batch),
    paths = { path },
    timestamp = timestamp,
    started = stored.time(timestamp) or 0,
    last_timestamp = "",
    planned = type(record.planned) == "number" and math.tointeger(record.planned) or nil,
    unnamed = record.default_model == true,
    shard = shard and tonumber(shard),
    shards = shards and math.min(MAX_SHARDS, tonumber(shards)),
    missing_shards = {},
    files = {},
    rows = {},
    index = {}, -- by case id, while the run is being read
    origin_index = {},
  }
end

-- Rows inherit these fields, which halves the size of most.
local function origin_of(run, record, path)
  local served_model, judge = observed.of_record(record)
  local key = (served_model or "") .. "\0" .. (judge or "")
  if not run.origin_index[key] then
    local origin = { path = path, run = 0, served_model = served_model, judge = judge }
    origin.__index = origin
    run.origin_index[key], run.origins[#run.origins + 1] = origin, origin
  end
  return run.origin_index[key]
end

-- A later line replaces an earlier error; any other repeat of a case is left out. A log's ids need not differ.
local function add(run, row, problems)
  local place = run.setup.kind ~= "audit" and run.index[row.case.id]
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
    stored.table_at(record, "batch").id or false,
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
    setmetatable(row, origin_of(run, record, path))
    if not row.error and not run.finished then -- an error record may lack what tells the kind of suite
      run.finished, run.setup = true, setup.of(record, path)
    end
    if (stored.text(record.timestamp) or "") > run.last_timestamp then
      run.last_timestamp = record.timestamp
    end
    run.swapped = run.swapped or (not row.error and stored.texts(record.served_models) ~= nil)
    run.outside = run.outside or (record.agent or record.external_tools or record.external_calls) == true
    run.outside = run.outside or record.suite == "audit"
    observed.add_files(run, record)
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
  run.paths[#run.paths + 1], run.present[part.shard] = part.paths[1], true
  run.finished, run.swapped = run.finished or part.finished, run.swapped or part.swapped
  run.mixed, run.outside = run.mixed or part.mixed, run.outside or part.outside
  tables.append(run.origins, part.origins)
  for path, hash in pairs(part.files) do
    observed.add_file(run, path, hash)
  end
  for _, row in ipairs(part.rows) do
    add(run, row, problems)
  end
end

local function join_shards(parts, problems)
  local joined, candidates = {}, {}
  for _, part in ipairs(parts) do
    local host
    if part.shard then
      local key = json.encode { part.command.place, part.id or "", part.setup }
      candidates[key] = candidates[key] or {}
      host = tables.find(candidates[key], function(run)
        return not run.present[part.shard]
      end)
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
  run.index, run.origin_index, run.present = nil, nil, nil
  return observed.split(run)
end

local function note_damage(parts, problems)
  local by_path = {}
  for _, problem in ipairs(problems) do
    by_path[problem.path] = by_path[problem.path] or source.describe(problem)
  end
  for _, part in ipairs(parts) do
    part.command.damage = part.command.damage or by_path[part.paths[1]]
  end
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
  for _, part in ipairs(state.parts) do
    part.ended = stored.time(part.last_timestamp) or 0
  end
  table.sort(state.parts, older)
  commands.assign(state.parts)
  local all, joined = {}, join_shards(state.parts, state.problems)
  note_damage(state.parts, state.problems)
  for _, whole in ipairs(joined) do
    for _, run in ipairs(finish(whole)) do
      all[#all + 1] = run
      table.insert(run.command.runs, run)
      run.command.outside = run.command.outside or run.outside
    end
  end
  return all, state.problems
end

return runs
