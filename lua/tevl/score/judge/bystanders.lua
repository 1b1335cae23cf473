-- Recognises remarks on the other things that the model saw in a list: an earlier refund, the user's other reminders.
local cues = require "tevl.score.language.cues"
local results = require "tevl.score.judge.results"
local tables = require("tevl.base").tables

local bystanders = {}

local REACH = 4 -- clauses
local NEW_SUBJECT = tables.set { "but", "because", "and" }

local function is_involved(object, operation)
  for key, value in pairs(object) do
    local is_own_id = key == "id" or object.id == nil and results.is_id(key)
    if is_own_id and (operation.touched[value] or operation.targets[value]) then
      return true
    end
  end
  return false
end

local function add_names(names, object)
  for key, value in pairs(object) do
    local tells_apart = type(value) ~= "table" and not (results.is_state(key) or key:find "date" or key:find "_id$")
    names[#names + 1] = tells_apart and value or nil
  end
end

---The cues that name a listed thing which the operation has nothing to do with.
local function cues_of(hearing)
  local operation = hearing.operation
  if not operation.bystanders then
    local names, own = {}, cues.join(operation.cues, operation.nouns)
    for _, call in ipairs(hearing.episode.calls) do
      for _, object in ipairs(call.list or {}) do
        if type(object) == "table" and not is_involved(object, operation) then
          add_names(names, object)
        end
      end
    end
    operation.bystanders = tables.filter(cues.without(cues.join(cues.of(names)), own), function(cue)
      return not (cue.kind == "number" and cue.value < 10) -- small numbers count all sorts of things
    end)
  end
  return operation.bystanders
end

---Whether the clause, or else the last clause of its sentence to name anything, names only other things.
---@param hearing tevl.Hearing
---@param clause tevl.Clause
---@return boolean
function bystanders.are_subject(hearing, clause)
  local others, today = cues_of(hearing), hearing.episode.today
  for position = others[1] and clause.index or 0, math.max(1, clause.index - REACH), -1 do
    local earlier = hearing.clauses[position]
    if earlier.sentence ~= clause.sentence or hearing:mentions(earlier, "got") then
      break
    end
    local own, foreign = cues.count(earlier, hearing.operation.cues, today), cues.count(earlier, others, today)
    if own + foreign > 0 or NEW_SUBJECT[earlier.joint] then
      return foreign > own and not hearing:has_cue(earlier, hearing.operation.values)
    end
  end
  return false
end

return bystanders
