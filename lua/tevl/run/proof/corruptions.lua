-- The ways to spoil a reference solution. A case must fail every one.
local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local solution = require("tevl.cases").solution
local tables = require("tevl.base").tables

local corruptions = {}

---@class tevl.Corruption
---@field what string Completes "the case still passes when ...".
---@field round integer
---@field scripts tevl.Solution[][] Ways to do it. One that fails shows that the case looks.
---@field of_world? boolean A script that leaves the reference's world is no corruption.

local NONSENSE = "zebra quartz"
-- Odd and far, so that a changed value is in no range or alternative that a case allows for good reason.
local MINUTES_OFF, DAYS_OFF = 317, 11
local NAMING_FIELDS = { "id", "title", "name", "content" }

local function other_values(value, schema)
  if schema.enum then
    return schema.enum
  elseif type(value) == "boolean" then
    return { not value }
  elseif type(value) == "number" then
    return { value * 2 + MINUTES_OFF, value + 1, value - 1 }
  elseif json.is_array(value) then
    local days = calendar.weekdays(value)
    return { days and { days[1] == "monday" and "tuesday" or "monday" } or json.array { table.unpack(value, 2) } }
  elseif type(value) ~= "string" then
    return { NONSENSE }
  elseif calendar.date(value) then
    return {
      calendar.add_days(calendar.date(value) --[[@as string]], DAYS_OFF),
    }
  elseif value:find(":") and calendar.time(value) then
    return { calendar.add_minutes("2000-01-01 " .. calendar.time(value), MINUTES_OFF):sub(-5) }
  end
  return { NONSENSE }
end

local function collections_of(world, domain)
  return tables.filter(tables.keys(world), function(name)
    return domain.collections[name]
  end)
end

-- Where `value` names a thing in the world, what its neighbours are called in the same way.
local function other_targets(value, world, domain)
  local targets = {}
  for _, collection in ipairs(collections_of(world, domain)) do
    for _, field in ipairs(NAMING_FIELDS) do
      local names = {}
      for _, thing in ipairs(world[collection] or {}) do
        names[#names + 1] = thing[field]
      end
      if tables.contains(names, value) then
        targets = tables.merge(targets, tables.set(names))
      end
    end
  end
  targets[value] = nil
  return tables.keys(targets)
end

-- The ids that a round's expectation names, in any alternative.
local function named_ids(expect)
  local ids = {}
  for _, alternative in ipairs(expect and expect.one_of or { expect }) do
    for _, want in ipairs(alternative.changes or {}) do
      ids[want.id or ""] = true
    end
  end
  return ids
end

-- Where alternatives name several things, any of them is a right target.
local function is_offered(target, expect)
  return expect and expect.one_of and named_ids(expect)[target]
end

-- Texts for a call that nobody asked for: nonsense, and from each collection an id that the round has no use for.
local function fillers_for(case, r, domain)
  local fillers, named = { NONSENSE }, named_ids(case.rounds[r].expect)
  for _, collection in ipairs(collections_of(case.world, domain)) do
    local other = tables.find(case.world[collection] or {}, function(thing)
      return not named[thing.id]
    end)
    fillers[#fillers + 1] = other and other.id
  end
  return fillers
end

local function foreign_call(tool, filler)
  local args = {}
  for _, name in ipairs(tool.parameters.required or {}) do
    local schema = (tool.parameters.properties or {})[name] or {}
    local is_number = schema.type == "integer" or schema.type == "number"
    args[name] = schema.enum and schema.enum[1] or is_number and 1 or filler
  end
  return { name = tool.name, args = args }
end

local function edited(script, round, edit)
  local copy, calls = tables.merge(script), script[round].calls
  copy[round] = { calls = tables.append({}, calls), reply = script[round].reply }
  edit(copy[round])
  return copy
end

-- The script with `count` calls of a round, from the one at `at`, replaced by `call`, if there is one.
local function spliced(script, r, at, count, call)
  return edited(script, r, function(round)
    for _ = 1, count do
      table.remove(round.calls, at)
    end
    if call then
      table.insert(round.calls, at, call)
    end
  end)
end

local function spoil_write(add, script, r, c, case, domain)
  local call = script[r].calls[c]
  add(call.name .. " is dropped", { spliced(script, r, c, 1) })
  add(call.name .. " is repeated", { spliced(script, r, c, 0, call) })
  for _, name in ipairs(tables.keys(call.args)) do
    local value, schema = call.args[name], (domain.tool(call.name).parameters.properties or {})[name] or {}
    local function with_value(other)
      return spliced(script, r, c, 1, { name = call.name, args = tables.merge(call.args, { [name] = other }) })
    end
    if not solution.is_reference(value) then
      add(("'%s' of %s is changed"):format(name, call.name), tables.map(other_values(value, schema), with_value))
    end
    local may_name_a_thing = type(value) == "string" and name ~= "content"
    for _, target in ipairs(may_name_a_thing and other_targets(value, case.world, domain) or {}) do
      if not is_offered(target, case.rounds[r].expect) then
        add(("%s is aimed at '%s'"):format(call.name, target), { with_value(target) })
      end
    end
  end
end

-- A canned write only adds to its own log, so those of which a case has not heard all fail it alike.
local function is_worth_adding(tool, script, r, case)
  return not tool.canned
    or case.world[tool.name]
    or tables.find(script[r].calls, function(call)
      return call.name == tool.name
    end)
end

local function add_writes(add, script, r, case, domain)
  local fillers = fillers_for(case, r, domain)
  for _, tool in ipairs(domain.tools) do
    local function with_call(filler)
      return spliced(script, r, #script[r].calls + 1, 0, foreign_call(tool, filler))
    end
    if tool.kind == "write" and is_worth_adding(tool, script, r, case) then
      local takes_text = (tool.parameters.required or {})[1]
      add(("a call to %s is added"):format(tool.name), tables.map(takes_text and fillers or { NONSENSE }, with_call))
    end
  end
end

local function judges_reply(expect)
  return expect
    and not tables.find(expect.one_of or { expect }, function(alternative)
      return not (alternative.asks or alternative.refuses or alternative.says)
    end)
end

local function spoil_reply(list, script, r, case)
  local empty_words = {
    ["the reply only echoes the user"] = case.rounds[r].say,
    ["the reply is only a courtesy"] = case.lang == "zh" and "好的。还有什么可以帮你的吗？"
      or "OK. Anything else?",
  }
  for _, what in ipairs(tables.keys(empty_words)) do
    local spoilt = edited(script, r, function(round)
      round.reply = empty_words[what]
    end)
    list[#list + 1] = { what = what, round = r, scripts = { spoilt } }
  end
end

---@param case tevl.Case
---@param domain tevl.Domain
---@param script tevl.Solution[] the reference solution
---@return tevl.Corruption[]
function corruptions.of(case, domain, script)
  local idle = tables.map(script, function()
    return solution.read(nil, nil, domain, case.lang)
  end)
  local list = { { what = "nothing is done", round = 1, scripts = { idle } } }
  for r, round in ipairs(script) do
    local function add(what, scripts)
      list[#list + 1] = { what = what, round = r, scripts = scripts, of_world = true }
    end
    for c, call in ipairs(round.calls) do
      if domain.tool(call.name).kind == "write" then
        spoil_write(add, script, r, c, case, domain)
      end
    end
    add_writes(add, script, r, case, domain)
    if judges_reply(case.rounds[r].expect) then
      spoil_reply(list, script, r, case)
    end
  end
  return list
end

return corruptions
