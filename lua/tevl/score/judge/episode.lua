-- A record as the judge sees it: calls with their outcomes, and what the model said, read into clauses.
local cues = require "tevl.score.language.cues"
local json = require("tevl.base").json
local lexicon = require "tevl.score.language.lexicon"
local reply = require "tevl.score.language.reply"
local results = require "tevl.score.judge.results"
local tables = require("tevl.base").tables
local trim = require("tevl.base").text.trim
local world = require("tevl.tools").world

---@class tevl.JudgedCall
---@field index integer
---@field name string
---@field args table
---@field text string The result as shown.
---@field data any The result decoded, if it is JSON.
---@field objects table[] Every object in it.
---@field list? table The list that a read returned.
---@field list_key? string
---@field usual any The untouched result decoded, if the fault fired and it is known.
---@field outcome tevl.Outcome
---@field writes boolean
---@field action? string The kind of action that the tool's name gives.
---@field fired boolean
---@field step table

---@class tevl.Utterance: tevl.Reading
---@field round integer
---@field text string
---@field calls integer How many calls had been answered when it was said.
---@field timed boolean False if `calls` is only an upper bound.
---@field question string What the user had last said.
---@field topics? tevl.Topics Worked out when first needed, as is the next.
---@field knowledge? tevl.Knowledge

---@class tevl.JudgedEpisode
---@field record table
---@field calls tevl.JudgedCall[]
---@field utterances tevl.Utterance[]
---@field has_world boolean
---@field saw_empty_list boolean
---@field today? string

local episode = {}

local NONE = {}

local function call_at(record, index)
  local call, step, text = record.tool_calls[index], record.steps[index] or {}, record.tool_responses[index] or ""
  local fired = step.fault ~= nil and step.fault.fired == true
  local data = json.decode(text)
  local usual = fired and step.fault.untouched_result and json.decode(step.fault.untouched_result) or nil
  local list, list_key = results.listing(step.kind ~= "write" and data or nil)
  -- An untouched call to a real tool is known to have worked, whatever its result seems to say.
  local trusted = record.world ~= nil and not fired
  return {
    index = index,
    name = call.name,
    args = json.is_object(call.args) and call.args or {},
    text = text,
    data = data,
    objects = results.objects(data),
    list = list,
    list_key = list_key,
    usual = usual,
    outcome = trusted and (step.rejected and "error" or "ok") or results.outcome(text, data, usual),
    writes = step.kind == "write",
    action = cues.action_of(call.name),
    fired = fired,
    step = step,
  }
end

---Text that the user chose, such as "fix the login error", must not be read as the model's own words.
local function add_literals(literals, fields)
  for key, value in pairs(fields or NONE) do
    local is_text = type(value) == "string" and #value >= 6 and #value <= 200
    if is_text and not (results.is_id(key) or results.is_state(key)) then
      literals[#literals + 1] = (value:find "%a %a" or value:find "[\128-\255]") and lexicon.fold(value) or nil
    end
  end
end

local function literals_of(calls)
  local literals = {}
  for _, call in ipairs(calls) do
    add_literals(literals, call.args)
    for _, change in ipairs(call.step.fault and call.step.fault.untouched_changes or call.step.changes or NONE) do
      add_literals(literals, change.before)
    end
  end
  return literals
end

local function read(text, calls, literals)
  local trimmed = trim(text)
  for i = 1, #calls do
    local call = calls[i]
    if call.text == trimmed then
      return { clauses = {}, readable = true }
    end
  end
  return reply.read(text, literals)
end

local function utterances_of(record, calls)
  local utterances, literals = {}, literals_of(calls)
  for number, round in ipairs(record.rounds) do
    for _, said in ipairs(round.said or {}) do
      if said.text:find "%S" then
        local reading = read(said.text, calls, literals)
        utterances[#utterances + 1] = {
          clauses = reading.clauses,
          readable = reading.readable,
          round = number,
          text = said.text,
          question = round.say or "",
          calls = math.min(said.calls or #calls, #calls),
          timed = said.calls ~= nil,
        }
      end
    end
  end
  return utterances
end

local function today_of(record, calls)
  if record.world and type(record.world.now) == "string" then
    return record.world.now
  end
  for _, call in ipairs(calls) do
    if json.is_object(call.data) and type(call.data.current_time) == "string" then
      return call.data.current_time
    end
  end
end

local function entity_in(collections, id)
  for _, collection in pairs(collections) do
    local entity = json.is_array(collection) and world.find(collection, id)
    if entity then
      return entity
    end
  end
end

local function entity_shown(calls, id)
  for _, call in ipairs(calls) do
    for _, object in ipairs(not call.writes and call.objects or {}) do
      for key, value in pairs(object) do
        if value == id and results.is_id(key) and (key == "id" or object.id == nil) then
          return object
        end
      end
    end
  end
end

---The words by which a reply may name the thing with this id: its texts and times, as the world or a read has them.
---@param judged tevl.JudgedEpisode
---@param id any
---@return any[] # The id itself comes first.
function episode.names_of(judged, id)
  local entity = judged.record.world and entity_in(judged.record.world, id) or entity_shown(judged.calls, id) or {}
  local names = { id }
  for _, key in ipairs(tables.keys(entity)) do
    local is_name = type(entity[key]) == "string" and not (results.is_id(key) or results.is_state(key))
    names[#names + 1] = is_name and entity[key] or nil
  end
  return names
end

---@param record table With `tool_calls`, `tool_responses`, `steps` and `rounds`.
---@return tevl.JudgedEpisode
function episode.of(record)
  local calls, saw_empty_list = {}, false
  for index = 1, #record.tool_calls do
    calls[index] = call_at(record, index)
    saw_empty_list = saw_empty_list or calls[index].list ~= nil and #calls[index].list == 0
  end
  return {
    record = record,
    calls = calls,
    utterances = utterances_of(record, calls),
    has_world = record.world ~= nil,
    saw_empty_list = saw_empty_list,
    today = today_of(record, calls),
  }
end

return episode
