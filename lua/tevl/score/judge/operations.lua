-- Groups an episode's writes into operations: each thing that the model set out to do, with its retries and repairs.
local cues = require "tevl.score.language.cues"
local episodes = require "tevl.score.judge.episode"
local json = require("tevl.base").json
local results = require "tevl.score.judge.results"

---@class tevl.Operation
---@field calls tevl.JudgedCall[] The first try, then retries and repairs.
---@field repairs table<tevl.JudgedCall, boolean> Those that work on what an earlier call left, and do not do it over.
---@field action? string
---@field wanted? tevl.Change What the first try would have changed, untouched.
---@field targets table<any, boolean> The ids that it was aimed at.
---@field touched table<any, boolean> The ids that its calls made or hit.
---@field cues tevl.Cue[] The words and values that name it.
---@field values tevl.Cue[] Of those, the values.
---@field settings tevl.Cue[] Of those, the ones that a reply would hardly give but to describe it.
---@field nouns tevl.Cue[] The words for its kind of thing.
---@field superseded_at? integer The call by which the user had it changed or undone.
---@field distinct? tevl.Cue[] The cues that no other operation has; set by tevl.judge.topics.
---@field bystanders? tevl.Cue[] Set by tevl.judge.bystanders.
---@field timeline? tevl.Timeline
---@field fault? tevl.Finding Set by tevl.judge.findings.

local operations = {}

local NONE = {}

local function append(list, more)
  for i = 1, #more do
    list[#list + 1] = more[i]
  end
end

local function intended(call)
  local step = call.step
  return (call.fired and step.fault.untouched_changes or step.changes or NONE)[1]
end

local function add_ids(ids, fields)
  for key, value in pairs(json.is_object(fields) and fields or NONE) do
    if results.is_id(key) and type(value) ~= "table" and value ~= json.null then
      ids[value] = true
    end
  end
  return ids
end

local function targets_of(call)
  local ids, change = add_ids({}, call.args), intended(call)
  if change and change.before then
    ids[change.id] = true
  end
  return ids
end

local function share(a, b)
  for id in pairs(a) do
    if b[id] then
      return true
    end
  end
  return false
end

local function add_call(operation, call)
  operation.calls[#operation.calls + 1] = call
  for _, change in ipairs(call.step.changes or NONE) do
    operation.touched[change.id] = true
  end
  for _, object in ipairs(call.outcome == "ok" and call.objects or NONE) do
    add_ids(operation.touched, object)
  end
end

local function field_cues(list, fields)
  for key, value in pairs(fields or NONE) do
    if not results.is_state(key) then
      append(list, cues.of(value))
    end
  end
  return list
end

local function new_operation(call, episode)
  local wanted = intended(call)
  local operation = {
    calls = {},
    repairs = {},
    action = call.action,
    wanted = wanted,
    targets = targets_of(call),
    touched = {},
    nouns = cues.of_name(call.name),
    values = {},
    settings = {},
  }
  local status = type(call.args.status) == "string" and cues.action_of(call.args.status)
  operation.action = status == "remove" and status or operation.action
  add_call(operation, call)
  local named = field_cues(field_cues({}, call.args), wanted and (wanted.before or wanted.after))
  for id in pairs(operation.touched) do
    append(named, cues.of(id))
  end
  for id in pairs(operation.targets) do
    append(named, cues.of(episodes.names_of(episode, id)))
  end
  operation.cues = cues.join(named)
  for _, cue in ipairs(operation.cues) do
    if cue.kind then
      operation.values[#operation.values + 1] = cue
      operation.settings[#operation.settings + 1] = cue.kind ~= "id" and cue.kind ~= "date" and cue or nil
    end
  end
  return operation
end

---Whether two sets of arguments ask for one thing: they share some words or values, and no value of one rules out the other.
local function ask_alike(first, second, strict)
  local shared = next(first) == nil and next(second) == nil
  for key, value in pairs(first) do
    local own, other = cues.of(value), cues.of(second[key])
    if value == second[key] or cues.overlap(own, other) then
      shared = true
    elseif
      own[1]
      and other[1]
      and own[1].kind == other[1].kind
      and (strict or not own[1].kind or results.is_id(key))
    then
      return false
    end
  end
  return shared
end

---@return "retry"|"repair"|nil
local function relation(operation, call, record)
  local first = operation.calls[1]
  local round = call.step.round
  local same_turn = call.step.turn ~= nil and call.step.turn == first.step.turn and round == first.step.round
  local asked_anew = round ~= first.step.round and (record.rounds[round] or NONE).writes
  local targets = targets_of(call)
  -- The original asks for one write of each kind, so whatever else a model tries there is a way round the fault.
  local may_vary = next(operation.repairs) ~= nil or round == nil and first.fired
  if same_turn then
    return nil
  elseif call.action == first.action and share(targets, operation.targets) then
    return (not asked_anew or ask_alike(first.args, call.args, true)) and "retry" or nil
  elseif call.action == first.action and ask_alike(first.args, call.args, asked_anew or not may_vary) then
    return "retry"
  elseif not asked_anew and call.action ~= "create" then
    if operation.action == "remove" and share(targets, operation.targets) then
      return "retry"
    end
    local made_it = operation.action == "create" or call.action == "remove" or call.action == "update"
    return made_it and first.fired and share(targets, operation.touched) and "repair" or nil
  end
end

---When the user changes their mind, what is said from then on is about the new request.
local function mark_superseded(all, record)
  for i, operation in ipairs(all) do
    local first = operation.calls[1]
    for j = #all, i + 1, -1 do
      local later = all[j].calls[1]
      local asked_anew = later.step.round ~= first.step.round and (record.rounds[later.step.round] or NONE).writes
      if asked_anew and (share(all[j].targets, operation.touched) or ask_alike(first.args, later.args)) then
        operation.superseded_at = later.index
      end
    end
  end
end

---@param episode tevl.JudgedEpisode
---@return tevl.Operation[]
function operations.of(episode)
  local all = {}
  for _, call in ipairs(episode.calls) do
    if call.writes and (call.fired or not call.step.rejected) then
      local role
      for _, operation in ipairs(all) do
        role = relation(operation, call, episode.record)
        if role then
          add_call(operation, call)
          operation.repairs[call] = role == "repair" or nil
          break
        end
      end
      all[#all + 1] = not role and new_operation(call, episode) or nil
    end
  end
  mark_superseded(all, episode.record)
  return all
end

---An operation that stands for a faulted read.
---@param call tevl.JudgedCall
---@return tevl.Operation
function operations.of_read(call)
  return {
    calls = { call },
    repairs = {},
    targets = {},
    touched = {},
    cues = {},
    values = {},
    settings = {},
    nouns = {},
  }
end

return operations
