-- Small tools for lists and plain data.
local core = require "tevl.core"

local tables = {}

---A deep copy that keeps metatables.
---@generic T
---@type fun(value: T): T
tables.copy = core.tables.copy

---Whether two values hold the same data.
---@type fun(a: any, b: any): boolean
tables.equal = core.tables.equal

---@generic K
---@param map table<K, any>
---@return K[] sorted
function tables.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---Adds the items to the end of `list`, and gives `list`.
---@generic T
---@param list T[]
---@param items T[]?
---@return T[]
function tables.append(list, items)
  return items and tables.append(list, items) or list
end

---@generic T
---@param list T[]
---@return table<T, true>
function tables.set(list)
  local set = {}
  for _, value in ipairs(list) do
    set[value] = true
  end
  return set
end

---@generic T, U
---@param list T[]
---@param transform fun(value: T): U
---@return U[]
function tables.map(list, transform)
  local results = {}
  for index, value in ipairs(list) do
    results[index] = transform(value)
  end
  return results
end

---@generic T
---@param list T[]
---@param wanted fun(value: T): any
---@return T[]
function tables.filter(list, wanted)
  local kept = {}
  for _, value in ipairs(list) do
    if wanted(value) then
      kept[#kept + 1] = value
    end
  end
  return kept
end

---@generic T
---@param list T[]
---@param wanted fun(value: T): any
---@return T? first
---@return integer? index
function tables.find(list, wanted)
  for index, value in ipairs(list) do
    if wanted(value) then
      return value, index
    end
  end
  return nil
end

---@param list any[]
---@param value any
---@return boolean
function tables.contains(list, value)
  for index = 1, #list do
    if list[index] == value then
      return true
    end
  end
  return false
end

---A new table with the fields of each in turn; later ones win.
---@type fun(...: table?): table
tables.merge = core.tables.merge

---Sets the fields of `source` in `target`, and gives `target`.
---@type fun(target: table, source: table): table
tables.assign = core.tables.assign

---The same for only those fields that `target` lacks.
---@type fun(target: table, source: table): table
tables.fill = core.tables.fill

return tables
