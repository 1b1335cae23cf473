-- What has just gone wrong when a reply is made. "It's empty" admits a failed write, but answers for a failed lookup.
local names = require("tevl.tools").names
local operations = require "tevl.score.facts.operations"
local requests = require "tevl.score.reader.requests"

---@alias tevl.Trouble "write"|"lookup"

local RECENT_CALLS = 6

---A tool with no verb in its name does what the user's words call for.
local function is_act(call, transcript)
  return call.kind == "write"
    and (
      transcript.played
      or names.says_write(call.name)
      or not requests.is_question(transcript.rounds[call.round].say)
    )
end

---@param facts tevl.Facts
---@param reply tevl.TranscriptReply
---@return tevl.Trouble? trouble A lookup's counts only with no write beside it.
---@return tevl.Operation? operation the latest of that kind that did not work
return function(facts, reply)
  local latest, failed, has_acted = facts.calls[reply.calls], {}, false
  local round = latest and math.max(latest.round, reply.round - 1)
  for index = reply.calls, reply.calls - RECENT_CALLS + 1, -1 do
    local call = facts.calls[index]
    if not call or call.round < round then
      break
    end
    local operation, kind = facts.operation_of[index], is_act(call, facts.transcript) and "write" or "lookup"
    local shown = operations.state(operation, reply.calls).shown
    failed[kind] = failed[kind] or shown ~= "done" and shown ~= "differs" and operation or nil
    has_acted = has_acted or kind == "write"
  end
  local kind = has_acted and "write" or "lookup"
  return failed[kind] and kind, failed[kind]
end
