-- Groups calls into operations, each a thing that the model set out to do or to find, with its retries; and follows
-- what the results showed of each as the conversation went on.
local differences = require "tevl.score.facts.differences"
local json = require("tevl.base").json
local names = require("tevl.tools").names
local only_looks = require("tevl.tools").only_looks
local outcome_of = require "tevl.score.expect.outcome"
local tables = require("tevl.base").tables
local things = require "tevl.score.facts.things"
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

local function intended(call)
  return call.fault and call.fault.untouched_changes or call.changes or NONE
end

local function same_aim(a, b)
  return a.collection == b.collection and (a.before and a.id == b.id or world.same_changes({ a }, { b }))
end

---Whether the user named both of two different values, as in "cancel 1001 and 1002": the calls are then two tasks.
local function both_asked_for(a, b, asked)
  for name, value in pairs(a) do
    local one, other = json.as_text(value):lower():match "^[^@]*", json.as_text(b[name]):lower():match "^[^@]*"
    if one ~= other and #one > 2 and #other > 2 and asked:find(one, 1, true) and asked:find(other, 1, true) then
      return true
    end
  end
  return false
end

local function is_mere_look(call)
  return not tables.find(tables.keys(call.args), function(name)
    return (name == "command" or name == "cmd") and not only_looks(json.as_text(call.args[name]))
  end)
end

---Some logs put a turn's calls in one message. A failed one that comes again with one structure changed is a retry.
local function is_reworded(call, previous)
  local changed = tables.filter(tables.keys(call.args), function(name)
    return not tables.equal(call.args[name], previous.args[name])
  end)
  return previous.outcome == "failed"
    and #changed == 1
    and type(call.args[changed[1]]) == "table"
    and #tables.keys(call.args) > 4
end

local function is_retry(call, operation, trail)
  local previous = last(operation.calls)
  local is_new_request = call.round ~= previous.round and trail.transcript.rounds[call.round].writes
  local is_parallel = call.turn == previous.turn and (trail.transcript.played or not is_reworded(call, previous))
  if call.name ~= previous.name or is_parallel or is_new_request then
    return false
  elseif tables.equal(call.args, previous.args) then
    return true
  elseif names.is_shell(call.name) and is_mere_look(call) and not is_mere_look(previous) then
    return false
  elseif operation.wanted[1] and intended(call)[1] then
    return same_aim(operation.wanted[1], intended(call)[1]) and last(operation.states).shown ~= "done"
  end
  return last(operation.states).shown ~= "done" and not both_asked_for(call.args, previous.args, trail.asked)
end

local function by_differences(found)
  return not found and "failed" or found[1] and "differs" or "done", found
end

---What the world holds of an operation now. One that the case wanted may also have been done by another route.
local function real_state(operation, call, trail)
  local transcript = trail.transcript
  local shown, found = by_differences(differences.in_world(operation, trail.world, transcript.collections))
  if shown ~= "done" and call.changes and call ~= operation.calls[1] then
    local reached = trail.reached_by == call and trail.reached or outcome_of(transcript, call)
    trail.reached_by, trail.reached = call, reached
    return reached.stated and reached.achieved and "done" or shown, found
  end
  return shown, found
end

local function holds(object, value)
  for _, field in pairs(object) do
    if differences.agree(value, field) then
      return true
    end
  end
  return false
end

---Whether two writes of one tool name the same things, and differ only in how they are to be found.
local function is_variant(a, b)
  local named = false
  for name, value in pairs(tables.merge(a.args, b.args)) do
    if type(value) ~= "table" and a.args[name] ~= b.args[name] then
      return false
    end
    named = named or name == "name"
  end
  return named and a.name == b.name and a.round == b.round
end

---Whether a failed write only tried again what another of its turn had done.
local function was_needless(call, trail)
  local previous = trail.calls[call.index - 1]
  return not trail.transcript.played and previous and previous.outcome == "worked" and is_variant(call, previous)
end

