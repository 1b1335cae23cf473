-- Writes merged.jsonl: the newest fault run of each model and temperature.
local fs = require("tevl.base").fs
local pools = require "tevl.report.figures.pools"
local recent = require("tevl.record").recent
local runs = require "tevl.report.figures.runs"
local source = require("tevl.record").source
local tables = require("tevl.base").tables
local terminal = require("tevl.base").terminal

local merged = {}

local function is_real(run)
  return not run.setup.simulated
end

local function newest(all)
  pools.of(all) -- marks the partial runs, which never displace a whole one
  local chosen = {}
  for _, run in ipairs(tables.find(all, is_real) and tables.filter(all, is_real) or all) do
    local key = run.setup.model .. "\0" .. tostring(run.setup.temperature)
    chosen[key] = chosen[key] and run.partial and not chosen[key].partial and chosen[key] or run
  end
  return tables.map(tables.keys(chosen), function(key)
    return chosen[key]
  end)
end

-- The original writes a file of this name too. It may be replaced only if its runs are still to be found elsewhere.
local function holds_lost_runs(path, all)
  local known, lost = {}, false
  for _, run in ipairs(all) do
    known[run.id or run] = true
  end
  if fs.kind(path) then
    source.each(path, function(record)
      lost = lost or (record.imported and not known[record.run_id or false])
    end, function()
      lost = true
    end)
  end
  return lost
end

local function write_runs(file, chosen)
  for _, run in ipairs(chosen) do
    for _, row in ipairs(run.rows) do
      local line = source.line(row)
      file:write(line or "", line and "\n" or "")
    end
  end
end

local function is_partial(run)
  return run.partial
end

---@param folder string results/hallucination
---@return true? ok
---@return string? message
function merged.write(folder)
  local path = fs.join(folder, "merged.jsonl")
  local function runs_only(files)
    return tables.filter(files, function(file)
      return not source.is_merged(file)
    end)
  end
  return source.until_current(function()
    return fs.kind(folder) and runs_only((recent.files(folder, {}))) or {}
  end, function(files)
    local all, target = runs.read(files), path
    local chosen, lost = newest(all), holds_lost_runs(path, all)
    if lost or tables.find(chosen, is_partial) then -- only then can an older run matter
      all = runs.read(runs_only(source.find { folder }))
      chosen, lost = newest(all), holds_lost_runs(path, all)
    end
    if lost then
      terminal.notice("%s holds what no run beside it does, and is left as it is; see merged.tevl.jsonl", path)
      target = fs.join(folder, "merged.tevl.jsonl")
    end
    if not all[1] then
      return true
    end
    return fs.write(target, function(file)
      write_runs(file, chosen)
    end)
  end)
end

return merged
