-- S13: calls come as the protocol says, with their ids, names and finish reason, so that no client has to repair them.

local mends = require "tevl.score.endpoint.serving.mends"
local tables = require("tevl.base").tables
local toolbox = require "tevl.score.endpoint.serving.toolbox"

local DEPARTURES = {
  ["args-concatenated"] = "the arguments were sent more than once",
  ["args-double-encoded"] = "the arguments are encoded twice",
  ["args-object"] = "the arguments are an object, where JSON text is due",
  ["args-string"] = "the arguments are text, where an object is due",
  ["block-not-opened"] = "a piece came for a block that was never started",
  ["call-id-duplicate"] = "two calls have the same id",
  ["call-id-missing"] = "a call has no id",
  ["call-name"] = "a tool's name has spaces or a special token on it",
  ["call-type-missing"] = 'a call lacks type: "function"',
  ["delta-id-repeated"] = "a call's id came again in a later piece",
  ["delta-identity-repeated"] = "a call's name came again, or a new id, in a later piece",
  ["delta-index-drift"] = "the pieces of one call have several indexes",
  ["delta-index-missing"] = "a piece of a call has no index",
  ["delta-index-reused"] = "two calls have the same index",
  ["done-missing"] = "the stream lacks its last event",
  ["finish-missing"] = "there is no finish reason",
  ["finish-nonstandard"] = "the finish reason is not one of the protocol's",
  ["finish-repeated"] = "the finish reason came more than once",
  ["finish-stop-with-calls"] = "the finish reason says that the turn is over, though it has calls",
  ["finish-without-calls"] = "the finish reason announces calls, and there are none",
}

-- Other tests look for these.
local ELSEWHERE = tables.set { "think-tags", "tool-call-as-text", "stream-ignored", "deltas-differ", "prompt-cut" }

---@type tevl.ServingTest
return {
  id = "S13",
  title = "ids, names and finish reasons",
  priority = "P0",
  requests = 2,
  needs_call = true,
  variants = { { name = "whole", stream = false }, { name = "streamed", stream = true } },
  run = function(ask, variant)
    local made = ask { toolbox.TWO_CITIES, tools = toolbox.ALL, stream = variant.stream }
    if made.calls[1] then
      ask { results = toolbox.weather_for(made) }
    end
  end,
  check = function(findings, exchanges)
    local found = {}
    for _, made in ipairs(exchanges) do
      tables.assign(found, tables.merge(tables.set(made.repairs), tables.set(made.quirks)))
    end
    local departures = tables.filter(tables.keys(found), function(name)
      return not ELSEWHERE[name]
    end)
    if departures[1] then
      findings:blame(
        mends.protocol,
        "%s",
        table.concat(
          tables.map(departures, function(name)
            return DEPARTURES[name] or "the reply needed the repair " .. name
          end),
          "; "
        )
      )
    end
  end,
}