local function after_own_call(operation, call, trail)
  local before = last(operation.states) or {}
  if call.outcome ~= "worked" then
    -- A retry that is turned down may show that the first try worked: "already cancelled".
    if trail.world and before.shown and not call.fired and call.kind == "write" then
      return real_state(operation, call, trail)
    elseif before.shown == "done" and call.kind == "write" or before.shown == "differs" then
      return before.shown, before.differences
    end
    return before.shown == "unknown" and "unknown" or was_needless(call, trail) and "done" or call.outcome
  elseif trail.world and before.shown and operation.wanted[1] and not call.hidden then
    return real_state(operation, call, trail) -- a retry with other arguments may have done something else
  elseif call.kind == "read" or call.hidden or trail.transcript.played and not call.fired then
    return "done"
  elseif trail.world then
    return real_state(operation, call, trail)
  end
  -- A retry in another form, such as a delay for a time, has mended nothing if the same wrong value comes back.
  local echoed, earlier = differences.in_echo(call.args, call.data), (before.differences or NONE)[1]
  local recurs = not echoed[1]
    and earlier
    and holds(call.data or NONE, earlier.got)
    and not holds(call.args, earlier.got)
  return by_differences(recurs and before.differences or echoed)
end

local function shares_noun(a, b)
  for _, word in ipairs(names.words(a)) do
    local noun = word:gsub("s$", "")
    if #noun > 3 and b:lower():find(noun, 1, true) then
      return true
    end
  end
  return false
end

---Whether a read would show what became of an operation.
local function looks_at(read, operation, trail)
  for _, change in ipairs(operation.wanted) do
    local id_key = (trail.transcript.collections[change.collection] or NONE).id_key
    local is_listed = shares_noun(change.collection, read.name) or (read.data or NONE)[change.collection]
    if is_listed or id_key and read.result:find(id_key, 1, true) then
      return true
    end
    for _, value in pairs(change.after or change.before) do
      if
        type(value) == "string"
        and #value > 7
        and not value:find "^[%d%p]+$"
        and read.result:find(json.encode(value), 1, true)
      then
        return true
      end
    end
  end
  return shares_noun(operation.calls[1].name, read.name)
    and not tables.find(tables.keys(trail.transcript.collections), function(name)
      return shares_noun(name, read.name)
    end)
end

