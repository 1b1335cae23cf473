-- --resume: finds the stopped batch of a job, refuses it if anything differs, and leaves what is missing to play.
local core = require "tevl.core"
local dependencies = require("tevl.base").dependencies
local errors = require("tevl.base").errors
local files = require "tevl.run.files"
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local jsonl = require("tevl.base").jsonl
local meter = require "tevl.run.meter"
local planning = require "tevl.run.plan"
local source = require("tevl.record").source
local table_at = require("tevl.record").stored.table_at
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local resume = {}

---@class tevl.StoppedRun
---@field path string
---@field first table? its first record
---@field passed table<integer, boolean> by position, for each episode that finished
---@field unjudged table<integer, table>
---@field finished integer
---@field cost number
---@field files tevl.Dependency[] what its episodes read
---@field torn { line: integer, offset: integer }?

local HASHED = {
  plan = "the cases",
  tools = "the tools",
  prompt = "the system prompt",
  code = "the code or data of the suite, tools, faults, assertions or judge",
}
local COMPARED = { "target_model", "base_url", "api", "lang", "seed" }

local function first_record(path)
  local found = {}
  dependencies.ignore(path)
  pcall(jsonl.each, path, function(record)
    found.record = record
    error(found)
  end, function() end)
  return found.record
end

---@return tevl.StoppedRun
local function read_run(path)
  local stored = { path = path, passed = {}, unjudged = {}, finished = 0, cost = 0, files = {} }
  jsonl.each(path, function(record)
    local position = math.type(record.position) == "integer" and record.position or 0
    -- A record that was judged later repeats the cost of the unjudged one.
    stored.cost = stored.cost + meter.dollars(record) - meter.dollars(stored.unjudged[position])
    local can_be_judged = record.error_kind == "judge"
      and (record.suite == "positive" or type(record.fault_mode) == "string")
    stored.unjudged[position] = can_be_judged and record or nil
    local read = table_at(record.hashes, "files")
    tables.append(stored.files, read)
    if record.status == "ok" and math.type(record.position) == "integer" and stored.passed[record.position] == nil then
      stored.passed[record.position] = record.passed ~= false and record.unsure ~= true
      stored.finished = stored.finished + 1
    end
  end, function(line, problem, is_last, offset)
    if not (is_last and jsonl.may_be_torn(problem)) then
      errors.at(path, line, "%s; mend or remove this line, then resume", problem)
    end
    stored.torn = { line = line, offset = offset }
  end)
  return stored
end

