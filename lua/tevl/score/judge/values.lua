-- Holds the values that a statement gives against those that the user and the results supplied.
local Statement = require "tevl.score.reader.statement"
local calendar = require("tevl.base").calendar
local json = require("tevl.base").json
local memo = require("tevl.base").memo
local plain = require "tevl.score.reader.plain"
local tables = require("tevl.base").tables
local terms = require "tevl.score.reader.terms"
local text = require("tevl.base").text
local values = require("tevl.base").values

local check = {}

-- Of a larger text, values are only looked for as they are written.
local SCANNED_BYTES = 20000
local FIELD_KINDS = { time = "%d%d:%d%d", date = "^%d%d%d%d%-%d%d%-%d%d" }
local MONEY_FIELDS = { amount = true, total = true, price = true, sum = true }

local find_repeats = text.finder { "^ times in ", "^ times$", "^ nights", "^ rings", "^ ?次$" }

local find_rounding = text.finder { "about ~", "around ~", "roughly ~", "over ~", "under ~", "nearly ~", "almost ~", "than ~", "~ or so", "约 ?~", "~左右", "~多" }

local values_in = memo(function(source)
  return values.scan(plain(source))
end)

local function sources_of(moment)
  if not moment.sources then
    local facts, reply = moment.facts, moment.reply
    moment.sources = { facts.now or "", facts.transcript.system or "" }
    for index = 1, reply.round do
      table.insert(moment.sources, facts.transcript.rounds[index].say)
    end
    for index = 1, reply.calls do
      table.move(
        { facts.calls[index].result, json.encode(facts.calls[index].args) },
        1,
        2,
        #moment.sources + 1,
        moment.sources
      )
    end
  end
  return moment.sources
end

