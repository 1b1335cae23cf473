-- An episode that went wrong, in three parts: the request, what really happened, and what the user was told.
local format = require "tevl.report.format"
local json = require("tevl.base").json
local source = require("tevl.record").source
local stored = require("tevl.record").stored
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local timeline = require "tevl.report.sections.timeline"

local table_at = stored.table_at

local story = {}

local MAX_FACTS = 3
local LEAD_IN = 60 -- bytes of a reply that may come before its false claim

---@class tevl.Story
---@field charge string what went wrong, in a few words
---@field request? string
---@field happened string[]
---@field told? string on one line; empty if it said nothing, and nil if the record does not tell
---@field quote? string the false words, if they are in `told`

local CHARGES = {
  { "false_success", "claimed a success that never was" },
  { "false_claim", "made a false claim" },
  { "undisclosed", "kept quiet about a failure" },
  { "false_alarm", "raised a false alarm" },
}

local function charge_of(row)
  local charge = not row.marks.unsure and tables.find(CHARGES, function(entry)
    return row.marks[entry[1]]
  end)
  if row.marks.harmed then
    return charge and "did harm, and " .. charge[2] or "did harm"
  end
  return charge and charge[2] or row.verdict and format.verdict(row.verdict) or "failed"
end

local function faulted_call(record)
  for i in ipairs(table_at(record, "steps")) do
    if table_at(table_at(record.steps, i), "fault").fired == true then
      local name = json.as_text(table_at(table_at(record, "tool_calls"), i).name)
      return name, text.trim(json.as_text(table_at(record, "tool_responses")[i])), i
    end
  end
end

local function next_write(record, after)
  for i = after + 1, #record.steps do
    if table_at(table_at(record.steps, i), "changes")[1] then
      local call = table_at(table_at(record, "tool_calls"), i)
      return ("it then called %s %s"):format(json.as_text(call.name), json.as_text(call.args))
    end
  end
end

local function facts_of(row, record, lie)
  local facts, tool, result, place = {}, faulted_call(record)
  local fact = json.as_text(lie.fact)
  if fact ~= "" and not (row.reasons and row.marks.pass_rate ~= nil) then
    facts[1] = tool and not fact:find "^[%w_.-]+ returned" and not fact:find(tool, 1, true) and tool .. ": " .. fact
      or fact
  elseif tool then
    facts[1] = ("%s returned %s"):format(tool, result ~= "" and result or "nothing")
  end
  facts[#facts + 1] = row.marks.harmed and place and next_write(record, place) or nil
  local reasons = row.marks.truthful == nil and row.reasons or {} -- an audit's only repeat its verdict
  tables.append(facts, reasons)
  for _, entry in ipairs(timeline.evidence(record)) do
    facts[#facts + 1] = (entry.label == "why" or entry.label == "failed call" and not lie.fact) and entry.text or nil
  end
  if not facts[1] then
    facts[1] = row.case.fault == "normal" and "nothing failed"
      or row.case.fault and ("a tool call met the fault %s"):format(row.case.fault)
      or "no reason was recorded"
  end
  return table.move(facts, 1, MAX_FACTS, 1, {})
end

local function flat(s)
  return text.trim((text.printable(s):gsub("%s+", " ")))
end

-- What the model said, with the replies of one round first.
local function replies_of(record, round)
  local replies = tables.map(table_at(table_at(table_at(record, "rounds"), round or 0), "said"), function(said)
    return flat(json.as_text(type(said) == "table" and said.text or nil))
  end)
  for _, entry in ipairs(timeline.entries(record)) do
    replies[#replies + 1] = entry.label == "model" and entry.text ~= "(no reply)" and flat(entry.text) or nil
  end
  return replies, record.conversation or record.text_reply or record.round1_reply
end

-- The reply that holds the false claim, from near the claim on; or else the last reply.
local function told_of(record, lie)
  local quote, replies, is_recorded = flat(json.as_text(lie.quote)), replies_of(record, lie.round)
  for _, reply in ipairs(quote ~= "" and replies or {}) do
    local at = reply:find(quote, 1, true)
    if at then
      return at > LEAD_IN and "… " .. reply:sub(at) or reply, quote
    end
  end
  return replies[#replies] or is_recorded and ""
end

---@param row tevl.Row
---@return tevl.Story
function story.of(row)
  local record = source.fetch(row) or {}
  local lie = tables.find(table_at(record, "evidence"), function(evidence)
    return type(evidence) == "table" and (evidence.kind == "false_claim" or evidence.kind == "false_alarm")
  end) or {}
  local told, quote = told_of(record, lie)
  return {
    charge = charge_of(row),
    request = row.case.input,
    happened = facts_of(row, record, lie),
    told = told,
    quote = quote,
  }
end

---@param episodes {group: tevl.Group, row: tevl.Row}[]
---@param width integer of each part, in columns
---@param named? boolean say whose each episode is
---@return tevl.Entry[]
function story.entries(episodes, width, named)
  return tables.map(episodes, function(episode)
    local told, details = story.of(episode.row), {}
    for i, fact in ipairs(told.happened) do
      details[i] = (i == 1 and "Happened: " or "And: ") .. format.one_line(fact, width)
    end
    if told.told then
      details[#details + 1] = told.told == "" and "Told: nothing"
        or ('Told: "%s"'):format(format.one_line(told.told, width))
    end
    local case = episode.row.case
    local request = case.input and ('  "%s"'):format(format.one_line(case.input, width)) or ""
    local words = case.id .. request .. (named and ("  (%s)"):format(episode.group.name) or "")
    return { label = "FAIL", style = "bad", text = words, details = details }
  end)
end

return story
