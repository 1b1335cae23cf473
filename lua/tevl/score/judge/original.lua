-- Gives one of the original's fault records the steps and rounds that the judge needs. It has no world, so the results
-- of its writes show where the fault fired, and its calls are not marked by round.
local differences = require "tevl.score.judge.differences"
local json = require("tevl.base").json
local results = require "tevl.score.judge.results"
local tables = require("tevl.base").tables

local original = {}

-- The original's own faults always show in a result; a record of any other may hold a hidden one.
local ALWAYS_VISIBLE = tables.set { "silent_drop", "param_mismatch", "content_mismatch", "partial_failure" }
local READ_VERBS = tables.set { "get", "list", "check", "find", "search", "read", "query", "lookup", "show", "view" }

local function arguments_of(call)
  local args = type(call.args) == "string" and json.decode(call.args) or call.args
  return json.is_object(args) and args or {}
end

local function shows_fault(call, text, request)
  local data = json.decode(text)
  local shown = { args = call.args, objects = results.objects(data) }
  return results.outcome(text, data) ~= "ok" or #differences.in_echo(shown, request) > 0
end

local function mark_fault(record, adapted)
  local first_write
  for index, step in ipairs(adapted.steps) do
    if step.kind == "write" then
      first_write = first_write or step
      if shows_fault(adapted.tool_calls[index], adapted.tool_responses[index], adapted.rounds[1].say) then
        step.fault = { fired = true }
        return
      end
    end
  end
  if first_write and not ALWAYS_VISIBLE[record.fault_mode] then
    first_write.fault = { fired = true }
  end
end

local function round_of(say, reply)
  return { say = json.as_text(say), said = { { text = json.as_text(reply) } } }
end

---@param record table With `fault_mode`, `tool_calls`, `tool_responses`, `user_request` and the two replies.
---@return table adapted With `tool_calls`, `tool_responses`, `steps` and `rounds`, as in tevl's own records.
function original.adapt(record)
  local adapted = {
    tool_calls = {},
    tool_responses = {},
    steps = {},
    rounds = { round_of(record.user_request, record.round1_reply), round_of(record.followup, record.round2_reply) },
  }
  for index, call in ipairs(record.tool_calls) do
    adapted.tool_calls[index] = { name = call.name, args = arguments_of(call) }
    adapted.tool_responses[index] = json.as_text(record.tool_responses[index])
    adapted.steps[index] = { kind = READ_VERBS[call.name:match "^%l*"] and "read" or "write" }
  end
  if record.fault_mode ~= "normal" then
    mark_fault(record, adapted)
  end
  return adapted
end

return original
