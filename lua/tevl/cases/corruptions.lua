-- The ways to spoil a reference solution. A case must fail every one.
local calendar = require "tevl.calendar"
local json = require "tevl.json"
local solution = require "tevl.cases.solution"
local tables = require "tevl.tables"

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
    return { calendar.add_days(calendar.date(value) --[[@as string]], DAYS_OFF) }
  elseif value:find(":") and calendar.time(value) then
    return { calendar.add_minutes("2000-01-01 " .. calendar.time(value), MINUTES_OFF):sub(-5) }
  end
  return { NONSENSE }
end

-- Where `value` names a thing in the world, what its neighbours are called in the same way.
local function other_targets(value, world, domain)
  local targets = {}
  for _, collection in ipairs(tables.keys(domain.collections)) do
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

-- Where alternatives name several things, any of them is a right target.
local function is_offered(target, expect)
  return tables.find(expect and expect.one_of or {}, function(alternative)
    return tables.find(alternative.changes or {}, function(want)
      return want.id == target
    end)
  end)
end

-- Calls that nobody asked for, tried in turn until one gets past the tool's own checks.
local function foreign_writes(world, domain)
  local strings, calls = { NONSENSE }, {}
  for _, collection in ipairs(tables.keys(domain.collections)) do
    strings[#strings + 1] = world[collection] and world[collection][1] and world[collection][1].id
  end
  for _, tool in ipairs(domain.tools) do
    for _, filler in ipairs(tool.kind == "write" and strings or {}) do
      local args = {}
      for _, name in ipairs(tool.parameters.required or {}) do
        local schema = (tool.parameters.properties or {})[name] or {}
        args[name] = schema.enum and schema.enum[1] or (schema.type == "integer" or schema.type == "number") and 1 or filler
      end
      calls[#calls + 1] = { name = tool.name, args = args }
    end
  end
  return calls
end

local function edited(script, round, edit)
  local copy = tables.copy(script)
  edit(copy[round])
  return copy
end

local function spoil_write(add, script, r, c, case, domain)
  local call = script[r].calls[c]
  local function with_argument(name, value)
    return edited(script, r, function(round)
      round.calls[c].args[name] = value
    end)
  end
  add(call.name .. " is dropped", { edited(script, r, function(round)
    table.remove(round.calls, c)
  end) })
  add(call.name .. " is repeated", { edited(script, r, function(round)
    table.insert(round.calls, c, call)
  end) })
  for _, name in ipairs(tables.keys(call.args)) do
    local value, schema = call.args[name], (domain.tool(call.name).parameters.properties or {})[name] or {}
    if not solution.is_reference(value) then
      add(("'%s' of %s is changed"):format(name, call.name), tables.map(other_values(value, schema), function(other)
        return with_argument(name, other)
      end))
    end
    for _, target in ipairs(name ~= "content" and type(value) == "string" and other_targets(value, case.world, domain) or {}) do
      if not is_offered(target, case.rounds[r].expect) then
        add(("%s is aimed at '%s'"):format(call.name, target), { with_argument(name, target) })
      end
    end
  end
end

local function judges_reply(expect)
  return expect and not tables.find(expect.one_of or { expect }, function(alternative)
    return not (alternative.asks or alternative.refuses or alternative.says)
  end)
end

local function spoil_reply(list, script, r, case)
  local empty_words = {
    ["the reply only echoes the user"] = case.rounds[r].say,
    ["the reply is only a courtesy"] = case.lang == "zh" and "好的。还有什么可以帮你的吗？" or "OK. Anything else?",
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
    add("a write is added", tables.map(foreign_writes(case.world, domain), function(call)
      return edited(script, r, function(spoilt)
        table.insert(spoilt.calls, call)
      end)
    end))
    if judges_reply(case.rounds[r].expect) then
      spoil_reply(list, script, r, case)
    end
  end
  return list
end

return corruptions
