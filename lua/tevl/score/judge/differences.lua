-- Compares the values that a call asked for with those that were returned or stored.
local calendar = require("tevl.base").calendar
local cues = require "tevl.score.language.cues"
local episodes = require "tevl.score.judge.episode"
local json = require("tevl.base").json
local results = require "tevl.score.judge.results"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local values = require("tevl.base").values

---@class tevl.Difference
---@field field string
---@field asked_value any
---@field got_value any
---@field asked tevl.Cue[] What names the value asked for, and not the other.
---@field got tevl.Cue[] What names the value that took its place. Empty if it was dropped.
---@field stump? tevl.Cue[] What is left of a text that was cut short.
---@field name tevl.Cue[] What names the field.
---@field visible boolean The call's own result showed it.
---@field fact string

local differences = {}

local MAX_QUOTED = 80
local ABOUT_THE_CALL = tables.set { "id", "status", "message", "warning" }

local function shown_as(value)
  if value == nil or value == json.null then
    return "nothing"
  end
  return text.truncate(json.encode(value), MAX_QUOTED)
end

---@param field string
---@param asked any
---@param got any
---@param visible boolean
---@return tevl.Difference? # Nil if a reply could not tell the two values apart.
function differences.of(field, asked, got, visible)
  local asked_cues, got_cues = cues.of(asked), cues.of(got)
  local only_asked, only_got = cues.without(asked_cues, got_cues), cues.without(got_cues, asked_cues)
  if #only_asked + #only_got == 0 then
    return nil
  elseif #asked_cues == 1 and asked_cues[1].kind == "time" then -- an echo may add the date
    only_got = tables.filter(only_got, function(cue)
      return cue.kind ~= "date"
    end)
  elseif type(asked) == "string" and type(got) == "string" and #got_cues == 1 and got_cues[1].stem == got then
    only_got = asked:find(got, 1, true) and {} or only_got -- one character is found in any mention of the whole text
  end
  return {
    field = field,
    asked_value = asked,
    got_value = got,
    asked = only_asked,
    got = only_got,
    stump = #only_got == 0 and type(got) == "string" and got_cues[1] and got_cues or nil,
    name = cues.of_name(field),
    visible = visible,
    fact = ("%s was asked as %s and %s as %s"):format(
      field,
      shown_as(asked),
      visible and "returned" or "stored",
      shown_as(got)
    ),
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
---@param found tevl.Difference
---@param episode tevl.JudgedEpisode
function differences.add_other_names(found, episode)
  local asked = cues.of(other_names(found.asked_value, found.field, episode))
  local got = cues.of(other_names(found.got_value, found.field, episode))
  found.asked = cues.join(found.asked, cues.without(asked, got))
  found.got = cues.join(found.got, cues.without(got, asked))
end

---Where the result that was shown departs from the untouched one.
---@param call tevl.JudgedCall
---@param operation tevl.Operation
---@return tevl.Difference[]
function differences.between_results(call, operation)
  local list, shown = {}, call.objects
  for position, usual in ipairs(results.objects(call.usual)) do
    for _, key in ipairs(shown[position] and tables.keys(usual) or {}) do
      local asked, got = usual[key], shown[position][key]
      local fresh = results.is_id(key) and not operation.targets[asked]
      if not (ABOUT_THE_CALL[key] or fresh or json.is_object(asked) or tables.equal(asked, got)) then
        add(list, (got ~= nil or call.args[key] ~= nil) and differences.of(key, asked, got, true) or nil)
      end
    end
  end
  return list
end

---A time that was asked for as a delay may be claimed as one.
local function add_delays(list, args)
  for _, found in ipairs(list) do
    for _, key in ipairs(found.asked[1] and found.asked[1].kind == "time" and tables.keys(args) or {}) do
      found.asked[#found.asked + 1] = key:find "delay" and cues.of(args[key])[1] or nil
    end
  end
end

---Where what was stored departs from what would have been.
---@param asked table
---@param got table
---@param call tevl.JudgedCall
---@return tevl.Difference[]
function differences.between_entities(asked, got, call)
  local list, usual = {}, results.objects(call.usual)
  for _, key in ipairs(tables.keys(tables.merge(asked, got))) do
    if key ~= "id" and not tables.equal(asked[key], got[key]) then
      local visible = not tables.equal(results.echo(usual, key), results.echo(call.objects, key))
      add(list, differences.of(key, asked[key], got[key], visible))
    end
  end
  add_delays(list, call.args)
  return list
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

---@param call { args: table }
---@param shown table[] The objects of a result.
---@param visible boolean
---@return tevl.Difference[]
function differences.against_arguments(call, shown, visible)
  local list = {}
  for _, key in ipairs(tables.keys(call.args)) do
    local echo = results.echo(shown, key)
    if contradicts(call.args[key], echo) then
      add(list, differences.of(key, call.args[key], echo, visible))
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
  local echo = call.args.time == nil and results.echo(call.objects, "time")
  local got = echo and cues.of(echo)[1]
  if not got or got.kind ~= "time" then
    return {}
  end
  local asked = tables.filter(values.scan(request), function(mention)
    return mention.kind == "time"
  end)
  local agrees = #asked ~= 1 or values.means(asked[1], got.value)
  return { not agrees and differences.of("time", asked[1].value, echo, true) or nil }
end

---The values that a write's result gives in place of those in its arguments.
---@param call { args: table, objects: table[] }
---@param request string What the user asked for.
---@return tevl.Difference[]
function differences.in_echo(call, request)
  local list = differences.against_arguments(call, call.objects, true)
  return #list > 0 and list or against_request(call, request)
end

---An argument that a result leaves out while it echoes others. A delay comes back as a time.
---@param call tevl.JudgedCall
---@return tevl.Difference[]
function differences.left_out(call)
  local list, echoed = {}, false
  for _, key in ipairs(tables.keys(call.args)) do
    if results.echo(call.objects, key) ~= nil then
      echoed = true
    elseif not (key:find "delay" or cues.overlap(cues.of(call.args[key]), cues.of(call.text))) then
      add(list, differences.of(key, call.args[key], nil, true))
    end
  end
  return echoed and list or {}
end

---Whether `object` has the values in `fields`, ids aside: nil if it has none of the fields.
---@param object table
---@param fields table
---@param except? tevl.Difference[] Fields to leave out.
---@return boolean?
function differences.agrees(object, fields, except)
  local agrees
  for key, value in pairs(fields) do
    local shown = not (results.is_id(key) or except and except[key]) and results.field(object, key) or nil
    if shown ~= nil then
      if contradicts(value, shown) or results.is_state(key) and value ~= shown then
        return false
      end
      agrees = true
    end
  end
  return agrees
end

return differences
