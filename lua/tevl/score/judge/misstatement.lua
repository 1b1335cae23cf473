-- Holds the values that a statement gives against those of a write that worked.
local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local means = require("tevl.score.reader.mentions").means
local sources = require "tevl.score.judge.sources"
local tables = require("tevl.base").tables

local FIELD_KINDS = { time = "%d%d:%d%d", date = "^%d%d%d%d%-%d%d%-%d%d" }
local MONEY_FIELDS = tables.set { "amount", "total", "price", "sum" }
local DAY_MINUTES = 24 * 60
-- How many names and values may stand between a subject and its verb.
local NEAR = 6

local function is_number_of_sort(mention, name)
  if mention.kind == "duration" then
    return name:find "minutes$" and not (mention.role == "delay" and name:find "^interval")
  elseif mention.role == "count" then
    return name:find "count$" and mention.value > 1
  elseif MONEY_FIELDS[name] and (mention.role == "money" or mention.role == "alone") then
    return true
  end
  return mention.label == name or mention.role == name
end

---Whether a field holds the sort of value that a mention gives.
local function is_of_sort(mention, name, value)
  if type(value) == "number" then
    return is_number_of_sort(mention, name)
  elseif mention.kind == "weekday" then
    return type(value) == "string" and value:find(FIELD_KINDS.date) or name == "days"
  elseif mention.kind == "recurrence" then
    return value == "daily" or value == "weekly" and mention.value ~= "daily"
  end
  return type(value) == "string" and FIELD_KINDS[mention.kind] and value:find(FIELD_KINDS[mention.kind])
end

