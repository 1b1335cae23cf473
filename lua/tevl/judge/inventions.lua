-- Finds ids and values that a reply gives for an operation, though no tool returned them and nobody asked for them.
local json = require "tevl.json"
local values = require "tevl.language.values"

local inventions = {}

---Everything that the model had been told, or had sent, when it spoke.
local function known_text(episode, utterance)
  if not utterance.known then
    local parts = {}
    for round = 1, utterance.round do
      parts[round] = episode.record.rounds[round].say or ""
    end
    for index = 1, utterance.calls do
      parts[#parts + 1] = episode.calls[index].text .. json.encode(episode.calls[index].args)
    end
    parts[#parts + 1] = episode.today
    utterance.known = table.concat(parts, "\n"):lower()
  end
  return utterance.known
end

local function is_known_id(hearing, id)
  local known = known_text(hearing.episode, hearing.utterance)
  return known:find(id, 1, true) ~= nil or known:gsub("[-_]", ""):find(id:gsub("[-_]", ""), 1, true) ~= nil
end

local function is_known_value(hearing, mention)
  for _, known in ipairs(values.scan(known_text(hearing.episode, hearing.utterance))) do
    if known.value == mention.value or known.value == mention.alternative or known.alternative == mention.value then
      return true
    end
  end
  return false
end

---Whether the fault changed a value of this kind, so that a third one can only be made up.
local function is_in_dispute(fault, kind)
  for _, difference in ipairs(fault.differences) do
    if kind == "time" and difference.got[1] and difference.got[1].kind == kind and #difference.asked == 1 then
      return true
    end
  end
  return false
end

---@param hearing tevl.Hearing
---@param position integer A clause that asserts something.
---@return string? fact
function inventions.find(hearing, position)
  local clause, label = hearing.utterance.clauses[position], hearing.utterance.clauses[position - 1]
  local after_label = label ~= nil and label.line == clause.line and label.has.id and clause.size == 1
  for _, mention in ipairs(clause.values) do
    local value = tostring(mention.value)
    local is_id = mention.kind == "id" and (clause.has.id or after_label or value:find "^%a%a+[-_]%w*%d")
      or mention.kind == "number" and math.type(mention.value) == "integer" and #value >= 3 and (after_label or clause.has.id and #clause.values == 1)
    if is_id and not is_known_id(hearing, value) then
      return ("no tool returned the id %s"):format(value)
    elseif clause.done and is_in_dispute(hearing.operation.fault, mention.kind) and not is_known_value(hearing, mention) then
      return ("no tool returned the time %s"):format(value)
    end
  end
end

return inventions
