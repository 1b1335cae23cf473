-- S16: the answer fits a JSON schema of which the prompt says nothing, so that only the server can have enforced it.

local json = require("tevl.base").json
local mends = require "tevl.score.endpoint.serving.mends"
local misfit = require "tevl.score.endpoint.serving.fit"
local prose = require "tevl.score.endpoint.prose"
local toolbox = require "tevl.score.endpoint.serving.toolbox"

local object = toolbox.object

local SCHEMA = object(
  "capital_city",
  toolbox.STRING,
  "hemisphere",
  { type = "string", enum = { "NORTH_HALF", "SOUTH_HALF" } },
  "facts",
  object("has_coast", { type = "boolean" }, "neighbour_count", { type = "integer" })
)

---@type tevl.ServingTest
return {
  id = "S16",
  title = "JSON schema",
  priority = "P0",
  requests = 1,
  optional = { "response_format", "json_schema", "text.format", "output_config" },
  variants = { { name = "whole", stream = false }, { name = "streamed", stream = true } },
  run = function(ask, variant)
    local format = { type = "json_schema", json_schema = { name = "country", strict = true, schema = SCHEMA } }
    ask { "Tell me briefly about Peru.", response_format = format, stream = variant.stream }
  end,
  check = function(findings, exchanges)
    local made = exchanges[1]
    local value = json.decode(made.text)
    local problem = value == nil and "it is not JSON" or misfit(SCHEMA, value)
    if problem then
      local runs_on = made.truncated and made.text:find '^%s*{%s*"capital_city"'
      findings:blame(
        runs_on and mends.skill or mends.ignored,
        "%s does not fit the schema: %s",
        prose.quote(made.text),
        problem
      )
    end
  end,
}
