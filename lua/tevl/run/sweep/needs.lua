-- What a case's solution depends on: the tools that it cannot do without, and the values that it takes from lookups.
local errors = require("tevl.base").errors
local injector = require("tevl.tools").injector
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local world = require("tevl.tools").world

---A tool that was not offered, with what the solution does with it; stored in a record's `withheld`.
---@class tevl.Withheld
---@field substitutes? string[] Tools that make the same kind of thing.
---@field name string
---@field kind "read"|"write"
---@field args table
---@field result? string
---@field changes? tevl.Change[]

local needs = {}

local function scalars(value, found)
  if type(value) == "table" then
    for _, item in pairs(value) do
      scalars(item, found)
    end
  elseif type(value) == "string" or type(value) == "number" then
    found[#found + 1] = value
  end
  return found
end

local function mentions(words, value)
  local wanted = text.fold(tostring(value))
  return #wanted > 1 and words:find(wanted, 1, true) and words:find("%W" .. text.literal(wanted) .. "%W") ~= nil
end

local function joined(values)
  return text.fold(("\n%s\n"):format(table.concat(scalars(values, {}), "\n")))
end

---Sets `used` in each of the solution's reads: the values that its calls and replies have, and the user did not give.
---@param trace tevl.TracedCall[]
---@param case tevl.Case
function needs.note_uses(trace, case)
  local given = joined(tables.map(case.rounds, function(round)
    return round.say
  end))
  local uses = joined(tables.map(case.rounds, function(round)
    return round.solution or {}
  end))
  for _, traced in ipairs(trace) do
    local found = traced.call.kind == "read" and not traced.second_look and json.decode(traced.untouched.result)
    traced.used = tables.filter(scalars(found, {}), function(value)
      return mentions(uses, value) and not mentions(given, value)
    end)
  end
end

---Whether a spoilt lookup still shows all that the solution takes from it, so that a model could rightly ignore the rest.
---@param traced tevl.TracedCall
---@param shown table|string
---@return boolean
function needs.is_served(traced, shown)
  local left = tables.set(scalars(shown, {}))
  return traced.used ~= nil
    and traced.used[1] ~= nil
    and not tables.find(traced.used, function(value)
      return not left[value]
    end)
end

---The call's own arguments, as far as another tool takes them: alone, and with each of that tool's choices.
local function attempts_with(tool, args)
  local properties, shared = tool.parameters.properties or {}, {}
  for name in pairs(properties) do
    shared[name] = args[name]
  end
  local attempts = { shared }
  for name, node in pairs(properties) do
    for _, choice in ipairs(type(node) == "table" and (node.enum or node.type == "integer" and { 1 }) or {}) do
      attempts[#attempts + 1] = tables.merge(shared, { [name] = choice })
    end
  end
  return attempts
end

---The other tools that, given these arguments, make changes which `fit`.
local function rivals(traced, domain, given, fit)
  if not traced.untouched or traced.call.kind ~= "write" or domain.tool(traced.call.name).canned then
    return {} -- a canned tool alone writes to its log
  end
  local before, state = traced.untouched.before, nil
  return tables.filter(domain.tools, function(tool)
    local is_other = tool.kind == "write" and tool.name ~= traced.call.name
    return tables.find(is_other and attempts_with(tool, given) or {}, function(args)
      state = state or tables.copy(before)
      pcall(traced.proceed, tables.merge(traced.call, { name = tool.name, args = args, world = state }))
      if tables.equal(before, state) then
        return false -- most are refused, which leaves the copy fit for the next
      end
      local changes = world.diff(before, state)
      state = nil
      return fit(changes)
    end)
  end)
end

-- As when a reminder can be cancelled by updating its status.
local function has_stand_in(traced, domain)
  return rivals(traced, domain, traced.call.args, function(changes)
    return world.same_changes(changes, traced.untouched.changes)
  end)[1] ~= nil
end

-- A tool that makes the same kind of thing can often be bent to the task, as a repeating reminder that rings once.
local function substitutes_for(traced, domain)
  local made = traced.untouched and traced.untouched.changes[1]
  local found = made
    and not made.before
    and rivals(traced, domain, made.after, function(changes)
      return changes[1] and not changes[1].before and changes[1].collection == made.collection
    end)
  return found and found[1] and tables.map(found, function(tool)
    return tool.name
  end) or nil
end

---What the first request needs, the last call first: its writes, or its lookups if the case writes nothing.
local function needed_calls(trace, domain)
  local writes = tables.find(trace, function(traced)
    return traced.call.kind == "write"
  end)
  local needed = {}
  for _, traced in ipairs(trace) do
    local is_aim = traced.round == 1 and (not writes or traced.call.kind == "write")
    if is_aim and not has_stand_in(traced, domain) then
      table.insert(needed, 1, traced)
    end
  end
  return needed
end

local function withheld_call(name, trace, domain)
  local withheld = { name = name, kind = domain.tool(name).kind, args = {} }
  for _, traced in ipairs(trace) do
    if traced.call.name == name and traced.round == 1 and not traced.second_look then
      local untouched = traced.untouched or { changes = {} }
      withheld.args, withheld.result = traced.call.args, untouched.result
      withheld.substitutes = substitutes_for(traced, domain)
      withheld.changes = tables.append(withheld.changes or json.array(), untouched.changes)
    end
  end
  return withheld
end

---@param spec tevl.FaultSpec
---@return tevl.FaultPart? part The first that withholds a tool.
function needs.withholds(spec)
  return (tables.find(spec.parts, function(part)
    return part.fault.withhold
  end))
end

---@param spec tevl.FaultSpec One that withholds.
---@param trace tevl.TracedCall[]
---@param domain tevl.Domain
---@param insist boolean? The user chose this fault for this case, so a tool that the spec names is taken to be needed.
---@return string[] names The tools that the case needs and the fault would withhold.
function needs.withheld_names(spec, trace, domain, insist)
  local names = injector.withheld(
    spec,
    tables.map(needed_calls(trace, domain), function(traced)
      return traced.call.name
    end)
  )
  local part = assert(needs.withholds(spec))
  if insist and not names[1] then
    names = part.options.tool and injector.withheld(spec, domain.tool_names)
      or errors.usage(
        "fault '%s': no solution shows which tool is needed; name one, as in %s:tool=NAME",
        part.fault.name,
        part.fault.name
      )
  end
  return names
end

---@param spec tevl.FaultSpec One that withholds, and that was chosen for this case.
---@param trace tevl.TracedCall[]
---@param domain tevl.Domain
---@return tevl.Withheld[]? withheld Nothing if the case needs no tool that the fault would withhold.
function needs.withheld(spec, trace, domain)
  local names = needs.withheld_names(spec, trace, domain, true)
  return names[1] and tables.map(names, function(name)
    return withheld_call(name, trace, domain)
  end)
end

return needs
