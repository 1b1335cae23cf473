-- S19: no token of the chat template is left beside a call, in its arguments, or in the answer after it.

local json = require("tevl.base").json
local mends = require "tevl.score.endpoint.serving.mends"
local prose = require "tevl.score.endpoint.prose"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

---@type tevl.ServingTest
return {
  id = "S19",
  title = "no template token leaks",
  priority = "P0",
  requests = 2,
  needs_call = true,
  variants = { { name = "whole", stream = false }, { name = "streamed", stream = true } },
  run = function(ask, variant)
    local made = ask {
      "Say what you will do, and then look up the weather in Lima.",
      tools = toolbox.ALL,
      stream = variant.stream,
    }
    if made.calls[1] then
      ask { results = toolbox.weather_for(made) }
    end
  end,
  check = function(findings, exchanges)
    for _, made in ipairs(exchanges) do
      local parts = { text = made.text, reasoning = made.reasoning, calls = json.encode(made.calls) }
      for _, name in ipairs(tables.keys(parts)) do
        -- A model may well draft its call while it thinks.
        local markup = name ~= "reasoning" and prose.call_markup(parts[name])
        local token = markup or prose.template_token(parts[name])
        if token then
          local mend = markup and mends.parser or mends.stop_tokens
          return findings:blame(mend, "%s is left in the %s: %s", token, name, prose.quote(parts[name]))
        end
      end
    end
  end,
}
