-- S1: every part of a tool's schema reaches the model. Words that are added to one part must lengthen the prompt.

local exchange = require "tevl.score.endpoint.exchange"
local mends = require "tevl.score.endpoint.serving.mends"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local toolbox = require "tevl.score.endpoint.serving.toolbox"

local object, STRING = toolbox.object, toolbox.STRING

local FEW = { "red" }
local MANY = tables.keys(text.word_set [[
  red amber azure beige black blue bronze brown coral cream crimson cyan gold green grey indigo ivory jade khaki lemon
  lilac lime maroon mauve mint navy ochre olive orange peach pink plum purple rose ruby rust sand silver teal violet
  white]])

local VARIANTS = {
  {
    name = "plain",
    place = "a parameter",
    schema = function(colour)
      return object("colour", colour)
    end,
  },
  {
    name = "nested",
    place = "an object in a list",
    schema = function(colour)
      return object("walls", { type = "array", items = object("room", STRING, "paint", object("colour", colour)) })
    end,
  },
  {
    name = "ref",
    place = "$defs",
    priority = "P1",
    schema = function(colour)
      return tables.merge(object("colour", { ["$ref"] = "#/$defs/Colour" }), { ["$defs"] = { Colour = colour } })
    end,
  },
  {
    name = "any_of",
    place = "anyOf",
    priority = "P1",
    schema = function(colour)
      return object("colour", { anyOf = { colour, { type = "null" } } })
    end,
  },
}

---@type tevl.ServingTest
return {
  id = "S1",
  title = "schemas reach the model",
  priority = "P0",
  requests = 2,
  variants = VARIANTS,
  run = function(ask, variant)
    for _, colours in ipairs { FEW, MANY } do
      local paint = toolbox.tool("order_paint", "Order paint.", variant.schema { type = "string", enum = colours })
      ask { "Say hello.", tools = { paint } }
    end
  end,
  check = function(findings, exchanges, variant)
    local few, many = exchange.tokens(exchanges[1], "prompt_tokens"), exchange.tokens(exchanges[2], "prompt_tokens")
    local added = #MANY - #FEW
    if not (few and many and few > 0) then
      findings:warn "the server counts no prompt tokens, so this was not put to the test"
    elseif math.abs(many - few) < added / 4 then
      local mend = variant.name == "plain" and mends.template or mends.schemas
      local words =
        "the model is not shown what is in %s: with %d more words there, the prompt went from %d tokens to %d"
      findings:blame(mend, words, variant.place, added, few, many)
    elseif many - few < added then
      findings:warn(
        "with %d more words, the prompt went from %d tokens to %d: are cached ones left out?",
        added,
        few,
        many
      )
    end
  end,
}
