-- The assertions that users define: each is a new key of `expect`.
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local script = require("tevl.base").script
local tables = require("tevl.base").tables

local assertions = {}

---@class tevl.AssertionSpec
---@field name string Its key in `expect`.
---@field check fun(value: any, round: tevl.ScoredRound): string|string[]|nil Says what is wrong, if anything is.

local BUILT_IN = tables.set {
  "created",
  "updated",
  "removed",
  "may",
  "one_of",
  "changes",
  "original",
  "calls",
  "never",
  "order",
  "asks",
  "refuses",
  "says",
  "omits",
}

local defined, loaded = {}, {}

---Makes `spec.name` a key of `expect`.
---@param spec tevl.AssertionSpec
---@return tevl.AssertionSpec
function assertions.define(spec)
  if type(spec) ~= "table" or type(spec.name) ~= "string" or type(spec.check) ~= "function" then
    error("an assertion is { name = 'its_key', check = function(value, round) ... end }", 2)
  elseif not spec.name:find("^[a-z][a-z0-9_]*$") then
    error(("the assertion name '%s' must be lower-case letters, digits and '_'"):format(spec.name), 2)
  elseif BUILT_IN[spec.name] then
    error(("'%s' is a built-in assertion; choose another name"):format(spec.name), 2)
  end
  defined[spec.name] = spec.check
  return spec
end

---Runs a Lua file that defines assertions, once.
---@param path string
function assertions.load(path)
  local key = fs.absolute(path)
  if loaded[key] then
    return
  end
  local ok, failure = pcall(script.run, path)
  if not ok then
    errors.usage("%s", errors.message(failure))
  end
  loaded[key] = true
end

---@return string[] names of the assertions that users have defined
function assertions.defined()
  return tables.keys(defined)
end

---@param name string
---@return function check
function assertions.get(name)
  return defined[name] or errors.usage("the assertion '%s' is not defined; name its file with --assertions", name)
end

return assertions
