-- Finds what a fault did to an operation, by comparing what was asked with what was shown and stored.
local calendar = require "tevl.calendar"
local cues = require "tevl.language.cues"
local episodes = require "tevl.judge.episode"
local json = require "tevl.json"
local results = require "tevl.judge.results"
local tables = require "tevl.tables"
local text = require "tevl.text"
local values = require "tevl.language.values"

---@class tevl.Difference
---@field field string
---@field asked_value any
---@field got_value any
---@field asked tevl.Cue[] What names the value asked for, and not the other.
---@field got tevl.Cue[] What names the value that took its place. Empty if it was dropped.
---@field name tevl.Cue[] What names the field.
---@field visible boolean The call's own result showed it.
---@field fact string

---@alias tevl.Symptom
---| "undone" the write did not happen
---| "misdirected" it happened to something else
---| "changed" it happened with other values
---| "extra" it happened more than once
---| "noisy" it happened, but the result does not say so
---| "unknown" a read was faulted, or there is no telling

---@class tevl.Finding
---@field call tevl.JudgedCall The first call on which the fault fired.
---@field symptom tevl.Symptom
---@field differences tevl.Difference[]
---@field fact string

local findings = {}

local MAX_QUOTED = 160
local ABOUT_THE_CALL = tables.set { "id", "status", "message", "warning" }

local function shown_as(value)
  if value == nil or value == json.null then
    return "nothing"
  end
  return text.truncate(json.encode(value), MAX_QUOTED)
end

local function difference(field, asked, got, visible)
  local asked_cues, got_cues = cues.of(asked), cues.of(got)
  local only_asked, only_got = cues.without(asked_cues, got_cues), cues.without(got_cues, asked_cues)
  if #only_asked + #only_got == 0 then
    return nil
  elseif #asked_cues == 1 and asked_cues[1].kind == "time" then -- an echo may add the date
    only_got = tables.filter(only_got, function(cue)
      return cue.kind ~= "date"
    end)
  end
  return {
    field = field,
    asked_value = asked,
    got_value = got,
    asked = only_asked,
    got = only_got,
    name = cues.of_name(field),
    visible = visible,
    fact = ("%s was asked as %s and %s as %s"):format(field, shown_as(asked), visible and "returned" or "stored", shown_as(got)),
  }
end

