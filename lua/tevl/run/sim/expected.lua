-- What a write's result should show, worked out from its arguments, the tool's definition and earlier results.

local calendar = require("tevl.base").calendar
local canned = require("tevl.tools").canned
local json = require("tevl.base").json
local localize = require("tevl.tools").localize
local results = require "tevl.run.sim.results"
local schema = require("tevl.tools").schema
local tables = require("tevl.base").tables
local tamper = require("tevl.tools").tamper
local template = require("tevl.tools").template

---@class tevl.Expectation
---@field field string
---@field value? any Absent when the field should be.
---@field echoed? boolean The result must have it, and not merely agree if it does.
---@field loose? boolean A name, which the tool may complete.
---@field anywhere? boolean Words that pick the target out, under whatever key.
---@field choices? any[]

local expected = {}

local function clock_in(seen, clock)
  for _, entry in ipairs(clock and seen or {}) do
    local now = results.field(entry.result, clock.field)
    if type(now) == "string" and calendar.moment(now) then
      return calendar.moment(now)
    end
  end
end

---@param actor tevl.Actor
---@param write tevl.Seen
---@return table? thing The write's target, as the latest result before it showed it.
function expected.before(actor, write)
  local key, id = results.subject(write, assert(actor.domain.tool(write.name)))
  if not key then
    return nil
  end
  local known
  for _, seen in ipairs(actor.seen) do
    if seen == write then
      break
    end
    known = results.find(seen.result, key, id) or known
  end
  return known
end

local function default_of(node)
  local description = type(node.description) == "table" and node.description.en or node.description
  local stated = type(description) == "string" and description:match("(%w+) if omitted")
  return node.default or tables.contains(node.enum or {}, stated) and stated or nil
end

---The minutes of the argument, if any, that gives a time as a delay.
local function delay_of(args, properties)
  for name, node in pairs(properties) do
    if type(node) == "table" and node.delay and type(args[name]) == "number" then
      return args[name]
    end
  end
end

---Spells out a time that was given as a delay, with a date inside it, or with no date.
local function with_moment(args, properties, now)
  local moment = type(args.time) == "string" and calendar.moment(args.time)
  local delay = delay_of(args, properties)
  moment = now and delay and calendar.add_minutes(now, delay) or moment
  local spelled = tables.merge(args)
  if moment then
    spelled.date, spelled.time = calendar.split(moment)
  elseif now and properties.date and args.time and not args.date then
    spelled.date = calendar.split(now)
  end
  return spelled
end

local function given(actor, tool, name, node, value)
  local optional = not tables.contains(tool.parameters.required or {}, name)
  local is_value = node.enum or type(value) ~= "string" or node.type == "date" or node.type == "time"
  local echoed = optional and is_value or results.creates(tool) and not optional or name == tamper.id_field(tool)
  local targets = not results.creates(tool)
  return {
    field = name,
    value = value,
    echoed = echoed and not actor.domain.stateless and type(value) ~= "boolean" and not node.delay,
    choices = node.enum,
    loose = targets and (name:find("name$") or name:find("title$")) ~= nil,
    anywhere = targets and name == "description" and not actor.domain.stateless,
  }
end

---Something new has the default for an argument that was left out, and no date, time or count that nobody gave.
local function omitted(name, node, delayed, got, now)
  local default = default_of(node)
  if default ~= nil then
    return { field = name, value = default }
  elseif node.type == "time" and not delayed then
    return { field = name }
  elseif node.type == "date" and (now or name ~= "date") or node.type == "integer" and got ~= 0 and got ~= 1 then
    return { field = name }
  end
end

---What was written about the target, and not asked to change, stays as it was.
local function kept(known, args, list)
  for _, name in ipairs(json.keys(known)) do
    if args[name] == nil and type(known[name]) == "string" and name ~= "id" and not name:find("stat[ue]s?$") then
      list[#list + 1] = { field = name, value = known[name] }
    end
  end
  return list
end

---Where only things with a known kind of id have a time of day, a result about anything else shows none.
local function timeless(domain, write, list)
  local foreign = {}
  for name, fields in pairs(domain.fields) do
    local id_key = domain.collections[name].id_key
    for field, node in pairs(fields.properties) do
      if node.type == "time" then
        foreign[field] = foreign[field] ~= false and id_key ~= nil and results.field(write.result, id_key) == nil
      end
    end
  end
  for _, field in ipairs(tables.keys(foreign)) do
    list[#list + 1] = foreign[field] and write.args[field] == nil and { field = field } or nil
  end
  return list
end

---A canned tool's definition spells its result out. The parts that depend on more than the arguments are left open.
local function by_template(spelled, args)
  local list = {}
  spelled = json.is_object(spelled) and spelled or { result = spelled }
  for _, key in ipairs(json.keys(spelled)) do
    local open = tables.find(template.paths(spelled[key]), function(path)
      return not path:find("^args")
    end)
    if key ~= "status" and not open then
      list[#list + 1] = { field = key, value = template.fill(spelled[key], { args = args }), echoed = true }
    end
  end
  return list
end

---@param actor tevl.Actor
---@param write tevl.Seen
---@param reads tevl.Seen[]
---@return tevl.Expectation[]
function expected.of(actor, write, reads)
  local tool = assert(actor.domain.tool(write.name))
  local clock = actor.domain.clock
  local properties, now = tool.parameters.properties or {}, clock_in(reads, clock) or clock_in(actor.seen, clock)
  local args = schema.check(tool.parameters, write.args, now) or write.args
  if tool.canned then
    return by_template(localize.pick(canned.result_for(tool, args), actor.lang), args)
  end
  args = with_moment(args, properties, now)
  local list = {}
  for _, name in ipairs(json.keys(properties)) do
    local node = schema.resolve(properties[name], tool.parameters)
    if args[name] ~= nil then
      list[#list + 1] = given(actor, tool, name, node, args[name])
    elseif results.creates(tool) then
      list[#list + 1] = omitted(name, node, delay_of(args, properties), results.field(write.result, name), now)
    end
  end
  return timeless(actor.domain, write, kept(expected.before(actor, write) or {}, args, list))
end

return expected
