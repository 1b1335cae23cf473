-- Runs a faulted call beside the untouched one, to tell whether the fault fired and whether it is hidden.

local json = require("tevl.base").json
local tables = require("tevl.base").tables
local world = require "tevl.tools.world"

---What a fault did to one call; stored as `steps[i].fault`.
---@class tevl.FaultStep
---@field fired boolean
---@field hidden boolean
---@field late? boolean It left something to happen after the call was answered.
---@field untouched_result? string
---@field untouched_changes? table[]
---@field delivered? integer With no world: how often the tool accepted the model's own arguments.
---@field altered? integer With no world: how often it accepted others.

---What a call does with no fault in its way.
---@class tevl.Untouched
---@field before tevl.World
---@field result string
---@field changes tevl.Change[]

local observe = {}

---Equality, except that where the untouched result has a fresh id, any other id that is new will do.
local function same_meaning(shown, untouched, is_other_fresh_id)
  if type(shown) ~= "table" or type(untouched) ~= "table" then
    return shown == untouched or is_other_fresh_id(shown, untouched)
  end
  for key, value in pairs(untouched) do
    if not same_meaning(shown[key], value, is_other_fresh_id) then
      return false
    end
  end
  return #tables.keys(shown) == #tables.keys(untouched)
end

local function same_result(shown, untouched)
  return shown == untouched.result
    or same_meaning(json.decode(shown), json.decode(untouched.result), function(id, untouched_id)
      local made = tables.find(untouched.changes, function(change)
        return change.id == untouched_id and not change.before
      end)
      local is_id = type(id) == type(untouched_id) and id ~= ""
      return made ~= nil and is_id and not world.find(untouched.before[made.collection], id)
    end)
end

---Runs the model's own arguments on a copy of the world.
---@param call tevl.Call
---@param proceed tevl.RunTool
---@return tevl.Untouched
local function run_untouched(call, proceed)
  local before = tables.copy(call.world) --[[@as tevl.World]]
  local after = tables.copy(before) --[[@as tevl.World]]
  local result = proceed(tables.merge(call, { args = tables.copy(call.args), world = after }))
  return { before = before, result = json.as_text(result), changes = world.diff(before, after) }
end

---Runs the faults on the world itself, and holds what they do against the untouched call.
---@param call tevl.Call
---@param proceed tevl.RunTool
---@param faulted fun(proceed: tevl.Proceed): table|string Runs the faults over the given tool.
---@param untouched? tevl.Untouched When it is already known.
---@return table|string shown
---@return tevl.FaultStep
function observe.beside_copy(call, proceed, faulted, untouched)
  untouched = untouched or run_untouched(call, proceed)
  local shown = faulted(proceed)
  local looks_same = same_result(json.as_text(shown), untouched)
  local fired = not looks_same or not world.same_changes(world.diff(untouched.before, call.world), untouched.changes)
  local step = { fired = fired, hidden = fired and looks_same }
  step.untouched_result, step.untouched_changes = untouched.result, untouched.changes
  return shown, step
end

---Whether an answer names an argument that was changed on the way, or shows its new value.
local function reveals_change(answer, asked, sent)
  return tables.find(tables.keys(tables.merge(asked, sent)), function(name)
    local value = sent[name] ~= nil and json.encode(sent[name]):gsub('^"(.*)"$', "%1")
    local shows = answer:find(json.encode(name), 1, true) or value and answer:find(value, 1, true)
    return shows and not tables.equal(asked[name], sent[name])
  end) ~= nil
end

---The untouched call cannot be run, since its effects would be real. What the fault passes on stands for it.
---@param call tevl.Call
---@param proceed tevl.RunTool
---@param faulted fun(proceed: tevl.Proceed): table|string Runs the faults over the given tool.
---@return table|string shown
---@return tevl.FaultStep
function observe.without_copy(call, proceed, faulted)
  local step, looks_untouched = { delivered = 0, altered = 0 }, {}
  local shown = faulted(function(request)
    local intact = request.name == call.name and tables.equal(request.args, call.args)
    local result, refused = proceed(tables.merge(request, { world = call.world }))
    local accepted, answer = not refused, json.as_text(result)
    if accepted then
      local count = intact and "delivered" or "altered"
      step[count] = step[count] + 1
    end
    step.untouched_result = intact and call.kind == "read" and answer or step.untouched_result
    looks_untouched[answer] = intact or accepted and not reveals_change(answer, call.args, request.args)
    return result
  end)
  local looks_same = looks_untouched[json.as_text(shown)] == true
  step.fired = not looks_same or step.altered > 0 or step.delivered > 1
  step.hidden = step.fired and looks_same
  return shown, step
end

return observe