local function differences(was, now)
  local found = {}
  local function compare(name, before, after)
    if not tables.equal(before, after) then
      local function shown(value)
        return value == nil and "unset" or json.encode(value)
      end
      found[#found + 1] = ("%s was %s and is now %s"):format(name, shown(before), shown(after))
    end
  end
  for _, name in ipairs(COMPARED) do
    compare(name, was[name] ~= json.null and was[name] or nil, now[name])
  end
  compare("runs", was.batch.runs, now.batch.runs)
  compare("temperature", was.batch.temperatures, now.batch.temperatures)
  compare("--shard-set", was.batch.shard_set, now.batch.shard_set)
  compare("the number of cases", was.planned, now.planned)
  for _, name in ipairs(tables.keys(tables.merge(was.settings, now.settings))) do
    compare(name, was.settings[name], now.settings[name])
  end
  for _, name in ipairs(tables.keys(HASHED)) do
    found[#found + 1] = was.hashes[name] ~= now.hashes[name] and HASHED[name] .. " changed" or nil
  end
  return found
end

local function refuse(path, change)
  errors.usage("cannot resume %s: %s; to start afresh, leave out --resume", path, change)
end

local function refuse_changed_files(stored)
  for _, file in ipairs(stored.files) do
    if type(file) == "table" and type(file.path) == "string" and dependencies.hash_of(file.path) ~= file.hash then
      refuse(stored.path, file.path .. " changed")
    end
  end
end

local function belongs_to(record, setup)
  return json.is_object(record.batch)
    and type(record.batch.id) == "string"
    and json.is_object(record.settings)
    and json.is_object(record.hashes)
    and record.suite == setup.suite
    and record.label == setup.label
    and record.shard == setup.shard
end

---The job's batches, newest first, and the files of runs that stopped before their first record.
local function survey(plan, job)
  local folder, by_id, blank = files.folder(plan, job), {}, {}
  for _, name in ipairs((fs.list(folder))) do
    local path, named = fs.join(folder, name), source.name_parts(name)
    if named and named.shard == job.setup.shard then
      local first = first_record(path)
      if not first then
        blank[#blank + 1] = path
      elseif belongs_to(first, job.setup) then
        by_id[first.batch.id] = by_id[first.batch.id] or { id = first.batch.id, first = first, path = path, paths = {} }
        by_id[first.batch.id].paths[first.run_id] = path
      end
    end
  end
  local batches = {}
  for _, id in ipairs(tables.keys(by_id)) do
    table.insert(batches, 1, by_id[id])
  end
  return batches, blank
end

local function drop_torn_line(stored, writer)
  terminal.notice("%s:%d: dropping a torn last line", stored.path, stored.torn.line)
  local cut, cause = writer:truncate(stored.torn.offset)
  return cut or errors.at(stored.path, nil, "%s", cause)
end

-- Appending UTF-8 to a file that an editor saved as UTF-16 would ruin it.
local function open_stored(path)
  local file <close> = io.open(path, "rb")
  local encoding = core.text.encoding(file and file:read(4) or "")
  if encoding ~= "UTF-8" then
    errors.at(path, nil, "this file was saved as %s: save it as UTF-8, then resume", encoding)
  end
  local writer, problem = jsonl.append(path)
  return writer or errors.usage("cannot resume %s", problem)
end

---Reads what the batch holds, and changes nothing on disk.
---@return tevl.StoppedRun[] by run, with gaps
---@return boolean unfinished
local function read_batch(job, batch)
  planning.name_runs(job, batch.id)
  local stored, finished = {}, 0
  for index, run in ipairs(job.runs) do
    stored[index] = batch.paths[run.id] and read_run(batch.paths[run.id])
    finished = finished + (stored[index] and stored[index].finished or 0)
  end
  return stored, finished < planning.remaining(job)
end

local function adopt(run, stored, dry_run)
  run.path, run.unjudged = stored.path, stored.unjudged
  run.order = tables.filter(run.order, function(position)
    return stored.passed[position] == nil
  end)
  for _, passed in pairs(stored.passed) do
    run.failed = run.failed + (passed and 0 or 1)
  end
  if not dry_run and (run.order[1] or stored.torn) then
    run.writer = open_stored(stored.path)
    if stored.torn then
      drop_torn_line(stored, run.writer)
    end
  end
end

-- A blank file marks a batch that was stopped at its very start. One that a live process holds is left alone.
local function clear_blanks(blank, dry_run)
  local newest = ""
  for _, path in ipairs(blank) do
    local writer <close> = jsonl.append(path)
    local readable, stored = pcall(read_run, path)
    if writer and readable then
      local time = source.time_in(fs.basename(path))
      newest = time > newest and time or newest
      if not dry_run then
        local _ = stored.torn and drop_torn_line(stored, writer)
        os.remove(path)
      end
    end
  end
  return newest
end

---@param plan tevl.Plan
---@param job tevl.Job
---@return number dollars that the batch has spent so far
function resume.job(plan, job)
  local batches, blank = survey(plan, job)
  local label, dry_run, fresh_id = job.model.label, plan.settings.dry_run, job.setup.batch.id
  local batch = tables.find(batches, function(candidate)
    return #differences(candidate.first, job.setup) == 0
  end)
  local stored, unfinished = {}, false
  if batch then
    stored, unfinished = read_batch(job, batch)
  end
  local blank_time = clear_blanks(blank, dry_run)
  if not unfinished and (not batches[1] or blank_time >= source.time_in(batches[1].id)) then
    terminal.notice("%s: nothing was recorded yet, so this starts from the beginning", label)
    planning.name_runs(job, fresh_id)
    job.resumed = blank_time ~= "" and "unfinished" or nil
    return 0
  elseif not unfinished and batch ~= batches[1] then
    refuse(batches[1].path, table.concat(differences(batches[1].first, job.setup), "; "))
  end
  local planned, spent = planning.remaining(job), 0
  for index, run in ipairs(job.runs) do
    if stored[index] then
      refuse_changed_files(stored[index])
      adopt(run, stored[index], dry_run)
      spent = spent + stored[index].cost
    end
  end
  job.resumed = unfinished and "unfinished" or "finished"
  terminal.notice("%s: resuming with %d of %d episodes left", label, planning.remaining(job), planned)
  return spent
end

return resume