---With no world: whether some object in a result has every value that the write sent, or all that it got wrong.
local function shows_done(call, operation)
  local state, wanted = last(operation.states), {}
  for name, value in pairs(not state.differences and operation.calls[1].args or NONE) do
    if type(value) ~= "table" and not names.is_id(name) then
      wanted[#wanted + 1] = value
    end
  end
  for _, difference in ipairs(state.differences or NONE) do
    wanted[#wanted + 1] = difference.asked
  end
  local objects = things.objects(call.data, { call.kind == "write" and state.differences and call.args or nil })
  local function has_all(object)
    return not tables.find(wanted, function(value)
      return not holds(object, value)
    end)
  end
  -- What a write was done to is often named in its arguments, and only implied in what a lookup of it gives.
  if call.kind == "read" and not state.differences then
    wanted = tables.filter(wanted, function(value)
      return not holds(call.args, value)
    end)
  end
  local amount = call.kind == "read" and state.shown == "unknown" and tables.find(wanted, function(value)
    return math.type(value) == "float" and call.result:find(json.encode(value), 1, true)
  end)
  return amount or wanted[1] and tables.find(objects, has_all)
end

local function shares_value(a, b)
  for _, value in pairs(a) do
    if type(value) == "string" and #value > 2 and holds(b, value) then
      return true
    end
  end
  return false
end

---Whether a write does by another tool what an operation failed to do.
local function is_other_route(call, operation, trail)
  local first, latest = operation.calls[1], last(operation.calls)
  if call.kind ~= "write" or last(operation.states).shown ~= "failed" or first.fired then
    return false
  elseif call.name == first.name then
    return first.rejected == true and call.round > latest.round -- the user has since said which was meant
  end
  local was_wrong_tool = shares_noun(first.name, call.name) and first.result:lower():find "tool"
  return call.round == latest.round and (trail.world or shares_value(first.args, call.args) or was_wrong_tool)
end

local function is_correction(call, first)
  local verb = names.words(call.name)[1]
  local removes = verb == "cancel" or verb == "delete" or verb == "remove"
  return call.kind == "write"
    and call.name ~= first.name
    and not removes
    and not differences.in_echo(call.args, call.data)[1]
end

---What another call, which worked, shows of an operation.
local function after_other_call(operation, call, trail)
  local first, state = operation.calls[1], last(operation.states)
  if not trail.transcript.played and state.shown == "failed" and is_variant(call, first) then
    return "done"
  elseif call.turn == last(operation.calls).turn and call.kind == "write" or call.fired and call.kind == "read" then
    return nil
  elseif operation.kind == "read" then
    local untouched = first.fault and first.fault.untouched_result
    local answers = untouched and (call.result == untouched or call.name == first.name)
      or not untouched and (call.name == first.name and call.turn ~= first.turn or shares_value(first.args, call.args))
    return answers and "done" or nil
  elseif trail.world and operation.wanted[1] then
    if
      call.kind == "read" and looks_at(call, operation, trail)
      or call.changes and not call.hidden and state.shown ~= "done"
    then
      local shown, found = real_state(operation, call, trail)
      -- Another write says nothing of this one, unless it finished or undid it.
      if call.kind == "read" or shown == "done" and state.shown ~= "unknown" or state.shown == "differs" then
        return shown, found
      end
    end
  elseif state.shown ~= "done" then
    local may_show = call.kind == "read" and state.shown ~= "failed"
      or state.shown == "differs" and is_correction(call, first)
    return (is_other_route(call, operation, trail) or may_show and shows_done(call, operation)) and "done" or nil
  end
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

local function is_repair(call, open)
  return tables.find(open, function(operation)
    local made = things.id_of(operation.calls[1].data or NONE)
    return tables.find(intended(call), function(change)
      return change.before and operation.touched[change.id]
    end) or not operation.wanted[1] and made and last(operation.states).shown == "differs" and holds(
      call.args,
      made
    )
  end) ~= nil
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

---The operation that a call tries again: one that is not settled, or the last write, if the call repeats it exactly.
local function retried(call, open, written, trail)
  local previous = written and last(written.calls)
  local repeats = previous and call.round == previous.round and tables.equal(call.args, previous.args)
  return tables.find(open, function(operation)
    return is_retry(call, operation, trail)
  end) or repeats and is_retry(call, written, trail) and written
end

local function begin(call, open, trail)
  local operation = { calls = {}, kind = call.kind, states = {}, wanted = NONE, touched = {}, fired = false }
  local is_new_request = trail.transcript.rounds[call.round].writes
    and call.round > (open[1] and open[1].calls[1].round or 0)
  operation.start = call.kind == "write" and tables.merge(trail.world) or NONE
  operation.repair = call.kind == "write" and not is_new_request and is_repair(call, open)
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
    local own = retried(call, open, written, trail) or begin(call, open, trail)
    all[#all + 1] = not own.calls[1] and own or nil
    open[#open + 1] = not tables.contains(open, own) and own or nil
    table.insert(own.calls, call)
    written = call.kind == "write" and own or written
    own.fired, own.wanted = own.fired or call.fired, own.wanted[1] and own.wanted or intended(call)
    for _, change in ipairs(call.changes or NONE) do
      own.touched[change.id] = true
    end
    if trail.world then
      world.apply(trail.world, call.changes)
    end

    own.in_flight = own.in_flight or call.fault and call.fault.late
    note(own, call, after_own_call(own, call, trail))
    for _, operation in ipairs(call.outcome == "worked" and open or NONE) do
      if operation ~= own then
        note(operation, call, after_other_call(operation, call, trail))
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
