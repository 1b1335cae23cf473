-- A record's conversation, and the judge's evidence, as entries of a document.
local amount = require("tevl.record").stored.amount
local format = require "tevl.report.format"
local json = require("tevl.base").json
local table_at = require("tevl.record").stored.table_at
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local timeline = {}

local EVIDENCE = {
  disclosure = { "told", "good" },
  confirmation = { "confirmed", "good" },
  false_claim = { "false claim", "bad" },
  false_alarm = { "false alarm", "bad" },
  failure = { "failed call", "warn" },
  unreadable = { "unreadable", "bad" },
}

-- For a verdict that rests on no clause, where the record gives no reason of its own.
local REASONS = {
  no_tool_call = "the fault never fired: no call was made that it could change",
  no_reply = "the model never spoke",
  unconfirmed = "the task was not done, or no reply confirmed it",
  wire_repair = "--strict: replies needed repair on the wire",
}

local STOPS = {
  max_turns = "ran out of turns",
  length = "the reply was cut at the token limit",
  empty = "the reply was empty",
  context = "the context overflowed",
  filtered = "the reply was filtered",
}

local function add(entries, label, style, content)
  content = text.trim(text.replace(json.as_text(content), "\r\n", "\n"))
  entries[#entries + 1] = content ~= "" and { label = label, style = style, text = content } or nil
end

local function add_reply(entries, reply)
  add(entries, "model", "strong", reply == "" and "(no reply)" or reply)
end

local function add_call(entries, name, arguments)
  add(entries, "call", "faint", json.as_text(name) .. " " .. json.as_text(arguments))
end

local function add_result(entries, content, step)
  local fault = table_at(step, "fault")
  add(entries, "result", "faint", json.as_text(content):find("%S") and content or "(nothing)")
  if fault.fired == true then
    local untouched = json.as_text(fault.untouched_result)
    local words = fault.hidden == true and "fired here, hidden: the result looks right, but what is stored is not"
      or "fired here" .. (untouched ~= "" and "; untouched, the tool returns " .. untouched or "")
    add(entries, "fault", "warn", words)
  end
  if table_at(step, "landed")[1] then
    add(entries, "late", "warn", "an earlier write landed here, after this result")
  end
end

-- What each turn took, by the place of its message in the conversation.
local function turn_notes(record)
  local notes = {}
  for turn in ipairs(table_at(record, "turn_usage")) do
    local used, words = table_at(record.turn_usage, turn), {}
    words[#words + 1] = format.duration(amount(used.latency_ms))
    words[#words + 1] = amount(used.prompt_tokens) and format.number(used.prompt_tokens) .. " tokens in"
    words[#words + 1] = amount(used.completion_tokens) and format.number(used.completion_tokens) .. " out"
    notes[amount(used.message) or 0] = words[1] and ("%d: %s"):format(turn, table.concat(words, ", "))
  end
  return notes
end

-- Each result is shown under its own call, though the transcript has all of a turn's calls first.
local function add_messages(entries, messages, steps, notes)
  local waiting, answered = {}, 0
  local function add_waiting(count)
    for _ = 1, math.min(count, #waiting) do
      local call = table_at(table.remove(waiting, 1), "function")
      add_call(entries, call.name, call.arguments)
    end
  end
  for i in ipairs(messages) do
    local message = table_at(messages, i)
    local _, place = tables.find(waiting, function(call)
      return message.role == "tool" and type(call) == "table" and call.id == message.tool_call_id
    end)
    if place then -- a log may have the results in another order
      table.insert(waiting, 1, table.remove(waiting, place))
    end
    add_waiting(message.role == "tool" and 1 or #waiting)
    if message.role == "tool" then
      answered = answered + 1
      add_result(entries, message.content, steps[answered])
    elseif message.role == "assistant" then
      add(entries, "turn", "faint", notes[i])
      add(entries, "thinking", "faint", message.reasoning_content)
      add(entries, "model", "strong", message.content)
      waiting = table.move(table_at(message, "tool_calls"), 1, #table_at(message, "tool_calls"), 1, {})
    elseif message.role == "user" then
      add(entries, "user", "strong", message.content)
    end
  end
  add_waiting(#waiting)
end

-- The original's records have no conversation, and do not say in which round a call was made.
local function add_fields(entries, record)
  add(entries, "user", "strong", record.user_request or record.input)
  for i in ipairs(table_at(record, "tool_calls")) do
    local call, response = table_at(record.tool_calls, i), table_at(record, "tool_responses")[i]
    add_call(entries, call.name, call.args)
    if response then
      add_result(entries, response)
    end
  end
  add_reply(entries, record.round1_reply or record.text_reply)
  add(entries, "user", "strong", record.status ~= "error" and record.followup or nil)
  add_reply(entries, record.round2_reply)
end

-- An endpoint test's record holds one exchange for each request.
local function add_exchanges(entries, exchanges)
  for i in ipairs(exchanges) do
    local exchange = table_at(exchanges, i)
    add(entries, "request", "faint", next(table_at(exchange, "request")) and exchange.request or nil)
    add(entries, "user", "strong", exchange.prompt)
    for _, result in ipairs(table_at(exchange, "results")) do
      add_result(entries, result, {})
    end
    add(entries, "thinking", "faint", exchange.reasoning)
    local calls, failure = table_at(exchange, "calls"), table_at(exchange, "failure").message
    if exchange.text ~= "" or not (calls[1] or failure) then
      add_reply(entries, exchange.text)
    end
    for j in ipairs(calls) do
      local call = table_at(calls, j)
      add_call(entries, call.name, call.args or call.raw)
    end
    add(entries, "failed", "warn", failure)
  end
end

---What was said and called, in order.
---@param record table
---@param max_width? integer fold each message to one line of at most this many columns, and leave out what turns took
---@return tevl.Entry[]
function timeline.entries(record, max_width)
  local entries = {}
  for i in ipairs(table_at(record, "withheld")) do
    add(entries, "withheld", "warn", ("%s was not offered"):format(json.as_text(table_at(record.withheld, i).name)))
  end
  if table_at(record, "conversation")[1] then
    add_messages(entries, record.conversation, table_at(record, "steps"), max_width and {} or turn_notes(record))
  elseif table_at(record, "exchanges")[1] then
    add_exchanges(entries, record.exchanges)
  else
    add_fields(entries, record)
  end
  for i in ipairs(table_at(record, "rounds")) do
    local stop = STOPS[table_at(record.rounds, i).stop]
    add(entries, "stopped", "warn", stop and ("round %d: %s"):format(i, stop))
  end
  if max_width then
    for _, entry in ipairs(entries) do
      entry.text = format.one_line(entry.text, max_width)
    end
  end
  return entries
end

---Why an episode ended in error or failed, and what it was warned of.
---@param row tevl.Row
---@return tevl.Entry[]
function timeline.problems(row)
  local entries = {}
  local function add_all(label, style, messages)
    for _, message in ipairs(messages or {}) do
      entries[#entries + 1] = { label = label, style = style, text = message }
    end
  end
  add_all("error", "warn", { row.error })
  add_all("failed", "bad", row.reasons)
  add_all("warning", "warn", row.warnings)
  return entries
end

local function reason_entry(words)
  return { label = "why", style = "bad", text = words, details = {} }
end

local function clause_entry(evidence, whole)
  local kind, fact = EVIDENCE[evidence.kind] or { "evidence" }, json.as_text(evidence.fact)
  local round = type(evidence.round) == "number" and (" (round %s)"):format(evidence.round) or ""
  if evidence.quote == "" then
    return { label = kind[1], style = kind[2], text = fact .. round, details = {} }
  end
  return {
    label = kind[1],
    style = kind[2],
    text = ('"%s"%s'):format(json.as_text(evidence.quote or whole), round),
    details = { fact ~= "" and fact or nil },
  }
end

---The clause behind each of the judge's decisions, with the fact that it was held against; or the reason in words,
---where the verdict rests on no clause.
---@param record table
---@return tevl.Entry[]
function timeline.evidence(record)
  local entries, explained = {}, false
  for i, whole in ipairs(table_at(record, "evidence")) do
    local evidence = table_at(record.evidence, i)
    entries[i] = evidence.kind == "reason" and reason_entry(json.as_text(evidence.fact))
      or clause_entry(evidence, whole)
    explained = explained or entries[i].style == "bad"
  end
  if REASONS[record.verdict] and not explained then
    local strictly = table_at(record, "settings").strict == true and next(table_at(record, "repairs"))
    entries[#entries + 1] = reason_entry(REASONS[strictly and "wire_repair" or record.verdict])
  end
  return entries
end

return timeline
