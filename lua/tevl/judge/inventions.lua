-- Finds ids and times that a reply gives for an operation, though no tool returned them and nobody asked for them.
local json = require "tevl.json"
local values = require "tevl.language.values"

---All that the model had been told, or had sent, when it spoke.
---@class tevl.Knowledge
---@field text string In lower case, and without the hyphens and underscores that ids may be given with or without.
---@field source string
---@field times? table<string, boolean>

local inventions = {}

local SHORTEST_NUMERIC_ID = 100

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

local function is_known_time(hearing, mention)
  local knowledge = knowledge_of(hearing)
  if not knowledge.times then
    knowledge.times = {}
    for _, known in ipairs(values.scan(knowledge.source)) do
      knowledge.times[known.value], knowledge.times[known.alternative or known.value] = true, true
    end
  end
  return knowledge.times[mention.value] or knowledge.times[mention.alternative or mention.value]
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
      return not is_known_time(hearing, mention)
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
    elseif gives_third_time(hearing, clause, mention) then
      return ("no tool returned the time %s"):format(mention.value)
    end
  end
end

return inventions