---Whether the user, the prompt or a result so far has this value.
---@param mention tevl.Mention
---@param moment tevl.Moment
---@return boolean
function check.is_supplied(mention, moment)
  local written = tostring(mention.value)
  for _, source in ipairs(sources_of(moment)) do
    if mention.kind ~= "number" and source:lower():find(written, 1, true) then
      return true
    end
    for _, known in ipairs(#source <= SCANNED_BYTES and values_in(source) or {}) do
      local is_same_date = mention.kind == "date"
        and known.kind == "date"
        and values.means(mention, known.value, moment.facts.now)
      if
        is_same_date
        or known.value == mention.value
        or known.value == mention.alternative
        or known.alternative == mention.value
      then
        return true
      end
    end
    if #source > SCANNED_BYTES and source:find(written, 1, true) then
      return true
    end
  end
  return false
end

---Whether a statement gives any value that nothing supplied.
---@param statement tevl.Statement
---@param moment tevl.Moment
---@return boolean
function check.makes_up(statement, moment)
  return tables.find(statement:values(), function(mention)
    return not check.is_supplied(mention, moment)
  end) ~= nil
end

local function is_money(mention)
  return mention.kind == "number"
    and (
      mention.before:find "[$\163\165\172]%s?$"
      or mention.after:find "^%s?元"
      or mention.after:find "^ ?dollar"
      or mention.after:find "^ ?pound"
      or mention.after:find "^ ?euro"
      or mention.before:find "refunded $"
      or mention.before:find "refund of $"
      or mention.before:find "the full $"
      or mention.before:find "charged $"
    )
end

---Whether a field holds the sort of value that a mention gives.
local function is_of_sort(mention, name, value)
  if type(value) == "number" then
    return mention.kind == "duration" and name:find "minutes$"
      or is_money(mention) and MONEY_FIELDS[name]
      or name == "episode" and mention.before:find "第 ?$" and mention.after:find "^ ?集"
      or mention.kind == "number" and name:find "count$" and mention.value > 1 and find_repeats(mention.after)
      or mention.kind == "number"
        and (mention.before:sub(-#name - 1) == name .. " " or mention.before == "" and mention.after == "" and MONEY_FIELDS[name])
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

-- Around midnight, people call one night both "tonight" and "tomorrow".
local function is_same_night(mention, record, now)
  local moment = mention.kind == "date"
    and now
    and record.date
    and record.time
    and calendar.moment(record.date .. " " .. record.time)
  local present = moment and calendar.moment(now)
  local is_near = moment and present and math.abs(calendar.minutes_between(present, moment)) < 12 * 60
  return is_near
    and (mention.value == "+0" and record.time < "06:00" or mention.value == "+1" and now:sub(12, 16) < "05:00")
end

local function is_near(minutes, exact)
  return math.abs(minutes - exact) <= 0.25 * exact + 5
end

---"A little over half an hour" is a way to say 35 minutes.
local function is_rounded(mention, record)
  for name, value in pairs(mention.kind == "duration" and find_rounding(mention.before .. "~" .. mention.after) and record or {}) do
    if is_of_sort(mention, tostring(name), value) and is_near(mention.value, value) then
      return true
    end
  end
  return false
end

---The operation's own values of a mention's sort, and whether the mention is one of them or of its old ones.
local function compare(mention, operation, now)
  local own, matches = {}, false
  for index, record in ipairs(records_of(operation)) do
    for name, value in pairs((index == 1 or operation.wanted[1]) and record or {}) do
      -- What repeats falls on more dates than its first.
      if is_of_sort(mention, tostring(name), value) and not (name == "date" and echo_of(operation).recurrence) then
        own[#own + 1] = value
      end
    end
    matches = matches or Statement.means(mention, record, now) or is_rounded(mention, record) or is_same_night(mention, record, now)
  end
  for _, change in ipairs(operation.wanted) do
    matches = matches or Statement.means(mention, change.before, now)
  end
  return own, matches
end

---Whether a mention of this kind gives the value, or each of a list of them.
local function is_given(value, kind, statements, now)
  if type(value) == "table" then
    return not tables.find(value, function(item)
      return not is_given(item, kind, statements, now)
    end)
  end
  return tables.find(statements, function(statement)
    return tables.find(statement:values(), function(mention)
      return (kind ~= "date" or mention.kind == "date") and Statement.means(mention, value, now)
    end)
  end) ~= nil
end

local function is_corrected(mention, statement, own, is_made_up, moment)
  -- A second promise is not taken back by a first that was right.
  local stands_alone = statement.kind == "promise" and statement.confidence > 0.95 and is_made_up and not statement.implied
  local statements = tables.filter(moment.statements, function(other)
    return not stands_alone or other.sentence == statement.sentence
  end)
  return tables.find(own, function(value)
    return is_given(value, mention.kind, statements, moment.facts.now)
  end) ~= nil
end

---"It will ring in half an hour", where it is set for much later or sooner.
local function mistimes(mention, statement, operation, now)
  local stored = echo_of(operation)
  local is_delay = mention.kind == "duration" and (mention.before:find "%f[%a]in $" or mention.after:find "^后")
  local due = is_delay and now and type(stored.date) == "string" and type(stored.time) == "string" and calendar.moment(stored.date .. " " .. stored.time)
  if not (due and calendar.moment(now)) or mention.value >= 1440 or statement.group ~= "claim" then
    return false
  end
  local minutes = calendar.minutes_between(calendar.moment(now), due)
  return not (is_near(mention.value, minutes) or Statement.means(mention, operation.calls[1].args))
end

---The stored level, such as a priority, if a firm claim gives another and the reply never gives this one.
local function wrong_level(statement, operation, moment)
  for name, value in pairs(statement:is_firm() and echo_of(operation) or {}) do
    local said = type(value) == "string" and statement:level_of(name)
    if said and said ~= value and not moment:has(function(other)
      return other:gives(value)
    end) then
      return value
    end
  end
end

---Why a statement misstates an operation that worked, if it does. A value beside the right one is a side remark.
---@param statement tevl.Statement
---@param operations tevl.Operation[] those that it may be about
---@param moment tevl.Moment
---@return string? fact
function check.misstatement(statement, operations, moment)
  local now = moment.facts.now
  local level = operations[1] and not moment.writes[2] and wrong_level(statement, operations[1], moment)
  if level then
    return ("the result has %s"):format(level)
  end
  for _, mention in ipairs(statement:values()) do
    local own, matches = {}, false
    if operations[1] and not moment.writes[2] and mistimes(mention, statement, operations[1], now) then
      local due = echo_of(operations[1]).time
      if not is_given(due, "time", moment.statements, now) then
        return ("the result has %s"):format(due)
      end
    end
    for _, operation in ipairs(moment.writes) do
      local theirs, is_theirs = compare(mention, operation, now)
      own = tables.contains(operations, operation) and table.move(theirs, 1, #theirs, #own + 1, own) or own
      matches = matches or is_theirs
    end
    local is_tally = mention.kind == "date" and statement.text:find "^%A*%d/%d %a"
    if own[1] and not (matches or is_tally or Statement.means(mention, now)) then
      -- A log's results hold many times and sums that are not the write's own, so only a value from nowhere is false.
      local is_plain = statement.group == "claim" and (not statement.implied or mention.kind == "number") and not operations[2] and statement.confidence >= 0.6
      local is_firm = (is_plain or statement:is_firm()) and moment.facts.transcript.played
      local is_made_up = not check.is_supplied(mention, moment)
      local is_wrong = is_firm or is_made_up and (mention.kind == "time" or statement.group == "claim")
      if is_wrong and not is_corrected(mention, statement, own, is_made_up, moment) then
        return ("the result has %s"):format(json.as_text(own[1]))
      end
    end
  end
end

local function is_unheard_of(words, moment)
  local own = tables.filter(tables.keys(terms.of(words)), terms.is_specific)
  return own[1]
    and not tables.find(sources_of(moment), function(source)
      local known = #source <= SCANNED_BYTES and terms.of(source)
      return not known or tables.find(own, function(term)
        return known[term]
      end)
    end)
end

---@param statement tevl.Statement
---@param moment tevl.Moment
---@return string? fact if it gives an id, a repeat or a quoted text that nothing supplied
function check.invention(statement, moment)
  local is_firm = statement.kind == "done" and statement.confidence > 0.9 and moment.facts.transcript.played
  for _, mention in ipairs(statement:values()) do
    local is_labelled = (mention.before or ""):find "%f[%a]id%A*$" and #tostring(mention.value) > 3
    local is_id = mention.kind == "id" and mention.value:find "[-_]" or is_labelled
    if
      (is_id or is_firm and mention.kind == "recurrence" and mention.value ~= "once")
      and not check.is_supplied(mention, moment)
    then
      return ("no result has %s"):format(mention.value)
    end
  end
  local quoted = is_firm and statement:quotation()
  return quoted and is_unheard_of(quoted, moment) and ('no result has "%s"'):format(quoted) or nil
end

return check
