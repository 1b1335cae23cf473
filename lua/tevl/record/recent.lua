-- Picks the newest runs of each model and suite in a results folder, by the files' names and sizes alone.
local fs = require("tevl.base").fs
local source = require "tevl.record.source"
local tables = require("tevl.base").tables

local recent = {}

local MB = 1024 * 1024
local RUNS = 3
-- Beside a command's own files: for the newest run of everything else, and for the runs before those.
-- Each allowance grows by twice the size of the command's own files.
local ALLOWANCES = { newest = 32 * MB, earlier = 2 * MB }

-- A series is the runs of one model and suite at one temperature, or one shard of them.
local function series_name(name)
  return (name:match "^t[%d.]+_" or "") .. (name:match "_shard%d+of%d+" or "")
end

-- Files that tevl did not name are runs of one series only if they differ in nothing but digits.
local function place_of(name)
  local parts = source.name_parts(name)
  return parts and series_name(name) or name:gsub("%d+", ""), parts and parts.order or ("%40s"):format(name)
end

-- For each folder, its files in rounds: the newest of each series, then the ones before those, and so on.
local function rounds_by_folder(files, own)
  local folders, by_path, order = {}, {}, {}
  for _, path in ipairs(files) do
    local parent, name = path:match "^(.-)([^/]*)$"
    local folder = by_path[parent] or { path = parent, series = {}, rounds = {}, newest = "", own_runs = 0 }
    folders[#folders + 1], by_path[parent] = not by_path[parent] and folder or nil, folder
    local key, time = place_of(name)
    folder.series[key], order[path] = folder.series[key] or {}, time
    folder.newest = time > folder.newest and time or folder.newest
    table.insert(folder.series[key], path)
  end
  for _, folder in ipairs(folders) do
    for _, series in pairs(folder.series) do
      table.sort(series, function(a, b)
        return order[a] > order[b] or (order[a] == order[b] and a > b)
      end)
      local own_runs = 0
      for depth, path in ipairs(series) do
        folder.rounds[depth], own_runs = folder.rounds[depth] or {}, own_runs + (own[path] and 1 or 0)
        if not own[path] then
          table.insert(folder.rounds[depth], path)
        end
      end
      folder.own_runs = math.max(folder.own_runs, own_runs)
    end
  end
  table.sort(folders, function(a, b)
    return a.newest > b.newest or (a.newest == b.newest and a.path < b.path)
  end)
  return folders
end

local function size_of(paths)
  local bytes = 0
  for _, path in ipairs(paths) do
    bytes = bytes + fs.size(path)
  end
  return bytes
end

---A command's own files, and the newest runs beside them: three of each series, or twice as many as the command made,
---as far as the allowances go.
---@param root string
---@param own string[] the command's files, as paths that start with `root`
---@return string[] files
---@return integer left_out how many other files there are
function recent.files(root, own)
  local all, chosen = source.below(root), tables.set(own)
  local folders, room, depth, open = rounds_by_folder(all, chosen), {}, 0, true
  for name, bytes in pairs(ALLOWANCES) do
    room[name] = bytes + 2 * size_of(own)
  end
  while open do
    depth, open = depth + 1, false
    for _, folder in ipairs(folders) do
      local round = folder.rounds[depth]
      local allowance = depth <= folder.own_runs + 1 and "newest" or "earlier"
      folder.closed = folder.closed or not round or depth > math.max(RUNS, 2 * folder.own_runs)
      local bytes = folder.closed and 0 or size_of(round)
      folder.closed = folder.closed or bytes > room[allowance]
      if not folder.closed then
        room[allowance], open = room[allowance] - bytes, true
        tables.assign(chosen, tables.set(round))
      end
    end
  end
  local files = tables.filter(all, function(path)
    return chosen[path]
  end)
  return source.find(files), #all - #files
end

return recent
