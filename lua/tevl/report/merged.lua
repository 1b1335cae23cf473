-- Writes merged.jsonl: the newest fault run of each model and temperature.
local fs = require("tevl.base").fs
local pools = require "tevl.report.figures.pools"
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

---@param folder string results/hallucination
---@return true? ok
---@return string? message
function merged.write(folder)
  local function find()
    return tables.filter(fs.kind(folder) and source.find { folder } or {}, function(file)
      return not source.is_merged(file)
    end)
  end
  return source.until_current(find, function(files)
    local all, path = runs.read(files), fs.join(folder, "merged.jsonl")
    if holds_lost_runs(path, all) then
      terminal.notice("%s holds what no run beside it does, and is left as it is; see merged.tevl.jsonl", path)
      path = fs.join(folder, "merged.tevl.jsonl")
    end
    if not all[1] then
      return true
    end
    return fs.write(path, function(file)
      write_runs(file, newest(all))
    end)
  end)
end

return merged
