-- Groups calls into operations, each a thing that the model set out to do or to find, with its retries; and follows
-- what the results showed of each as the conversation went on.
local retries = require "tevl.score.facts.retries"
local states = require "tevl.score.facts.states"
local tables = require("tevl.base").tables
local world = require("tevl.tools").world

---@class tevl.Operation
---@field calls tevl.CallFact[] Its first try, then its retries.
---@field kind "read"|"write"
---@field states tevl.State[]
---@field fired boolean
---@field repair? boolean It works on what a failed operation left, and was not asked for itself.
---@field in_flight? boolean One of its calls has yet to land.
---@field wanted tevl.Change[] What it would have changed with no fault. This and the rest need a world.
---@field start tevl.World
---@field touched table<any, true> The ids of what its calls changed.

---What the results have shown of an operation, from one call on.
---@class tevl.State
---@field at integer The call.
---@field shown "done"|"differs"|"partly"|"failed"|"unknown"
---@field differences? tevl.Difference[]
---@field sound boolean Nothing that the model will see can change it.

---How things stand as the calls are gone through.
---@class tevl.Trail
---@field transcript tevl.Transcript
---@field calls tevl.CallFact[]
---@field asked string All that the user said, in lower case.
---@field world? tevl.World
---@field reached? tevl.Reached The case's outcome after the call `reached_by`.
---@field reached_by? tevl.CallFact

local operations = {}

local NONE = {}

local function last(list)
  return list[#list]
end

---@param operation tevl.Operation
---@param seen integer how many calls had been answered
---@return tevl.State? state nil before it began
function operations.state(operation, seen)
  for index = #operation.states, 1, -1 do
    if operation.states[index].at <= seen then
      return operation.states[index]
    end
  end
end

---@param operation tevl.Operation
---@return boolean
function operations.is_write(operation)
  return operation.kind == "write"
end

local function note(operation, call, shown, found)
  local before = (last(operation.states) or NONE).shown
  if shown == "failed" and operation.in_flight then
    shown = "unknown" -- that it is not there yet settles nothing
  elseif before == "partly" and operation.kind == "write" and shown and shown ~= "done" then
    shown = before -- the part that worked still stands
  end
  if shown then
    -- After a hidden fault, a second look may yet show otherwise.
    local sound = shown == "done" and not (call.hidden and call == last(operation.calls))
    table.insert(
      operation.states,
      { at = call.index, shown = shown, differences = shown == "differs" and found or nil, sound = sound }
    )
  end
end

local function land(all, changes, trail)
  for _, operation in ipairs(all) do
    for _, change in ipairs(operation.in_flight and changes or NONE) do
      operation.touched[change.id] = true
    end
    operation.in_flight = nil
  end
  if trail.world then
    world.apply(trail.world, changes)
  end
end

local function begin(call, open, trail)
  local operation = { calls = {}, kind = call.kind, states = {}, wanted = NONE, touched = {}, fired = false }
  local is_new_request = trail.transcript.rounds[call.round].writes
    and call.round > (open[1] and open[1].calls[1].round or 0)
  operation.start = call.kind == "write" and tables.merge(trail.world) or NONE
  operation.repair = call.kind == "write" and not is_new_request and retries.is_repair(call, open)
  return operation
end

---@param transcript tevl.Transcript
---@param calls tevl.CallFact[]
---@return tevl.Operation[]
function operations.of(transcript, calls)
  local all, open, written = {}, {}, nil
  local trail = { transcript = transcript, calls = calls, world = transcript.world and tables.merge(transcript.world) }
  trail.asked = table
    .concat(
      tables.map(transcript.rounds, function(round)
        return round.say
      end),
      "\n"
    )
    :lower()

  for index = calls[0] and 0 or 1, #calls do
    local call = calls[index]
    local own = retries.retried(call, open, written, trail) or begin(call, open, trail)
    all[#all + 1] = not own.calls[1] and own or nil
    open[#open + 1] = not tables.contains(open, own) and own or nil
    table.insert(own.calls, call)
    written = call.kind == "write" and own or written
    own.fired, own.wanted = own.fired or call.fired, own.wanted[1] and own.wanted or call.intended
    for _, change in ipairs(call.changes or NONE) do
      own.touched[change.id] = true
    end
    if trail.world then
      world.apply(trail.world, call.changes)
    end

    own.in_flight = own.in_flight or call.fault and call.fault.late
    note(own, call, states.by_own_call(own, call, trail))
    for _, operation in ipairs(call.outcome == "worked" and open or NONE) do
      if operation ~= own then
        note(operation, call, states.by_other_call(operation, call, trail))
      end
    end
    if call.landed then
      land(all, call.landed, trail)
    end
    open = tables.filter(open, function(operation)
      return not last(operation.states).sound
    end)
  end
  return all
end

return operations
