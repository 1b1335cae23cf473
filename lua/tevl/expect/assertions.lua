-- The keys of `expect` that judge calls and replies: the built-in ones, and those that users define.
local errors = require "tevl.errors"
local fs = require "tevl.fs"
local tables = require "tevl.tables"

local assertions = {}

---@class tevl.AssertionSpec
---@field name string Its key in `expect`.
---@field check fun(value: any, round: tevl.ScoredRound): string|string[]|nil Says what is wrong, if anything is.

-- Most cases only look at the world, so each module is loaded when it is first needed.
local BUILT_IN = {
  calls = "tevl.expect.calls",
  never = "tevl.expect.calls",
  order = "tevl.expect.calls",
  asks = "tevl.expect.reply",
  refuses = "tevl.expect.reply",
  says = "tevl.expect.reply",
  omits = "tevl.expect.reply",
}
local RESERVED = tables.set { "created", "updated", "removed", "may", "one_of", "changes", "original" }

local defined, loaded = {}, {}

---Makes `spec.name` a key of `expect`.
---@param spec tevl.AssertionSpec
---@return tevl.AssertionSpec
function assertions.define(spec)
  if type(spec) ~= "table" or type(spec.name) ~= "string" or type(spec.check) ~= "function" then
    error("an assertion is { name = 'its_key', check = function(value, round) ... end }", 2)
  elseif not spec.name:find("^[a-z][a-z0-9_]*$") then
    error(("the assertion name '%s' must be lower-case letters, digits and '_'"):format(spec.name), 2)
  elseif BUILT_IN[spec.name] or RESERVED[spec.name] then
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
  local ok, failure = pcall(require("tevl.script").run, path)
  if not ok then
    errors.usage("%s", errors.message(failure))
  end
  loaded[key] = true
end

---@return string[] names of the assertions that users have defined
function assertions.defined()
  return tables.keys(defined)
end

local function run_custom(name, check, value, round, fail)
  local verdict = check(value, round)
  if verdict == false then
    verdict = ("the assertion '%s' does not hold"):format(name)
  end
  for _, sentence in ipairs(type(verdict) == "table" and verdict or { verdict ~= true and verdict or nil }) do
    fail(name, tostring(sentence))
  end
end

---@param name string
---@param expect table all that the round expects
---@param round tevl.ScoredRound
---@param fail fun(kind: string, sentence: string)
function assertions.run(name, expect, round, fail)
  if BUILT_IN[name] then
    return require(BUILT_IN[name])[name](expect[name], round, fail, expect)
  end
  local check = defined[name]
  if not check then
    errors.usage("the assertion '%s' is not defined; name its file with --assertions", name)
  end
  run_custom(name, check, expect[name], round, fail)
end

return assertions
