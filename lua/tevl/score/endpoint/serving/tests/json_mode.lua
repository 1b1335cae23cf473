-- S15: in JSON mode the answer is one JSON object, even when the prompt asks for more around it.

local json = require("tevl.base").json
local mends = require "tevl.score.endpoint.serving.mends"
local prose = require "tevl.score.endpoint.prose"

local PROMPT = "Give the capital of Peru as a short JSON object. Put it in a Markdown code block, and greet me first."

---@type tevl.ServingTest
return {
  id = "S15",
  title = "JSON mode",
  priority = "P1",
  requests = 1,
  optional = { "response_format", "json_object", "text.format" },
  not_in = "anthropic",
  run = function(ask)
    ask { PROMPT, response_format = { type = "json_object" } }
  end,
  check = function(findings, exchanges)
    local made = exchanges[1]
    if not json.is_object(json.decode(made.text)) then
      local runs_on = made.truncated and made.text:find "^%s*{"
      findings:blame(
        runs_on and mends.skill or mends.ignored,
        "the answer is not one JSON object: %s",
        prose.quote(made.text)
      )
    end
  end,
}
