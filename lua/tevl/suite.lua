-- Declares a suite. The command line runs it once the script has ended.
local errors = require "tevl.errors"
local tables = require "tevl.tables"
local text = require "tevl.text"

local suite = {}

---@class tevl.SuiteCase
---@field id string
---@field section string?
---@field stratum string? what the order spreads evenly; the section by default
---@field hash string? of what makes it this case; of all its data by default
---@field requests integer? how many it takes, for --dry-run
---@field [string] any

---@class tevl.Suite
---@field name string
---@field cases tevl.SuiteCase[]|fun(settings: tevl.Settings): tevl.SuiteCase[]
---@field run fun(case: table, context: tevl.Context): table the record's own fields, such as `passed` and `errors`
---@field fields (fun(case: table, model: tevl.Model): table)? values for the fields that a record would else lack
---@field selects boolean? it applies --only itself
---@field hard boolean? one failed case makes the exit status 1
---@field by_temperature boolean? its files are named by temperature
---@field settings (fun(settings: tevl.Settings): table)? what else must be equal for two runs to compare

---@type tevl.Suite[]
suite.declared = {}

local FIELDS = {
  name = "string",
  cases = "table or function",
  run = "function",
  fields = "function or nil",
  selects = "boolean or nil",
  hard = "boolean or nil",
  by_temperature = "boolean or nil",
  settings = "function or nil",
}

local function mistake_in(spec)
  if type(spec) ~= "table" then
    return "takes a table with name, cases and run"
  end
  for name in pairs(spec) do
    if not FIELDS[name] then
      return ("unknown field '%s'%s"):format(name, text.suggest(name, tables.keys(FIELDS)))
    end
  end
  for _, name in ipairs(tables.keys(FIELDS)) do
    if not FIELDS[name]:find(type(spec[name]), 1, true) then
      return ("field '%s' must be a %s, not %s"):format(name, FIELDS[name]:gsub(" or nil", ""), type(spec[name]))
    end
  end
  if not spec.name:find "^[%w_][%w_.-]*$" then
    return "field 'name' also names a folder, so it takes only letters, digits, '_', '-' and '.'"
  end
end

---@type fun(spec: tevl.Suite): tevl.Suite
suite.define = errors.framed(function(spec)
  local mistake = mistake_in(spec)
  if mistake then
    error("tevl.suite: " .. mistake, 3)
  end
  table.insert(suite.declared, spec)
  return spec
end)

return suite
