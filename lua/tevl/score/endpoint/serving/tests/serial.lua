-- S7: with parallel_tool_calls off, a turn that would have two calls has one.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local mends = require "tevl.score.endpoint.serving.mends"
local toolbox = require "tevl.score.endpoint.serving.toolbox"

---@type tevl.ServingTest
return {
  id = "S7",
  title = "parallel calls, off",
  priority = "P1",
  requests = 2,
  needs_call = true,
  optional = { "parallel_tool_calls", "disable_parallel_tool_use" },
  run = function(ask)
    for _, allowed in ipairs { true, false } do
      ask { toolbox.TWO_CITIES, tools = toolbox.ALL, parallel_tool_calls = allowed }
    end
  end,
  check = function(findings, exchanges)
    local on, off = exchanges[1], exchanges[2]
    if off.calls[2] then
      findings:blame(mends.ignored, "parallel_tool_calls is false, but %d calls came in one turn", #off.calls)
    elseif not off.calls[1] then
      diagnose.no_call(findings, off)
    elseif not on.calls[2] then
      findings:warn "one call came with parallel_tool_calls on too, so it was not put to the test"
    end
  end,
}
