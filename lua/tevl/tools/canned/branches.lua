-- A canned tool's results, each with the arguments that it is for. The first that fits a call answers it.
local check = require("tevl.base").check
local json = require("tevl.base").json
local results = require "tevl.tools.results"
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables
local template = require "tevl.tools.canned.template"
local text = require("tevl.base").text

---@class tevl.Branch
---@field when table<string, any[]>? by an argument's path, the values of which it must have one; none for the last
---@field result any a template
---@field refuses boolean

local branches = {}

local SHAPE = { when = check.MAP, result = check.ANY, error = check.STRING }
local NOT_FOUND = { status = "error", error = "nothing was found for {{args}}" }

local function read_when(here, parameters)
  local when, entries, order = {}, here:map()
  local names = schema.names(parameters)
  for _, path in ipairs(order) do
    local entry, name = entries[path], tostring(path)
    if not tables.contains(names, name) then
      entry:lookup(name:match "^[^.]*", names, "argument")
    end
    local property = (schema.resolve(parameters, parameters).properties or {})[name]
    local alone = tables.merge(parameters, { properties = { [name] = property }, required = {} })
    alone["$ref"], alone.allOf, alone.anyOf, alone.oneOf = nil, nil, nil, nil
    when[name] = tables.map(entry:is_list() and entry:some() or { entry }, function(choice)
      if property == nil then
        return choice.value
      end
      local checked, problem = schema.check(alone, { [name] = choice.value })
      if problem then
        choice:fail("no call can match: %s", problem)
      end
      return checked[name] == nil and json.null or checked[name]
    end)
  end
  return order[1] and when or here:fail "'when' is empty; leave it out of the last entry"
end

local function branch_of(result, kind, when)
  local refuses = results.outcome(result, kind) == "failed"
  -- What a read finds is no failure of the read, as with { status: not shipped }.
  if when and kind == "read" then
    refuses = refuses and json.is_object(result) and (result.error ~= nil or result.status == "error")
  end
  return { when = when, result = result, refuses = refuses }
end

local function read_branch(here, kind, parameters)
  local entry = here:fields(SHAPE)
  if (entry.result == nil) == (entry.error == nil) then
    here:fail "an entry of 'results' has either a 'result' or an 'error'"
  end
  local when = entry.when and read_when(here:child "when", parameters)
  if entry.error then
    return { when = when, result = { status = "error", error = entry.error }, refuses = true }
  end
  return branch_of(entry.result, kind, when)
end

---@param tool tevl.Input
---@param kind string
---@param parameters table its schema
---@param default any the result of a tool that gives none
---@return tevl.Branch[] branches of which the last fits any call
function branches.read(tool, kind, parameters, default)
  local list, result = {}, tool:child("result").value
  if not json.is_given(tool:child("results").value) then
    return { branch_of(result == nil and default or result, kind) }
  elseif result ~= nil then
    tool:child("result"):fail "it has both 'result' and 'results'; make this the last of the 'results', with no 'when'"
  end
  for index, entry in ipairs(tool:child("results"):list()) do
    if index > 1 and not list[index - 1].when then
      entry:fail "this entry is never reached, since the one before it has no 'when'"
    end
    list[index] = read_branch(entry, kind, parameters)
  end
  if list[#list].when then
    list[#list + 1] = branch_of(NOT_FOUND, kind)
  end
  return list
end

local function folded(value)
  return text.trim(text.fold(json.as_text(value)))
end

local function fits(when, args)
  for path, choices in pairs(when or {}) do
    local value = template.look_up(args, path)
    local _, index = tables.find(choices, function(choice)
      return tables.equal(choice, value) or folded(choice) == folded(value)
    end)
    if not index then
      return false
    end
  end
  return true
end

---@param list tevl.Branch[]
---@param args table
---@return tevl.Branch
function branches.choose(list, args)
  return (assert(tables.find(list, function(branch)
    return fits(branch.when, args)
  end)))
end

return branches
