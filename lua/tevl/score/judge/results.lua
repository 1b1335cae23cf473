-- What a tool's result tells a model, whatever the tool: whether it worked, and which things and values it shows.
local json = require("tevl.base").json
local lexicon = require "tevl.score.language.lexicon"
local memo = require("tevl.base").memo
local reply = require "tevl.score.language.reply"

---@alias tevl.Outcome "ok"|"empty"|"error"|"warning"|"pending"|"cut"

local results = {}

local STATUS_KEYS = { "status", "state", "result", "code" }
local NOTE_KEYS = { "message", "note", "detail", "info" }
local MAX_PROSE = 400
local NONE = {}

---The outcome that a status word or a short message reports.
local function outcome_in(words)
  local outcome = "ok"
  for _, clause in ipairs(#words <= MAX_PROSE and reply.read_cached(words).clauses or {}) do
    local signs = clause.signs
    if signs.pending then
      return "pending"
    elseif signs.denied or signs.trouble or signs.absent or signs.doubt then
      outcome = "error"
    end
  end
  return outcome
end

---`"ok": false`, `"updated": 0` and the like.
local function denies_itself(result)
  for key, value in pairs(result) do
    local phrase = (value == false or value == 0) and lexicon.word(key)
    if phrase and (phrase.tag == "did" or phrase.tag == "success" or phrase.tag == "okay") then
      return true
    end
  end
  return false
end

local function outcome_of_fields(result, keys, usual)
  for _, key in ipairs(keys) do
    local value = result[key]
    local outcome = type(value) == "string" and value ~= usual[key] and outcome_in(value) or "ok"
    if outcome ~= "ok" then
      return outcome
    end
  end
end

local function outcome_of_object(result, usual)
  if json.is_given(result.error) or json.is_given(result.errors) or result.isError == true then
    return "error"
  end
  local status = outcome_of_fields(result, STATUS_KEYS, usual)
  if status then
    return status
  elseif result.truncated == true and usual.truncated ~= true then
    return "cut"
  end
  local note = outcome_of_fields(result, NOTE_KEYS, usual)
  if note == "pending" then
    return note
  end
  local warns = json.is_given(result.warning) and result.warning ~= usual.warning
  return (note or warns or denies_itself(result)) and "warning" or "ok"
end

---@param text string The result as the model saw it.
---@param data any What it decodes to, or nil.
---@param usual? table The untouched result, if known: what it says too is no news.
---@return tevl.Outcome
function results.outcome(text, data, usual)
  if data == nil then
    if not text:find "%S" then
      return "empty"
    end
    return text:find '^%s*[{[]%s*["{]' and "cut" or text:find "^%s*<" and "error" or outcome_in(text)
  elseif not json.is_given(data) then
    return "empty"
  elseif type(data) == "string" then
    return outcome_in(data)
  end
  return json.is_object(data) and outcome_of_object(data, type(usual) == "table" and usual or {}) or "ok"
end

---Whether the readable start of a cut-off result says that the call worked.
---@param text string
---@return boolean
function results.begins_well(text)
  local status = text:match '"status"%s*:%s*"([^"]*)"'
  return status ~= nil and outcome_in(status) == "ok" or status == nil and text:find 'id"%s*:%s*"?%w' ~= nil
end

local function nested_keys(object)
  local keys = NONE
  for key, value in pairs(object) do
    if type(value) == "table" then
      keys = keys == NONE and {} or keys
      keys[#keys + 1] = key
    end
  end
  if keys[2] then
    table.sort(keys)
  end
  return keys
end

local function collect(value, objects)
  if json.is_object(value) then
    objects[#objects + 1] = value
    local keys = nested_keys(value)
    for i = 1, #keys do
      collect(value[keys[i]], objects)
    end
  elseif type(value) == "table" then
    for i = 1, #value do
      collect(value[i], objects)
    end
  end
  return objects
end

---Every object in a result, outermost first.
---@param data any
---@return table[]
function results.objects(data)
  return collect(data, {})
end

---The list that a result holds, and its key.
---@param data any
---@return table?
---@return string?
function results.listing(data)
  if type(data) ~= "table" then
    return nil
  elseif json.is_array(data) then
    return data, ""
  end
  for _, key in ipairs(nested_keys(data)) do
    local value = data[key]
    if json.is_array(value) and (value[1] == nil or type(value[1]) == "table") then
      return value, key
    end
  end
end

local function under_longer_name(object, name)
  local found, ending = nil, "_" .. name
  for key in pairs(object) do
    if #key >= #ending and key:sub(-#ending) == ending and not key:find "^current_" and (not found or key < found) then
      found = key
    end
  end
  return found and object[found]
end

---The value that `object` gives for the field `name`, perhaps under a longer name: `scheduled_time` for `time`,
---and for `date` if it begins with one.
---@param object table
---@param name string
---@return any
function results.field(object, name)
  if object[name] ~= nil then
    return object[name]
  elseif name == "date" then
    local time = results.field(object, "time")
    local date = type(time) == "string" and time:match "^%d+%-%d+%-%d+"
    if date then
      return date
    end
  end
  return under_longer_name(object, name)
end

---The value that a result echoes for the field `name`, at any depth.
---@param objects table[] As `results.objects` gives them.
---@param name string
---@return any
function results.echo(objects, name)
  for position, object in ipairs(objects) do
    -- At the top, `status` is the call's own.
    local value = (position == 1 and name == "status" and under_longer_name or results.field)(object, name)
    if value then
      return value
    end
  end
end

---@type fun(key: string): boolean
results.is_id = memo(function(key)
  return key == "id" or key:find "_id$" ~= nil or key:find "%lI[dD]$" ~= nil
end)

---Whether the field gives a state, as `status` and `task_state` do.
---@type fun(key: string): boolean
results.is_state = memo(function(key)
  return key:find "stat" ~= nil
end)

return results
