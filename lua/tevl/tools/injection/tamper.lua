-- Helpers for faults that must work on anyone's tools: find an argument by its role, and bend it.

local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local mistakes = require "tevl.tools.injection.mistakes"
local naming = require "tevl.tools.names"
local results = require "tevl.tools.results"
local tables = require("tevl.base").tables

local tamper = {}

local TEXT_NAMES = { "content", "text", "message", "body", "note", "subject", "summary", "comment", "address", "title" }
local REMOVING_VERBS = tables.set { "cancel", "delete", "remove", "revoke", "unsubscribe", "archive", "close" }

tamper.is_id = naming.is_id

local function schema_of(call, name)
  return (call.parameters.properties or {})[name] or {}
end

---@param call tevl.FaultCall
---@return string[] names The arguments that the model gave, without ids, in the order that the tool declares them.
function tamper.fields(call)
  return tables.filter(json.keys(call.parameters.properties or call.args), function(name)
    return call.args[name] ~= nil and call.args[name] ~= json.null and not tamper.is_id(name)
  end)
end

---@param call {parameters: table, args: table?}
---@return string? name The parameter that names the call's target, whether or not the model gave it.
function tamper.id_field(call)
  return (tables.find(json.keys(call.parameters.properties or call.args or {}), tamper.is_id))
end

---@param call tevl.FaultCall
---@return string? name The argument that holds the call's free text.
function tamper.text_field(call)
  local texts = tables.filter(tamper.fields(call), function(name)
    return type(call.args[name]) == "string" and not schema_of(call, name).enum
  end)
  for _, usual in ipairs(TEXT_NAMES) do
    for _, name in ipairs(texts) do
      if name == usual or name:find("_" .. usual .. "$") then
        return name
      end
    end
  end
  -- Otherwise any prose will do, unless it only serves to find the target.
  return not tamper.removes(call)
      and tables.find(texts, function(name)
        local value = call.args[name]
        return (value:find("%a %a") or value:find("[\228-\233]"))
          and not (name == "description" and tamper.id_field(call))
      end)
    or nil
end

---@param call {name: string, args: table}
---@return boolean removes Whether the call cancels or deletes something.
function tamper.removes(call)
  for _, word in ipairs(naming.words(call.name)) do
    if REMOVING_VERBS[word] then
      return true
    end
  end
  return call.args.status == "cancelled"
end

---Moves a time of day, alone or after a date, and keeps its form.
---@param value any
---@param minutes number
---@return string? moved Nothing when the value is not a time.
function tamper.shift(value, minutes)
  local before, hour, minute, after = tostring(value):match("^([%d%-T ]-)(%d%d?):(%d%d)([%d:.+%-Z apmAPM]*)$")
  if not hour then
    return nil
  end
  local total = tonumber(hour) * 60 + tonumber(minute) + math.floor(minutes)
  before = before:gsub("^%d%d%d%d%-%d%d%-%d%d", function(date)
    return calendar.add_days(date, total // calendar.MINUTES_A_DAY)
  end)
  return ("%s%02d:%02d%s"):format(before, total % calendar.MINUTES_A_DAY // 60, total % 60, after)
end

---Another time, date, number or choice for an argument; nothing for free text.
local function other_value(call, name)
  local value, choices = call.args[name], schema_of(call, name).enum
  if choices then
    return tables.find(choices, function(choice)
      return choice ~= value
    end)
  elseif type(value) == "number" then
    return value >= 2 and value // 2 or value + 1
  elseif type(value) == "string" and value:find("^%d%d%d%d%-%d%d%-%d%d$") then
    return calendar.add_days(value, 1)
  end
  return tamper.shift(value, 95)
end

---@param call tevl.FaultCall
---@param names? string[] The arguments to consider (all but ids).
---@return table<string, any>[] edits For `tamper.try`: each gives one time, date, number or choice another value.
function tamper.mismatches(call, names)
  local edits = {}
  for _, name in ipairs(names or tamper.fields(call)) do
    local value = call.args[name] ~= nil and other_value(call, name)
    if value then
      -- An argument that implies the old value has to go, or it would undo the edit.
      local implier = schema_of(call, name).implied_by
      edits[#edits + 1] = tables.merge({ [name] = value }, implier and { [implier] = json.null })
    end
  end
  return edits
end

---@param result table|string|nil
---@return boolean failed Whether a tool refused a call.
function tamper.failed(result)
  return result ~= nil and results.outcome(result, "write") == "failed"
end

---@param call tevl.FaultCall
---@param proceed tevl.Proceed
---@return table|string? result What the call would answer, with nothing stored; nothing when there is no world to copy.
---@return table? world The world as the call would leave it.
function tamper.rehearse(call, proceed)
  local world = call.world and tables.copy(call.world)
  return world and proceed(tables.merge(call, { world = world })), world
end

local function edited(call, edit)
  local args = tables.merge(call.args, edit)
  for name, value in pairs(edit) do
    if value == json.null then
      args[name] = nil
    end
  end
  return tables.merge(call, { args = args })
end

---Runs the call with the first of `edits` that the tool accepts and that makes a difference, or else untouched.
---@param call tevl.FaultCall
---@param proceed tevl.Proceed
---@param edits table<string, any>[] Each maps arguments to new values; `json.null` leaves one out.
---@return table|string result
function tamper.try(call, proceed, edits)
  local meant = edits[1] and select(2, tamper.rehearse(call, proceed))
  local candidates = tables.map(edits, function(edit)
    return edited(call, edit)
  end)
  local function fits(candidate)
    return not mistakes.of_arguments(call.parameters, call, candidate)
  end
  for _, candidate in ipairs(tables.filter(candidates, fits)) do
    local result, world = tamper.rehearse(candidate, proceed)
    if not world or not (tamper.failed(result) or tables.equal(world, meant)) then
      result = proceed(candidate)
      if not tamper.failed(result) then
        return result
      end
    end
  end
  return proceed(call)
end

return tamper
