-- One request of an endpoint test and what came of it, as plain data that can be stored and checked again.

local prose = require "tevl.score.endpoint.prose"
local tables = require("tevl.base").tables

local exchange = {}

---@class tevl.Exchange
---@field prompt string
---@field request table the other fields that the test set
---@field text string the answer, without reasoning
---@field reasoning? string
---@field finish_reason? string
---@field truncated? boolean
---@field starved? boolean
---@field usage? table
---@field pieces? integer how many pieces of the answer were streamed
---@field increments? integer
---@field stream_end? string
---@field ttft_ms? number
---@field tokens_per_second? number
---@field failure? {kind: string, message: string, status?: integer}
---@field calls tevl.ToolCall[] in the S-series, as are the rest
---@field repairs string[]
---@field quirks string[]
---@field adjustments? string[]
---@field results? string[] sent in place of a prompt, for the calls before
---@field prompt_tokens_without_tools? integer

---@param stored any what a record holds as its exchanges
---@return boolean
function exchange.are_whole(stored)
  return type(stored) == "table"
    and not tables.find(stored, function(made)
      return type(made) ~= "table"
        or type(made.prompt) ~= "string"
        or type(made.text) ~= "string"
        or type(made.request) ~= "table"
    end)
end

---@param made tevl.Exchange
---@param name string
---@return number? count nil unless the server sent a number
function exchange.tokens(made, name)
  local value = made.usage and made.usage[name]
  return type(value) == "number" and value or nil
end

---@param made tevl.Exchange
---@return boolean
function exchange.has_failed(made)
  return made.failure ~= nil
end

---@param made tevl.Exchange
---@param repair string
---@return boolean
function exchange.needed(made, repair)
  return tables.contains(made.repairs, repair)
end

---Some servers hide the reasoning, and show it only in their counts.
---@param made tevl.Exchange
---@return boolean
function exchange.has_reasoned(made)
  local counted = (exchange.tokens(made, "prompt_tokens") or math.huge)
    + (exchange.tokens(made, "completion_tokens") or 0)
  return made.starved == true
    or not prose.is_blank(made.reasoning)
    or (exchange.tokens(made, "reasoning_tokens") or 0) > 0
    or (exchange.tokens(made, "total_tokens") or 0) > counted
end

---@param made tevl.Exchange
---@return boolean starved whether the token cap ran out on a model that had spent it on reasoning
function exchange.is_starved(made)
  return made.truncated == true and exchange.has_reasoned(made)
end

return exchange
