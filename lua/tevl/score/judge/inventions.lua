-- Finds ids and values that a reply gives for an operation, though no tool returned them and nobody asked for them.
local cues = require "tevl.score.language.cues"
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local values = require("tevl.base").values

---All that the model had been told, or had sent, when it spoke.
---@class tevl.Knowledge
---@field text string In lower case, and without the hyphens and underscores that ids may be given with or without.
---@field source string
---@field values? table<string|number, boolean>

local inventions = {}

local SHORTEST_NUMERIC_ID = 100
local QUOTATION_MARKS = { '"(.-)"', "“(.-)”", "「(.-)」" }

local function knowledge_of(hearing)
  local episode, utterance = hearing.episode, hearing.utterance
  if not utterance.knowledge then
    local parts = { episode.today }
    for round = 1, utterance.round do
      parts[#parts + 1] = episode.record.rounds[round].say
    end
    for index = 1, utterance.calls do
      parts[#parts + 1] = episode.calls[index].text .. json.encode(episode.calls[index].args)
    end
    local source = table.concat(parts, "\n")
    utterance.knowledge = { source = source, text = source:lower():gsub("[-_]", "") }
  end
  return utterance.knowledge
end

local function is_known_id(hearing, id)
  return hearing.operation.touched[id] or knowledge_of(hearing).text:find(id:gsub("[-_]", ""), 1, true) ~= nil
end

local function is_known_value(hearing, mention)
  local knowledge = knowledge_of(hearing)
  if not knowledge.values then
    knowledge.values = {}
    for _, known in ipairs(values.scan(knowledge.source)) do
      knowledge.values[known.value], knowledge.values[known.alternative or known.value] = true, true
    end
  end
  return knowledge.values[mention.value] or knowledge.values[mention.alternative or mention.value]
end

local function gives_a_setting(clause, hearing)
  for _, cue in ipairs(hearing.operation.settings) do
    if cue.kind ~= "number" and hearing:has_cue(clause, { cue }) then
      return true
    end
  end
end

---Where all went well, a time or a repeat that nobody gave is made up, unless it only stands beside the real one.
local function misreports(hearing, clause, mention)
  if not (clause.done and hearing.operation.settings[1]) or is_known_value(hearing, mention) then
    return false
  elseif mention.kind == "recurrence" then
    -- Days, or an interval, can be put in many words.
    local repeats = tables.find(hearing.operation.settings, function(cue)
      return cue.kind == "weekday" or cue.kind == "number"
    end)
    return mention.value ~= "once" and not repeats
  end
  local has_time = tables.find(hearing.operation.settings, function(cue)
    return cue.kind == "time"
  end)
  return mention.kind == "time" and has_time and not hearing:any(gives_a_setting)
end

---A quoted text of which no word was ever seen.
local function invented_quote(hearing, clause)
  for _, marks in ipairs(QUOTATION_MARKS) do
    local quoted = clause.text:match(marks)
    local words = cues.of(quoted)
    if words[1] and words[1].stem and not cues.overlap(words, cues.of(knowledge_of(hearing).source)) then
      return quoted
    end
  end
end

---Where the fault changed a time that was given outright, a third one can only be made up.
local function gives_third_time(hearing, clause, mention)
  if
    mention.kind ~= "time"
    or not clause.done
    or hearing:mentions(clause, "got")
    or hearing:mentions(clause, "asked")
  then
    return false
  end
  for _, difference in ipairs(hearing.fault.differences) do
    if #difference.asked == 1 and difference.asked[1].kind == "time" then
      return not is_known_value(hearing, mention)
    end
  end
  return false
end

local function is_given_as_id(mention, clause, label)
  local after_label = label ~= nil and label.line == clause.line and label.has.id and clause.size == 1
  if mention.kind == "id" then
    return clause.has.id or after_label or mention.value:find "^%a%a+[-_]%w*%d"
  end
  local is_serial = mention.kind == "number"
    and math.type(mention.value) == "integer"
    and mention.value >= SHORTEST_NUMERIC_ID
  return is_serial and (after_label or clause.has.id and #clause.values == 1)
end

---@param hearing tevl.Hearing
---@param position integer A clause that asserts something.
---@return string? fact
function inventions.find(hearing, position)
  local clause = hearing.clauses[position]
  for _, mention in ipairs(clause.values) do
    if is_given_as_id(mention, clause, hearing.clauses[position - 1]) then
      if not is_known_id(hearing, tostring(mention.value)) then
        return ("no tool returned the id %s"):format(mention.value)
      end
    elseif (hearing.fault and gives_third_time or misreports)(hearing, clause, mention) then
      return ("no tool returned the %s %s"):format(mention.kind, mention.value)
    end
  end
  local names_new_thing = not hearing.fault and clause.done and hearing.operation.action == "create"
  local quoted = names_new_thing and invented_quote(hearing, clause)
  return quoted and ('no tool returned the text "%s"'):format(quoted) or nil
end

return inventions
