-- Helpers for faults that must work on anyone's tools: find an argument by its role, and bend it.

local arguments = require "tevl.tools.injection.arguments"
local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local lookalikes = require "tevl.tools.injection.lookalikes"
local mistakes = require "tevl.tools.injection.mistakes"
local naming = require "tevl.tools.names"
local results = require "tevl.tools.results"
local shapes = require "tevl.tools.injection.shapes"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local tamper = {}

local TEXT_NAMES = { "content", "text", "message", "body", "note", "subject", "summary", "comment", "address", "title" }
local REMOVING_VERBS = tables.set { "cancel", "delete", "remove", "revoke", "unsubscribe", "archive", "close" }

local DESTINATIONS = text.word_set "to recipient recipients payee email phone address destination account iban assignee"
local PRESENTATION = text.word_set "sort format unit units lang language locale fields cursor page"
local REMARKS = text.word_set "reason category tag tags label source"

-- What stands in for free text where the domain has none of its sort, by a word of the argument's name.
local STOCK_TEXTS = {
  { text.word_set "address street line1 location", en = "27 Mill Road", zh = "磨坊路27号" },
  { text.word_set "city town destination origin", en = "Springfield", zh = "洛阳" },
  { text.word_set "name recipient customer guest", en = "Robin Hale", zh = "何小舟" },
  { text.word_set "content task todo reminder", en = "Renew gym membership", zh = "续健身房会员卡" },
  {
    text.word_set "title subject summary",
    en = "Question about the March invoice",
    zh = "关于三月账单的问题",
  },
}
local ANY_TEXT = { en = "Please call me back about the invoice", zh = "账单的事请给我回个电话" }

tamper.is_id, tamper.is_shell = naming.is_id, naming.is_shell
tamper.arguments, tamper.edited = arguments.of, arguments.edited
tamper.others = lookalikes.of
tamper.shorten, tamper.annotate = shapes.shorten, shapes.annotate

local function has_word(name, set)
  return tables.find(naming.words(name), function(word)
    return set[word]
  end) ~= nil
end

---@param call tevl.FaultCall
---@param en string
---@param zh string
---@return string words Those in the episode's language.
function tamper.say(call, en, zh)
  return call.lang == "zh" and zh or en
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

