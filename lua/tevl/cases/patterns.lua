-- Reads the small values of a case file: patterns, words, facts and calls.
local calendar = require("tevl.base").calendar
local check = require("tevl.base").check
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local vocabulary = require "tevl.cases.vocabulary"

local patterns = {}

local OPERATORS = { "one_of", "between", "about", "without" }
local FACTS = { "time", "date", "weekday", "minutes", "number", "one_of", "all_of" }

local function read_phrases(node)
  local phrases = node:as(check.TEXT)
  if ("|" .. phrases .. "|"):find("|[%s%p]-|") then
    node:fail("'%s' has an alternative with no word in it", phrases)
  end
  return phrases
end

---@param node tevl.Input
---@return tevl.Words
function patterns.words(node)
  return node:is_list() and tables.map(node:some(), read_phrases) or read_phrases(node)
end

-- A time or a date is kept in the form that the world stores, so that failures read well and hashes agree.
local function read_scalar(node)
  local value = node.value
  if type(value) ~= "string" then
    return value
  end
  local plain = text.trim(text.fold(value))
  if plain:find("^%d%d?:%d%d$") then
    return calendar.time(plain) or node:fail("'%s' is not a time of day", value)
  elseif plain:find("^%d%d%d%d[-/]%d%d?[-/]%d%d?$") then
    return calendar.date(plain) or node:fail("'%s' is not a date", value)
  end
  return plain == "any" and plain or value
end

local function read_range(node)
  local ends = tables.map(node:list(), read_scalar)
  local kind = type(ends[1])
  if #ends ~= 2 or kind ~= type(ends[2]) or (kind ~= "string" and kind ~= "number") or ends[1] > ends[2] then
    node:fail("'between' must be [lowest, highest]: two times, two dates or two numbers")
  end
  return ends
end

local function read_operator(node)
  local given, order = node:map(OPERATORS, "pattern")
  if given.about and #order == (given.without and 2 or 1) then
    return { about = patterns.words(given.about), without = given.without and patterns.words(given.without) }
  elseif #order > 1 or given.without then
    node:fail("a pattern is one of 'one_of', 'between' and 'about' (which 'without' may go with)")
  elseif given.between then
    return { between = read_range(given.between) }
  end
  return { one_of = tables.map(given.one_of:some(), patterns.pattern) }
end

-- A map is an operator if a key is one, or nearly: `{ abuot: tea }` is a slip, not a nested object.
local function is_operator(node)
  return node.value.about
    or tables.find(json.keys(node.value), function(key)
      return tables.find(OPERATORS, function(operator)
        return text.distance(tostring(key):lower(), operator) <= (#tostring(key) == #operator and 2 or 1)
      end)
    end)
end

---@param node tevl.Input
---@return any
function patterns.pattern(node)
  if node:is_list() then
    return json.array(tables.map(node:list(), patterns.pattern))
  elseif not node:is_map() then
    return read_scalar(node)
  elseif is_operator(node) then
    return read_operator(node)
  end
  return patterns.fields(node:map())
end

---@param entries table<string, tevl.Input>
---@param order string[]
---@return table<string, any>
function patterns.fields(entries, order)
  local fields = {}
  for _, name in ipairs(order) do
    fields[name] = entries[name] and patterns.pattern(entries[name])
  end
  return fields
end

local function read_value(kind, node)
  local written = text.normalize(node:as(check.TEXT))
  if kind == "minutes" or kind == "number" then
    return tonumber(written) or node:mismatch("a number")
  end
  return calendar[kind](written) or node:fail("'%s' is not a %s", written, kind)
end

---@param node tevl.Input
---@return any
function patterns.fact(node)
  if not node:is_map() then
    return read_phrases(node)
  end
  local given, order = node:map(FACTS, "kind of fact")
  local kind = order[1]
  if #order ~= 1 then
    node:fail("a fact has one key; list several facts, or put them under 'all_of' or 'one_of'")
  elseif kind == "one_of" or kind == "all_of" then
    return { [kind] = tables.map(given[kind]:some(), patterns.fact) }
  end
  return { [kind] = read_value(kind, given[kind]) }
end

local function parameters_of(domain, tools)
  if #tools == 1 then
    return vocabulary.arguments(domain.tool(tools[1]).parameters)
  end
  local names = {}
  for _, name in ipairs(tools) do
    local listed = vocabulary.arguments(domain.tool(name).parameters)
    if not listed then
      return nil
    end
    names = tables.merge(names, tables.set(listed))
  end
  return tables.keys(names)
end

---Reads `tool`, `a|b` or `tool: { arguments }`.
---@param node tevl.Input
---@param domain tevl.Domain
---@return string[] tools
---@return table<string, tevl.Input> arguments
---@return string[] order
function patterns.call(node, domain)
  local written, arguments = nil, nil
  if node:is_map() then
    local entries, order = node:map()
    if #order ~= 1 then
      node:fail("a call is 'tool' or 'tool: { arguments }', and each starts with its own '-'")
    end
    written, arguments = order[1], entries[order[1]]
  end
  local tools = tables.map(text.split(written or node:as(check.TEXT), "|"), function(name)
    return node:lookup(name, domain.tool_names, "tool")
  end)
  if not arguments or arguments.value == json.null then
    return tools, {}, {}
  end
  return tools, arguments:map(parameters_of(domain, tools), "argument of " .. written)
end

return patterns
