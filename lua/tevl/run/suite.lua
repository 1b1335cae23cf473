-- Declares a suite. The command line runs it once the script has ended.
local check = require("tevl.base").check
local errors = require("tevl.base").errors

local suite = {}

---@class tevl.SuiteCase
---@field id string
---@field section string?
---@field stratum string? what the order spreads evenly; the section by default
---@field hash string? of what makes it this case; of all its data by default
---@field requests integer? how many it takes, for --dry-run
---@field prompt_tokens integer? about how long each of them is
---@field [string] any

---@class tevl.Suite
---@field name string
---@field cases tevl.SuiteCase[]|fun(settings: tevl.Settings): tevl.SuiteCase[]
---@field run fun(case: table, context: tevl.Context): table the record's own fields, such as `passed` and `errors`
---@field fields (fun(case: table, model: tevl.Model): table)? values for the fields that a record would else lack
---@field selects boolean? it applies --only itself
---@field hard boolean? one failed case makes the exit status 1
---@field by_temperature boolean? its files are named by temperature
---@field at_top boolean? its models' folders are at the top of the results folder, not in one of its own
---@field merged boolean? after a run, the newest run of each model and temperature is copied to merged.jsonl
---@field settings (fun(settings: tevl.Settings): table)? what else must be equal for two runs to compare

---@type tevl.Suite[]
suite.declared = {}

local FIELDS = {
  name = check.where("letters, digits, '_', '-' and '.', since it also names a folder", function(name)
    return type(name) == "string" and name:find "^[%w_][%w_.-]*$"
  end),
  cases = check.either(check.TABLE, check.FUNCTION),
  run = check.FUNCTION,
  fields = check.FUNCTION,
  selects = check.BOOLEAN,
  at_top = check.BOOLEAN,
  merged = check.BOOLEAN,
  hard = check.BOOLEAN,
  by_temperature = check.BOOLEAN,
  settings = check.FUNCTION,
}

---@type fun(spec: tevl.Suite): tevl.Suite
suite.define = errors.framed(function(spec)
  check.argument("tevl.suite", spec):fields(FIELDS, { "name", "cases", "run" })
  table.insert(suite.declared, spec)
  return spec
end)

return suite
