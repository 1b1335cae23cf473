-- Works out which command made each stored run, which commands are the newest, and whether they finished.
local format = require "tevl.report.format"
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local source = require("tevl.record").source
local tables = require("tevl.base").tables

local commands = {}

---One model's share of one suite in one command line, or in the command lines of a set of shards.
---@class tevl.StoredCommand
---@field place integer its number, in the order in which commands last wrote
---@field runs tevl.StoredRun[]
---@field expected? integer how many runs it was to make
---@field ended number when it last wrote, in seconds
---@field outside? boolean it ran code that tevl cannot see: an agent, a server, or a program that a script called
---@field paused? boolean it is apart from other shards for no reason but the time between them
---@field pause? number seconds for which none of its shards ran, where that leaves it in doubt that they are one command
---@field damage? string a line of its files that could not be used

-- A pause is a time in which no shard ran. A loop or a pool of workers makes only short ones. A longer one may be a queue,
-- or may part two commands: reports join such shards, but no gate passes on them. A very long one does part them.
local SHORT_PAUSE_SECONDS, LONG_PAUSE_SECONDS = 5 * 60, 6 * 3600

-- The files of each process, oldest first. A record that names no batch is a command of its own.
local function batches_of(parts)
  local batches, by_id = {}, {}
  for _, part in ipairs(parts) do
    local key = part.batch and json.encode { part.batch, part.setup.suite, part.setup.model, part.shard or 0 } or part
    if not by_id[key] then
      by_id[key] = { parts = {}, shard = part.shard, started = part.started, ended = part.ended }
      batches[#batches + 1] = by_id[key]
    end
    table.insert(by_id[key].parts, part)
    by_id[key].ended = math.max(by_id[key].ended, part.ended)
  end
  return batches
end

-- The pause before each batch, which is negative if an earlier one was still running.
local function pauses_of(batches)
  local pauses, ended = { 0 }, batches[1].ended
  for index = 2, #batches do
    pauses[index], ended = batches[index].started - ended, math.max(ended, batches[index].ended)
  end
  return pauses
end

-- Where the next command starts, when the last of these batches repeats the shard of the one at `earlier`. That is after
-- the longest pause between them that is not short, or else with the shards that ran side by side with the repeat.
local function start_of_next(batches, earlier)
  local pauses, start, longest = pauses_of(batches), #batches, SHORT_PAUSE_SECONDS
  for index = earlier + 1, #batches do
    if pauses[index] > longest or pauses[index] >= 0 and longest == SHORT_PAUSE_SECONDS then
      start, longest = index, math.max(longest, pauses[index])
    end
  end
  return start
end

-- The longest pause, unless --shard-set or one Slurm job shows that the shards belong together. Records without a hash of
-- the code are from before either, and must stay joined.
local function doubtful_pause(batches)
  local first = batches[1].parts[1]
  local is_one_job = first.job
    and not tables.find(batches, function(batch)
      return batch.parts[1].job ~= first.job
    end)
  if first.shard_set or is_one_job or not first.setup.code then
    return 0
  end
  return math.max(table.unpack(pauses_of(batches)))
end

local function comes_too_late(batch, set)
  return doubtful_pause(table.move(set, 1, #set, 1, { [#set + 1] = batch })) > LONG_PAUSE_SECONDS
end

-- Shards never meet, and the same sharded command gives the same run ids each time, so their order joins them.
local function gather_shards(batches)
  local sets, open = {}, {}
  for _, batch in ipairs(batches) do
    local first, key = batch.parts[1], batch
    if batch.shard then
      key =
        json.encode { (first.id or ""):gsub("%-t[^t]*%-r%d+$", ""), first.shards, first.setup.model, first.shard_set }
    end
    if not open[key] or comes_too_late(batch, open[key]) then
      local before = open[key] or {}
      before.paused = before[1] and #before < first.shards
      open[key] = { paused = before.paused }
      sets[#sets + 1] = open[key]
    end
    local set = open[key]
    local _, earlier = tables.find(set, function(other)
      return other.shard == batch.shard
    end)
    set[#set + 1] = batch
    if earlier then
      open[key] = {}
      sets[#sets + 1] = open[key]
      local start = start_of_next(set, earlier)
      while set[start] do
        table.insert(open[key], table.remove(set, start))
      end
    end
  end
  return sets
end

---Gives each part of a run its `command`.
---@param parts table[] as runs.lua reads them, oldest first
function commands.assign(parts)
  local all = {}
  for index, batches in ipairs(gather_shards(batches_of(parts))) do
    local command = { place = index, runs = {}, ended = 0, paused = batches.paused }
    local pause = doubtful_pause(batches)
    command.pause = pause > SHORT_PAUSE_SECONDS and pause or nil
    for _, batch in ipairs(batches) do
      command.ended = math.max(command.ended, batch.ended)
      for _, part in ipairs(batch.parts) do
        part.command, command.expected = command, part.expected
      end
    end
    all[index] = command
  end
  table.sort(all, function(a, b)
    return a.ended < b.ended or (a.ended == b.ended and a.place < b.place)
  end)
  for place, command in ipairs(all) do
    command.place = place
  end
end

---Without the audits whose logs were audited again under the same label.
---@param runs tevl.StoredRun[] oldest first
---@return tevl.StoredRun[]
function commands.standing(runs)
  local function subject(run)
    return run.setup.model .. "\0" .. run.setup.log
  end
  local newest = {}
  for _, run in ipairs(runs) do
    if run.setup.log then
      newest[subject(run)] = run.id
    end
  end
  return tables.filter(runs, function(run)
    return not run.setup.log or newest[subject(run)] == run.id
  end)
end

---The runs that no later command has replaced, by running any of their cases again under the same label, language and
---temperature.
---@param runs tevl.StoredRun[]
---@return table<tevl.StoredRun, true>
function commands.newest(runs)
  local subjects, by_key = {}, {}
  for _, run in ipairs(runs) do
    local setup = run.setup
    local key = json.encode { setup.suite, setup.model, setup.lang or false, setup.temperature or false, setup.log }
    by_key[key] = by_key[key] or { last_place = {}, replaced = {} }
    subjects[run] = by_key[key]
    local last_place, replaced, place = by_key[key].last_place, by_key[key].replaced, run.command.place
    for _, row in ipairs(run.rows) do
      local other = last_place[row.case.id] or place
      if other ~= place then
        replaced[math.min(other, place)] = true
      end
      last_place[row.case.id] = math.max(other, place)
    end
  end
  return tables.set(tables.filter(runs, function(run)
    return not subjects[run].replaced[run.command.place]
  end))
end

---Why a command's runs are no evidence, whether or not they are whole.
---@param command tevl.StoredCommand
---@return string?
function commands.defect(command)
  local served = {}
  for _, run in ipairs(command.runs) do
    if run.mixed then
      return run.mixed
    elseif run.observed.served_model then
      served[run.observed.served_model] = true
    end
  end
  if #tables.keys(served) > 1 then
    return "the server answered as " .. format.several(tables.keys(served))
  elseif command.pause then
    local words =
      "its shards ran %.0f minutes apart, so some may be left from an earlier command; give them one --shard-set"
    return words:format(command.pause / 60)
  end
  return command.damage
end

---What a command lacks. Its runs must have been pooled.
---@param command tevl.StoredCommand
---@return string?
function commands.shortfall(command)
  local ids = {}
  for _, run in ipairs(command.runs) do
    if run.partial and not run.surplus then
      return ("%s is a partial run (%s)"):format(run.paths[1], format.shortfall(run))
    end
    ids[run.id or ""] = true
  end
  local made = #tables.keys(ids)
  if made < (command.expected or 0) then
    return ("only %d of its command's %d runs are here"):format(made, command.expected)
  end
end

-- Another shard of the same set is no second try.
local function is_retried(blank, others)
  return tables.find(others, function(other)
    local same_set = blank.shard and other.shard and blank.shard:match "/.*" == other.shard:match "/.*"
    return other.order > blank.order and not (same_set and other.shard ~= blank.shard)
  end)
end

---The files of runs that started, recorded nothing that can be read, and have not been tried again.
---@param files string[]
---@param runs tevl.StoredRun[] all that were read from them
---@return string[]
function commands.unrecorded(files, runs)
  local recorded, by_folder = {}, {}
  for _, run in ipairs(runs) do
    for _, path in ipairs(run.paths) do
      local folder = fs.dirname(path)
      recorded[path], by_folder[folder] = true, by_folder[folder] or {}
      by_folder[folder][#by_folder[folder] + 1] = source.name_parts(fs.basename(path))
    end
  end
  return tables.filter(files, function(path)
    local blank = not recorded[path] and source.name_parts(fs.basename(path))
    return blank and not is_retried(blank, by_folder[fs.dirname(path)] or {})
  end)
end

return commands
