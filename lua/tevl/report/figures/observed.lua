-- What only the episodes can tell of a set-up: the model that was served, the judge, the changes made to requests, and
-- the files that were read. Runs that differ in any of these are never pooled.
local format = require "tevl.report.format"
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local stored = require("tevl.record").stored
local tables = require("tevl.base").tables

local observed = {}

---@class tevl.Observed
---@field served_model? string
---@field judge? string the judge's version
---@field adjusted? string the changes that the server needed in requests

---The hashes that each file has had, by its name. The folder is left out, since a checkout may move.
---@alias tevl.FileHashes table<string, table<string, true>>

-- These change how a request is spelt, and nothing that the model sees.
local COSMETIC = tables.set { "max-completion-tokens", "max-tokens", "stream-usage-omitted" }

---@param record table
---@return string? served_model
---@return string? judge
function observed.of_record(record)
  if record.status == "error" then
    return nil
  end
  local names = stored.texts(record.served_models) or stored.texts(record.served_model)
  local judge = record.judge_version ~= nil and json.encode(record.judge_version):gsub('"', "")
  return names and table.concat(names, " + "), judge or nil
end

---Adds the files that a record lists to its run's.
---@param run tevl.StoredRun
---@param record table
function observed.add_files(run, record)
  for _, file in ipairs(stored.table_at(record.hashes, "files")) do
    if type(file) == "table" and stored.text(file.path) and stored.text(file.hash) then
      observed.add_file(run, file.path, file.hash)
    end
  end
end

---@param run tevl.StoredRun
---@param path string
---@param hash string
function observed.add_file(run, path, hash)
  if run.files[path] and run.files[path] ~= hash then
    run.mixed = path .. " changed during the run"
  end
  run.files[path] = hash
end

---@param run tevl.StoredRun
---@return tevl.FileHashes
function observed.file_hashes(run)
  local by_name = {}
  for path, hash in pairs(run.files) do
    local name = fs.basename(path)
    by_name[name] = by_name[name] or {}
    by_name[name][hash] = true
  end
  return by_name
end

local function holds_all(set, other)
  return not tables.find(tables.keys(other), function(hash)
    return not set[hash]
  end)
end

---Whether no file that both read differs. A run that never needed a file agrees with any version of it.
---@param a tevl.FileHashes
---@param b tevl.FileHashes
---@return boolean
function observed.same_files(a, b)
  for name, hashes in pairs(b) do
    if a[name] and not holds_all(a[name], hashes) and not holds_all(hashes, a[name]) then
      return false
    end
  end
  return true
end

local function adjustments_of(rows)
  local names = {}
  for _, row in ipairs(rows) do
    for _, name in ipairs(row.adjustments or {}) do
      names[name] = not COSMETIC[name] or nil
    end
  end
  return next(names) and table.concat(tables.keys(names), ", ")
end

local function distinct(origins, field)
  local values = {}
  for _, origin in ipairs(origins) do
    if origin[field] then
      values[origin[field]] = true
    end
  end
  return tables.keys(values)
end

---A run, with its `observed`; or several partial ones, if the served model or the judge changed while it ran.
---An episode that names neither, such as one in error, goes with the first.
---@param run tevl.StoredRun
---@return tevl.StoredRun[]
function observed.split(run)
  local models, judges = distinct(run.origins, "served_model"), distinct(run.origins, "judge")
  if models[2] or run.swapped then
    run.mixed = "the server answered as " .. format.several(models)
  elseif judges[2] then
    run.mixed = "it was scored by the judges " .. format.several(judges)
  end
  local parts, by_key, by_origin, adjusted = {}, {}, {}, adjustments_of(run.rows)
  for _, origin in ipairs(run.origins) do
    local seen = { served_model = origin.served_model or models[1], judge = origin.judge or judges[1] }
    local key = json.encode(seen)
    if not by_key[key] then
      seen.adjusted = adjusted
      by_key[key] = tables.merge(run, { observed = seen, origins = {}, rows = {} })
      parts[#parts + 1] = by_key[key]
    end
    by_origin[origin] = by_key[key]
    table.insert(by_key[key].origins, origin)
  end
  for _, row in ipairs(run.rows) do
    table.insert(by_origin[getmetatable(row)].rows, row)
  end
  return tables.filter(parts, function(part)
    return part.rows[1]
  end)
end

return observed