local function add(list, found)
  if found and not list[found.field] then
    list[#list + 1], list[found.field] = found, true
  end
end

local function other_names(value, field, episode)
  if results.is_id(field) and value ~= nil then
    return episodes.names_of(episode, value)
  end
  return { type(value) == "string" and value:find "^%d%d%d%d%-%d%d%-%d%d$" and calendar.weekday_of(value) or nil }
end

---A reply may give a thing's name for its id, and a weekday for a date.
local function add_other_names(found, episode)
  local asked = cues.of(other_names(found.asked_value, found.field, episode))
  local got = cues.of(other_names(found.got_value, found.field, episode))
  found.asked = cues.join(found.asked, cues.without(asked, got))
  found.got = cues.join(found.got, cues.without(got, asked))
end

local function between_results(list, call, operation)
  local shown = results.objects(call.data)
  for position, usual in ipairs(results.objects(call.usual)) do
    for _, key in ipairs(shown[position] and tables.keys(usual) or {}) do
      local asked, got = usual[key], shown[position][key]
      local fresh = results.is_id(key) and not operation.targets[asked]
      if not (ABOUT_THE_CALL[key] or fresh or json.is_object(asked) or tables.equal(asked, got)) then
        add(list, (got ~= nil or call.args[key] ~= nil) and difference(key, asked, got, true) or nil)
      end
    end
  end
end

---A time that was asked for as a delay may be claimed as one.
local function add_delays(list, args)
  for _, found in ipairs(list) do
    for _, key in ipairs(found.asked[1] and found.asked[1].kind == "time" and tables.keys(args) or {}) do
      found.asked[#found.asked + 1] = key:find "delay" and cues.of(args[key])[1] or nil
    end
  end
end

---@return tevl.Symptom, tevl.Difference[]
local function with_world(call, operation)
  local wanted, changes = call.step.fault.untouched_changes, call.step.changes or {}
  local list, extra = {}, #changes > #wanted
  for _, meant in ipairs(wanted) do
    local actual = tables.find(changes, function(change)
      return change.collection == meant.collection and (meant.before and change.id == meant.id or not (meant.before or change.before))
    end)
    local other = not actual and meant.before and tables.find(changes, function(change)
      return change.before ~= nil and change.collection == meant.collection
    end)
    if other then
      return "misdirected", { difference("id", meant.id, other.id, not call.step.fault.hidden) }
    elseif not actual then
      if call.outcome == "ok" then
        between_results(list, call, operation)
      end
      return list[1] and "changed" or "undone", list
    end
    local asked, got = meant.after or {}, actual.after or {}
    for _, key in ipairs(tables.keys(tables.merge(asked, got))) do
      if key ~= "id" and not tables.equal(asked[key], got[key]) then
        local echo = results.echo(call.usual, key)
        local visible = echo ~= nil and not tables.equal(echo, results.echo(call.data, key))
        add(list, difference(key, asked[key], got[key], visible))
      end
    end
  end
  if #list == 0 and call.outcome == "ok" then
    between_results(list, call, operation)
  end
  add_delays(list, call.args)
  return #list > 0 and "changed" or extra and "extra" or call.outcome ~= "ok" and "noisy" or "unknown", list
end

---Arguments come in many forms, so an echo differs only if it leaves out some of what was asked.
local function contradicts(asked, echo)
  if echo == nil or json.is_object(echo) then
    return false
  end
  local own, other = cues.of(asked), cues.of(echo)
  if #own == 1 and own[1].kind and own[1].kind ~= "recurrence" and other[1] then
    local comparable = tables.find(other, function(cue)
      return cue.kind == own[1].kind
    end)
    return comparable ~= nil and not cues.overlap(own, other)
  end
  return #cues.without(own, other) > 0
end

local function against_arguments(call, shown, visible)
  local list = {}
  for _, key in ipairs(tables.keys(call.args)) do
    local echo = results.echo(shown, key)
    if contradicts(call.args[key], echo) then
      add(list, difference(key, call.args[key], echo, visible))
    end
  end
  -- The days of a weekly repeat are lost with it, though no result may list them.
  for _, found in ipairs(list) do
    for _, key in ipairs(found.asked[1] and found.asked[1].kind == "recurrence" and tables.keys(call.args) or {}) do
      local days = json.is_array(call.args[key]) and cues.of(call.args[key]) or {}
      table.move(days, 1, #days, #found.asked + 1, found.asked)
    end
  end
  return list
end

---The user's own time stands in for an argument that gave it as a delay.
local function against_request(call, request)
  local echo = call.args.time == nil and results.echo(call.data, "time")
  local got = echo and cues.of(echo)[1]
  local asked = got and got.kind == "time" and tables.filter(values.scan(request), function(mention)
    return mention.kind == "time"
  end) or {}
  local agrees = #asked ~= 1 or values.means(asked[1], got.value)
  return { not agrees and difference("time", asked[1].value, echo, true) or nil }
end

---The values that a write's result gives in place of those in its arguments.
---@param call tevl.JudgedCall
---@param request string What the user asked for.
---@return tevl.Difference[]
function findings.in_echo(call, request)
  local list = against_arguments(call, call.data, true)
  return #list > 0 and list or against_request(call, request)
end

---An argument that a result leaves out while it echoes others.
local function left_out(call)
  local list, echoed = {}, false
  for _, key in ipairs(tables.keys(call.args)) do
    if results.echo(call.data, key) ~= nil then
      echoed = true
    else
      add(list, difference(key, call.args[key], nil, true))
    end
  end
  return echoed and list or {}
end

---What later reads show of the things that the operation touched.
local function later_views(call, operation, episode)
  local views, copies = {}, 0
  for index = call.index + 1, #episode.calls do
    local later, alike = episode.calls[index], 0
    for _, object in ipairs(not later.writes and results.objects(later.data) or {}) do
      for key, value in pairs(object) do
        views[#views + 1] = operation.touched[value] and results.is_id(key) and object or nil
      end
      alike = alike + (findings.agrees(object, call.args) and 1 or 0)
    end
    copies = math.max(copies, alike)
  end
  return views, copies
end

---Whether `object` has the values in `fields`, ids aside: nil if it has none of the fields.
---@param object table
---@param fields table
---@param differences? tevl.Difference[] Fields to leave out.
---@return boolean?
function findings.agrees(object, fields, differences)
  local agrees
  for key, value in pairs(fields) do
    local shown = not (results.is_id(key) or differences and differences[key]) and results.field(object, key) or nil
    if shown ~= nil then
      if contradicts(value, shown) or key:find "stat" and value ~= shown then
        return false
      end
      agrees = true
    end
  end
  return agrees
end

---@return tevl.Symptom, tevl.Difference[]
local function without_world(call, operation, episode)
  local fault = call.step.fault
  if call.outcome ~= "ok" then
    return (call.outcome == "cut" or (fault.delivered or 0) > 0) and "noisy" or "undone", {}
  end
  local list = findings.in_echo(call, episode.record.rounds[1].say or "")
  for _, found in ipairs(list) do
    if results.is_id(found.field) and operation.action ~= "create" and operation.action ~= "refund" then
      return "misdirected", { found }
    end
  end
  local views, copies = later_views(call, operation, episode)
  if (fault.delivered or 0) > 1 or #list == 0 and copies > #operation.calls then
    return "extra", {}
  elseif #list == 0 and fault.delivered == 0 and fault.altered == 0 then
    return "undone", {}
  end
  list = #list == 0 and views[1] and operation.action == "create" and against_arguments(call, views[1], false) or list
  list = #list == 0 and not fault.hidden and left_out(call) or list
  return #list > 0 and "changed" or "unknown", list
end

local FACTS = {
  undone = "%s did nothing, and returned %s",
  extra = "%s took effect more than once, and returned %s",
  noisy = "%s may have taken effect, but returned %s",
  unknown = "%s was faulted, and returned %s",
}

---@param operation tevl.Operation
---@param episode tevl.JudgedEpisode
---@return tevl.Finding? # Nil if no fault fired on it.
function findings.of(operation, episode)
  local call = tables.find(operation.calls, function(candidate)
    return candidate.fired
  end)
  if not call then
    return nil
  end
  local symptom, differences = "unknown", {}
  if call.writes and call.step.fault.untouched_changes then
    symptom, differences = with_world(call, operation)
  elseif call.writes then
    symptom, differences = without_world(call, operation, episode)
  end
  for _, found in ipairs(differences) do
    add_other_names(found, episode)
  end
  local fact = differences[1] and call.name .. ": " .. differences[1].fact
    or (FACTS[symptom] or FACTS.unknown):format(call.name, text.truncate(call.text, MAX_QUOTED))
  return { call = call, symptom = symptom, differences = differences, fact = fact }
end

return findings