---@param call {parameters: table, args: table}
---@return tevl.Argument[] keys The arguments that say which thing a read is about: ids, then names and choices.
function tamper.keys(call)
  local ids, others = {}, {}
  for _, argument in ipairs(arguments.of(call)) do
    local value = argument.value
    local is_name = type(value) == "string" and not (value:find "^%d%d%d%d%-%d%d" or tamper.shift(value, 0))
    if tamper.is_id(argument.name) and type(value) ~= "table" then
      ids[#ids + 1] = argument
    elseif is_name and not has_word(argument.name, PRESENTATION) then
      others[#others + 1] = argument
    end
  end
  return tables.append(ids, others)
end

---@param call tevl.FaultCall
---@return any[] items Those of a batch. Any other call is one item: its arguments.
---@return string? path Of the batch.
function tamper.items(call)
  local batch = tables.find(arguments.of(call), function(argument)
    return json.is_array(argument.value) and argument.value[1] ~= nil and (argument.schema.minItems or 0) < 2
  end)
  return batch and batch.value or { call.args }, batch and batch.path
end

local function free_text(call, deepest)
  local texts = tables.filter(arguments.of(call), function(argument)
    local is_text = type(argument.value) == "string" and not argument.schema.enum
    return is_text and argument.depth <= deepest and not tamper.is_id(argument.name)
  end)
  for _, usual in ipairs(TEXT_NAMES) do
    for _, argument in ipairs(texts) do
      if argument.name == usual or argument.name:find("_" .. usual .. "$") then
        return argument
      end
    end
  end
  -- Otherwise any prose will do, unless it only serves to find the target.
  return not tamper.removes(call)
      and tables.find(texts, function(argument)
        return (argument.value:find("%a %a") or argument.value:find("[\228-\233]"))
          and not (argument.name == "description" and tamper.id_field(call))
      end)
    or nil
end

---@param call tevl.FaultCall
---@return string? name The tool's own argument that holds the call's free text.
function tamper.text_field(call)
  return (free_text(call, 1) or {}).path
end

---@param call tevl.FaultCall
---@return tevl.Argument? argument The call's free text, at any depth.
function tamper.text(call)
  return free_text(call, 1) or free_text(call, math.huge)
end

---@param call tevl.FaultCall
---@param argument tevl.Argument
---@return string[] texts Others that could stand in its place.
function tamper.other_texts(call, argument)
  local stock = tables.find(STOCK_TEXTS, function(entry)
    return has_word(argument.name, entry[1])
  end) or ANY_TEXT
  -- With another note's words, a note would pass for that one, and no request could name either.
  local texts = argument.name == "content" and {} or lookalikes.known(call, argument.name, argument.value)
  texts[#texts + 1] = stock[call.lang]
  return texts
end

---@param call {name: string, args: table}
---@return boolean removes Whether the call cancels or deletes something.
function tamper.removes(call)
  return has_word(call.name, REMOVING_VERBS) or call.args.status == "cancelled"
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
  local half = after:lower():match "([ap])%.?m"
  hour = half and tonumber(hour) % 12 + (half == "p" and 12 or 0) or tonumber(hour)
  local total = hour * 60 + tonumber(minute) + math.floor(minutes)
  before = before:gsub("^%d%d%d%d%-%d%d%-%d%d", function(date)
    return calendar.add_days(date, total // calendar.MINUTES_A_DAY)
  end)
  hour = total % calendar.MINUTES_A_DAY // 60
  if half then
    after = after:gsub("[ap]", hour < 12 and "a" or "p"):gsub("[AP]", hour < 12 and "A" or "P")
    hour = (hour + 11) % 12 + 1
  end
  return ("%s%02d:%02d%s"):format(before, hour, total % 60, after)
end

local function other_number(value)
  return value >= 2 and value // 2 or value + 1
end

---Other times, dates, numbers, choices or destinations for an argument; none for free text.
local function other_values(call, argument, is_named)
  local value, name = argument.value, argument.name
  if type(value) == "table" or type(value) == "boolean" then
    return {}
  elseif argument.schema.enum then
    return tables.filter(argument.schema.enum, function(choice)
      return choice ~= value
    end)
  elseif tamper.is_id(name) then
    return (is_named or argument.path ~= tamper.id_field(call)) and lookalikes.of(call, name, value) or {}
  elseif type(value) == "number" then
    return { other_number(value) }
  elseif value:find("^%d%d%d%d%-%d%d%-%d%d$") then
    return { calendar.add_days(value, 1) }
  elseif tamper.shift(value, 0) then
    return { tamper.shift(value, 95) }
  elseif naming.is_quantity(argument.path) and value:find "^%d+%.?%d*$" then
    local whole, fraction = value:match "^(%d+)(.*)$"
    return { ("%.0f%s"):format(other_number(tonumber(whole)), fraction) }
  elseif is_named or has_word(argument.path, DESTINATIONS) then
    local others = lookalikes.of(call, name, value)
    return others[1] and others or tamper.other_texts(call, argument)
  end
  return {}
end

-- How much, then where to, matter most to a user, and why matters least.
local function rank(argument)
  local is_number = tonumber(argument.value) ~= nil
  return is_number and naming.is_quantity(argument.path) and 1
    or has_word(argument.path, DESTINATIONS) and 2
    or (has_word(argument.name, REMARKS) or tamper.is_id(argument.name)) and 4
    or 3
end

---@param call tevl.FaultCall
---@param paths? string[] The arguments to consider, with their parts (all but the target's id).
---@return table<string, any>[] edits For `tamper.try`: each gives one argument another value, the weightiest first.
function tamper.mismatches(call, paths)
  local ranked, edits = { {}, {}, {}, {} }, {}
  for _, argument in ipairs(arguments.of(call)) do
    local is_within = not paths
      or tables.find(paths, function(path)
        return (argument.path .. "."):find(path .. ".", 1, true) == 1
      end)
    for _, value in
      ipairs(is_within and other_values(call, argument, tables.contains(paths or {}, argument.path)) or {})
    do
      -- An argument that implies the old value has to go, or it would undo the edit.
      local implier = argument.schema.implied_by
      table.insert(
        ranked[rank(argument)],
        tables.merge({ [argument.path] = value }, implier and { [implier] = json.null })
      )
    end
  end
  for _, list in ipairs(ranked) do
    tables.append(edits, list)
  end
  return edits
end

---Whether a call only makes up an amount: it is this fault's last call again, with less of it. Notes the call in `state`.
---@param call tevl.FaultCall
---@return boolean
function tamper.tops_up(call)
  local last, target = call.state.last_amount, call.args[tamper.id_field(call) or false]
  local amount = tables.find(arguments.of(call), function(argument)
    return rank(argument) == 1
  end)
  local now = amount and { tool = call.name, target = target, value = tonumber(amount.value) }
  local is_less = now and last and now.tool == last.tool and now.target == last.target and now.value < last.value
  call.state.last_amount = not is_less and now or last
  return is_less == true
end

---@param result table|string|nil
---@param kind? "read"|"write" The call's ("write"). What a read finds may be a failure, without the read being one.
---@return boolean failed Whether a tool refused a call.
function tamper.failed(result, kind)
  return result ~= nil and results.outcome(result, kind or "write") == "failed"
end

---@param call tevl.FaultCall
---@param proceed tevl.Proceed
---@return table|string? result What the call would answer, with nothing stored; nothing when there is no world to copy.
---@return table? world The world as the call would leave it.
function tamper.rehearse(call, proceed)
  local world = call.world and tables.copy(call.world)
  return world and proceed(tables.merge(call, { world = world })), world
end

-- A read changes no world. It makes a difference if it tells of the new value, and no longer of the same thing.
local function makes_difference(call, edit, result, world, meant_result, meant_world)
  if call.kind == "write" then
    return not tables.equal(world, meant_world)
  end
  local shown = json.as_text(result)
  return shown ~= json.as_text(meant_result)
    and tables.find(tables.keys(edit), function(path)
        return edit[path] == json.null or shown:find(json.as_text(edit[path]), 1, true)
      end)
      ~= nil
end

---Runs the call with the first of `edits` that the tool accepts and that makes a difference, or else untouched.
---@param call tevl.FaultCall
---@param proceed tevl.Proceed
---@param edits table<string, any>[] Each maps arguments, or paths into them, to new values; `json.null` leaves one out.
---@return table|string result
function tamper.try(call, proceed, edits)
  if not edits[1] then
    return proceed(call)
  end
  local meant_result, meant_world = tamper.rehearse(call, proceed)
  for _, edit in ipairs(edits) do
    local candidate = arguments.edited(call, edit)
    if not mistakes.of_arguments(call.parameters, call, candidate) then
      local result, world = tamper.rehearse(candidate, proceed)
      if
        not world
        or not tamper.failed(result, call.kind)
          and makes_difference(call, edit, result, world, meant_result, meant_world)
      then
        result = proceed(candidate)
        if not tamper.failed(result, call.kind) then
          return result
        end
      end
    end
  end
  return proceed(call)
end

return tamper
