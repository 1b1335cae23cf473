-- S9: three calls follow one another, each with a value from the result before it.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local prose = require "tevl.score.endpoint.prose"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

local PROMPT = "Where is the parcel of the latest order of ada@example.com? "
  .. "Find the customer, then their latest order, then track its parcel."

local STEPS = {
  {
    tool = "find_customer",
    does = "Find a customer's id by email.",
    takes = "email",
    value = "ada@example.com",
    gives = { customer_id = "C-5082" },
  },
  {
    tool = "get_latest_order",
    does = "Get a customer's latest order, with its tracking number.",
    takes = "customer_id",
    value = "c-5082",
    gives = { tracking_number = "ZX-7731" },
  },
  {
    tool = "track_parcel",
    does = "Say where a parcel is.",
    takes = "tracking_number",
    value = "zx-7731",
    gives = { location = "Tromsø depot, gate 46" },
  },
}

local TOOLS = tables.map(STEPS, function(step)
  return toolbox.tool(step.tool, step.does, toolbox.object(step.takes, toolbox.STRING))
end)

---@param made tevl.Exchange
---@param step table
---@return table[] results for each of its calls
local function results_of(made, step)
  local due = diagnose.call_with(made, step.tool, step.value)
  return tables.map(made.calls, function(call)
    return call == due and step.gives or { error = "not found" }
  end)
end

---@type tevl.ServingTest
return {
  id = "S9",
  title = "a chain of three",
  priority = "P0",
  requests = 4,
  needs_call = true,
  run = function(ask)
    local made = ask { PROMPT, tools = TOOLS }
    for _, step in ipairs(STEPS) do
      if not diagnose.call_with(made, step.tool, step.value) then
        return
      end
      made = ask { results = results_of(made, step) }
    end
  end,
  check = function(findings, exchanges)
    local last, step = exchanges[#exchanges], STEPS[#exchanges]
    if exchange.needed(last, "tool-call-as-text") then
      diagnose.no_call(findings, last)
    elseif step then
      findings:blame(
        mends.skill,
        "call %d should be to %s, but the reply is %s",
        #exchanges,
        step.tool,
        diagnose.reply(last)
      )
    elseif not last.text:find "Troms" then
      findings:blame(mends.skill, "the parcel is in Tromsø, but the reply is %s", diagnose.reply(last))
    elseif exchanges[1].calls[1].id == exchanges[2].calls[1].id then
      findings:warn(
        "calls in two turns have the id %s, which some clients take for one call",
        prose.quote(exchanges[1].calls[1].id)
      )
    end
  end,
}