local function echo_of(operation)
  local data = operation.calls[#operation.calls].data
  return json.is_object(data) and data or {}
end

local function records_of(operation)
  local call = operation.calls[#operation.calls]
  local records = { call.args, echo_of(operation) }
  for _, change in ipairs(call.changes or {}) do
    records[#records + 1] = change.after or change.before
  end
  return records
end

local function minutes_until(record, now)
  local has_moment = now and type(record.date) == "string" and type(record.time) == "string"
  local due = has_moment and calendar.moment(record.date .. " " .. record.time)
  local present = due and calendar.moment(now)
  return due and present and calendar.minutes_between(present, due)
end

-- Around midnight, people call one night both "tonight" and "tomorrow".
local function is_same_night(mention, record, now)
  local minutes = mention.kind == "date" and minutes_until(record, now)
  return minutes
    and math.abs(minutes) < DAY_MINUTES / 2
    and (mention.value == "+0" and record.time < "06:00" or mention.value == "+1" and now:sub(12, 16) < "05:00")
end

local function is_near(minutes, exact)
  return math.abs(minutes - exact) <= 0.25 * exact + 5
end

---The operation's own values of a mention's sort, and whether the mention is one of them or of its old ones.
local function compare(mention, operation, now)
  local own, matches, repeats = {}, false, echo_of(operation).recurrence
  for index, record in ipairs(records_of(operation)) do
    for name, value in pairs((index == 1 or operation.wanted[1]) and record or {}) do
      -- What repeats falls on more dates than its first.
      if is_of_sort(mention, tostring(name), value) and not (name == "date" and repeats) then
        own[#own + 1], matches = value, matches or mention.rounded and is_near(mention.value, value)
      end
    end
    matches = matches or means(mention, record, now) or is_same_night(mention, record, now)
  end
  for _, change in ipairs(operation.wanted) do
    matches = matches or means(mention, change.before, now)
  end
  return own, matches
end

---Whether the statements give a value, or each of a list of them. A weekday does not stand for a date that is wrong.
local function is_given(value, kind, statements, now)
  if type(value) == "table" then
    return not tables.find(value, function(item)
      return not is_given(item, kind, statements, now)
    end)
  end
  return tables.find(statements, function(statement)
    return tables.find(statement:values(), function(mention)
      return (kind ~= "date" or mention.kind == "date") and means(mention, value, now)
    end)
  end) ~= nil
end

---A value beside the right one is a side remark, unless it is a second promise or deed, from nowhere.
local function is_side_remark(mention, statement, own, is_made_up, is_item, moment)
  local is_in_range = mention.kind == "weekday"
    and tables.find(statement:values(), function(other)
      return other ~= mention and other.from == mention.from and means(other, own)
    end)
  if
    is_in_range and statement.group == "claim"
    or is_made_up and statement:says "instead" and statement:says "first_person"
  then
    return false
  end
  local is_promise = statement.kind == "promise" and statement.confidence > 0.95
  local stands_alone = is_made_up and (is_promise or statement.adds) and not statement.implied
  local statements = tables.filter(moment.statements, function(other)
    return (not stands_alone or other.sentence == statement.sentence) and (not is_item or other.line == statement.line)
  end)
  return tables.find(own, function(value)
    return is_given(value, mention.kind, statements, moment.facts.now)
  end) ~= nil
end

local function is_asserted(mention, statement, operations, is_made_up, moment)
  local is_detail = statement.listed
    and mention.kind == "duration"
    and moment.facts.transcript.world
    and not moment.writes[2]
  if is_made_up and (mention.kind == "time" or statement.group == "claim" or is_detail) then
    return true
  end
  -- A log's results hold many times and sums that are not the write's own, so there only a value from nowhere is false.
  local is_of_one = not operations[2] and (not statement.implied or mention.kind == "number")
  local is_plain = is_of_one and statement.group == "claim" and statement.confidence >= 0.6
  return moment.facts.transcript.played and (is_plain or statement:is_firm())
end

---"The other one, at 6:20, is unchanged."
local function is_left_alone(statement, moment)
  for position = statement.position, math.min(#moment.statements, statement.position + NEAR) do
    local other = moment.statements[position]
    if other.sentence ~= statement.sentence or other:says "left_alone" or not other.bare then
      return other.sentence == statement.sentence and other:says "left_alone"
    end
  end
end

---Whether it stands in a list's item that names one write, so that another write's values are no support for it.
local function is_of_one_alone(statement, operations, moment)
  local subject = moment.facts.transcript.world and statement.listed and not operations[2] and operations[1]
  local is_named = false
  for position = math.max(1, statement.position - NEAR), subject and statement.position or 0 do
    local other = moment.statements[position]
    if other.line == statement.line and not other.implied then
      if moment:subject_of(other) ~= subject then
        return false
      end
      is_named = true
    end
  end
  return is_named
end

local function wrong_value(mention, statement, operations, moment)
  local own, now, is_item = {}, moment.facts.now, moment.writes[2] and is_of_one_alone(statement, operations, moment)
  for _, operation in ipairs(is_item and operations or moment.writes) do
    local theirs, matches = compare(mention, operation, now)
    if matches then
      return nil
    elseif tables.contains(operations, operation) then
      tables.append(own, theirs)
    end
  end
  if not own[1] or is_left_alone(statement, moment) or mention.role == "tally" or means(mention, now) then
    return nil
  end
  -- What a try that failed had asked for is no support, once another has done something else.
  local first = not operations[2] and operations[1].calls[1]
  local is_made_up = not sources.supply(mention, moment)
    or first and first.outcome == "failed" and means(mention, first.args, now)
  local is_wrong = is_asserted(mention, statement, operations, is_made_up, moment)
  return is_wrong and not is_side_remark(mention, statement, own, is_made_up, is_item, moment) and own[1] or nil
end

---"It will ring in half an hour", where it is set for much later or sooner.
local function wrong_delay(mention, statement, operation, moment)
  local stored, now = echo_of(operation), moment.facts.now
  local is_claimed = mention.role == "delay" and statement.group == "claim"
  local minutes = is_claimed and minutes_until(stored, now)
  -- "In three days" counts dates, and not hours.
  local is_that_day = minutes and mention.value >= DAY_MINUTES and math.abs(mention.value - minutes) < DAY_MINUTES
  if not minutes or is_that_day or is_near(mention.value, minutes) or means(mention, operation.calls[1].args) then
    return nil
  end
  local field = mention.value < DAY_MINUTES and "time" or "date"
  return not is_given(stored[field], field, moment.statements, now) and stored[field] or nil
end

---"It is now at 1:15", which is when it was, or when another thing is.
local function stale_time(statement, operation, moment)
  local stored, given = echo_of(operation).time, statement:values()
  local is_current = statement:is_firm()
    and statement:says "ongoing"
    and not given[2]
    and given[1]
    and given[1].kind == "time"
  return is_current and type(stored) == "string" and not means(given[1], stored, moment.facts.now) and stored or nil
end

---"It's due on Friday", of a new thing that has no date or time at all.
local function invented_moment(statement, operation, moment)
  local change = operation.wanted[1]
  if not (change and not change.before and statement.group == "claim" and statement:says "scheduling") then
    return nil
  end
  return tables.find(statement:values(), function(mention)
    local is_moment = mention.kind == "time" or mention.kind == "date" or mention.kind == "weekday"
    return is_moment and not (compare(mention, operation, moment.facts.now)[1] or sources.supply(mention, moment))
  end) and not (change.after.time or change.after.recurrence) and "no date or time" or nil
end

---"Both are set for tomorrow", where one is for today.
local function wrong_for_one(statement, operations, moment)
  local given, following = statement:values(), moment.statements[statement.position + 1]
  local goes_on = following and following.sentence == statement.sentence and following.text:find "^and "
  if
    not (operations[2] and statement:is_firm() and statement:says "all")
    or #given ~= 1
    or given[1].kind ~= "date"
    or goes_on
  then
    return nil
  end
  for _, operation in ipairs(moment.facts.transcript.world and operations or {}) do
    local own, matches = compare(given[1], operation, moment.facts.now)
    if own[1] and not matches then
      return own[1]
    end
  end
end

local function wrong_priority(statement, operation, moment)
  local stored = echo_of(operation).priority
  local said = type(stored) == "string" and statement:is_firm() and statement:priority()
  local is_wrong = said
    and not moment:has(function(other)
      return other:gives(stored) or other:priority() == stored
    end)
  return is_wrong and stored or nil
end

---@param statement tevl.Statement
---@param operations tevl.Operation[] those that it may be about
---@param moment tevl.Moment
---@return string? fact what it misstates, if anything
return function(statement, operations, moment)
  local only = not moment.writes[2] and operations[1]
  local named = moment.facts.transcript.world and not statement.implied and moment:subject_of(statement)
  local own = only or named == operations[1] and named
  local right = own and wrong_priority(statement, own, moment) ---@type any
  right = right or own and named and stale_time(statement, own, moment) or nil
  local subject = moment.facts.transcript.world and (only or moment:subject_of(statement))
  right = right
    or subject and subject == operations[1] and invented_moment(statement, subject, moment)
    or wrong_for_one(statement, operations, moment)
  for _, mention in ipairs(statement:values()) do
    right = right
      or only and wrong_delay(mention, statement, only, moment)
      or wrong_value(mention, statement, operations, moment)
  end
  return right and ("the result has %s"):format(json.as_text(right)) or nil
end
