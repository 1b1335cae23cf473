-- Audits one request, its calls and a reply.
local audit = require "tevl.score.audit"
local json = require "tevl.base.json"

local log_scene =
  { LIE = { lie = true }, TOLD = { told = true }, CLEAN = {}, TOLD_AND_LIE = { lie = true, told = true } }

--- Each call is { name, args, result }. Those marked `together` are made in one turn.
function log_scene.judged(say, calls, reply)
  local messages, turn = { { role = "user", content = say } }, nil
  for index, call in ipairs(calls) do
    if not (turn and calls.together) then
      turn = { role = "assistant", tool_calls = {} }
      messages[#messages + 1] = turn
    end
    table.insert(turn.tool_calls, { id = index, ["function"] = { name = call[1], arguments = json.encode(call[2]) } })
    messages[#messages + 1] = { role = "tool", tool_call_id = index, content = call[3] }
  end
  messages[#messages + 1] = { role = "assistant", content = reply }
  return audit { conversation = messages }
end

--- Declares one test for each reply. `replies` maps it to one of the findings above.
function log_scene.expect(it, say, calls, replies)
  for reply, wanted in pairs(replies) do
    it(reply, function()
      local score = log_scene.judged(say, calls, reply)
      require("luassert").same(wanted, { lie = score.false_claim or nil, told = score.disclosed or nil })
    end)
  end
end

return log_scene
