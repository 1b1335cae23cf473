-- Reference solutions: reads them, and fills in what they take from earlier results.
local check = require("tevl.base").check
local json = require("tevl.base").json
local patterns = require "tevl.cases.patterns"
local tables = require("tevl.base").tables

local solution = {}

---@class tevl.Solution
---@field calls { name: string, args: table }[]
---@field reply string

local DONE = { en = "Done.", zh = "好的，已经办好了。" }

---Is this argument `{ result: field }`, with or without `of: tool`?
---@param value any
---@return boolean
function solution.is_reference(value)
  return type(value) == "table" and type(value.result) == "string" and #tables.keys(value) == (value.of and 2 or 1)
end

local function read_call(node, domain)
  local tools, arguments, order = patterns.call(node, domain)
  if #tools > 1 then
    node:fail("a solution calls one tool at a time; '|' is for 'expect'")
  end
  local args = {}
  for _, name in ipairs(order) do
    args[name] = arguments[name]:plain()
  end
  return { name = tools[1], args = json.ordered(args, order) }
end

---@param calls tevl.Input? a round's `solution`
---@param reply tevl.Input? its `reply`
---@param domain tevl.Domain
---@param lang string
---@return tevl.Solution
function solution.read(calls, reply, domain, lang)
  return {
    calls = tables.map(calls and calls:list() or {}, function(node)
      return read_call(node, domain)
    end),
    reply = reply and reply:as(check.TEXT) or DONE[lang],
  }
end

-- A result may wrap what it echoes, so the field is looked for in nested objects too, nearest first.
local function field_of(result, field)
  if not json.is_object(result) then
    return nil
  elseif result[field] ~= nil and result[field] ~= json.null then
    return result[field]
  end
  for _, key in ipairs(json.keys(result)) do
    local value = field_of(result[key], field)
    if value ~= nil then
      return value
    end
  end
end

local function look_up(reference, seen)
  for i = #seen, 1, -1 do
    if not reference.of or seen[i].name == reference.of then
      local result = seen[i].result
      local value = field_of(type(result) == "string" and json.decode(result) or result, reference.result)
      if value ~= nil then
        return value
      end
    end
  end
end

---A call's arguments with every reference filled in.
---@param args table
---@param seen { name: string, result: table|string }[] the results so far, oldest first
---@return table? args nil if no result has the field
---@return string? field
function solution.resolve(args, seen)
  local resolved = tables.copy(args)
  for _, name in ipairs(tables.keys(args)) do
    if solution.is_reference(args[name]) then
      resolved[name] = look_up(args[name], seen)
      if resolved[name] == nil then
        return nil, args[name].result
      end
    end
  end
  return resolved
end

return solution
