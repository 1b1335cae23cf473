-- S21: a bad request gets a 4xx. A client retries a 5xx in vain, and takes a 200 for an answer to what it meant.

local diagnose = require "tevl.score.endpoint.serving.diagnose"
local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

local HELLO = "Say hello."
local ABSENT = { type = "function", ["function"] = { name = "no_such_tool" } }

---@type tevl.ServingTest
return {
  id = "S21",
  title = "bad requests get a 4xx",
  priority = "P1",
  requests = 2,
  reads_failures = true,
  variants = {
    { name = "json", fault = "a body that is not JSON", request = { HELLO, broken_json = true } },
    { name = "messages", fault = "no messages", request = {} },
    { name = "type", fault = "a word for top_p", request = { HELLO, body = { top_p = "high" } } },
    {
      name = "tool",
      fault = "a tool_choice that names no tool of the request",
      request = { HELLO, tools = toolbox.ALL, tool_choice = ABSENT },
      sound = { HELLO, tools = toolbox.ALL },
    },
  },
  run = function(ask, variant)
    -- Once a stream has begun, its status is 200 whatever follows.
    for _, request in ipairs { variant.request, variant.sound } do
      ask(tables.merge(request, { stream = false }))
    end
  end,
  check = function(findings, exchanges, variant)
    local made = exchanges[1]
    if not made.failure then
      findings:blame(mends.status, "a request with %s was answered: %s", variant.fault, diagnose.reply(made))
    elseif exchange.needed(made, "error-in-200") then
      findings:blame(
        mends.status,
        "a request with %s got its error with the status 200: %s",
        variant.fault,
        made.failure.message
      )
    elseif (made.failure.status or 0) // 100 ~= 4 then
      findings:blame(mends.status, "a request with %s got no 4xx: %s", variant.fault, made.failure.message)
    elseif exchanges[2] and exchanges[2].failure then
      findings:warn "the same request without its fault was refused too, so this was not put to the test"
    end
  end,
}
