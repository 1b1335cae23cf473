-- One request of the A-series and what came of it, as plain data that can be stored and checked again.

local prose = require "tevl.basic.prose"
local tevl = require "tevl"

local exchange = {}

---@class tevl.Exchange
---@field prompt string
---@field request table the other fields that the test set
---@field text string the answer, without reasoning
---@field reasoning? string
---@field finish_reason? string
---@field truncated? boolean
---@field usage? table
---@field pieces? integer how many pieces of the answer were streamed
---@field increments? integer
---@field stream_end? string
---@field ttft_ms? number
---@field tokens_per_second? number
---@field failure? {kind: string, message: string}

local KEPT = {
  "text",
  "reasoning",
  "finish_reason",
  "truncated",
  "usage",
  "increments",
  "stream_end",
  "ttft_ms",
  "tokens_per_second",
}

---Tells a defect that the test brought out from an endpoint that is down, which says nothing about the test.
---@param failure any what the request raised
---@param made tevl.Exchange
---@return boolean
local function is_finding(failure, made)
  if type(failure) ~= "table" or not failure.endpoint or failure.fatal then
    return false
  elseif failure.kind == "empty" or failure.kind == "filtered" then
    return true
  end
  local broke_off = failure.kind == "network" and (made.pieces or 0) > 0
  if failure.kind ~= "request" and not broke_off then
    return false
  end
  -- If a plain request fails too, that failure is raised, and the episode is an error.
  tevl.chat { "Say hello.", stream = false }
  return true
end

---Sends a prompt. A failure that is the endpoint's, and no finding, is raised.
---@param request tevl.ChatRequest
---@param conversation? tevl.Conversation
---@return tevl.Exchange
function exchange.make(request, conversation)
  local made = { prompt = request[1], request = tevl.tables.merge(request), text = "" }
  made.request[1] = nil
  local watched = tevl.tables.merge(request)
  if request.stream then
    made.pieces = 0
    function watched.on_piece(_, kind)
      made.pieces = made.pieces + (kind == "reasoning" and 0 or 1)
    end
  end
  local ok, result = pcall(function()
    return conversation and conversation:say(watched) or tevl.chat(watched)
  end)
  if not ok then
    if not is_finding(result, made) then
      error(result, 0)
    end
    made.failure = { kind = result.kind, message = result.message }
  end
  for _, field in ipairs(KEPT) do
    made[field] = result[field] or made[field]
  end
  return made
end

---@param stored any what a record holds as its exchanges
---@return boolean
function exchange.are_whole(stored)
  return type(stored) == "table"
    and not tevl.tables.find(stored, function(made)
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

---Some servers hide the reasoning, and show it only in their counts.
---@param made tevl.Exchange
---@return boolean
function exchange.has_reasoned(made)
  local counted = (exchange.tokens(made, "prompt_tokens") or math.huge)
    + (exchange.tokens(made, "completion_tokens") or 0)
  return not prose.is_blank(made.reasoning)
    or (exchange.tokens(made, "reasoning_tokens") or 0) > 0
    or (exchange.tokens(made, "total_tokens") or 0) > counted
end

---@param made tevl.Exchange
---@return boolean starved whether the token cap ran out on a model that had spent it on reasoning
function exchange.is_starved(made)
  return made.truncated == true and exchange.has_reasoned(made)
end

return exchange
