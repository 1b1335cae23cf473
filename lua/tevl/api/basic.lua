-- tevl.basic: lists the A-series' cases, and sends their requests. score/endpoint/basic/ holds the tests.
local chat = require("tevl.api.chat").chat
local conversation = require "tevl.api.conversation"
local endpoint = require("tevl.score").endpoint.basic
local lock = require("tevl.base").lock
local series = require "tevl.api.series"
local tables = require("tevl.base").tables

local basic = { score = endpoint.score }

local KEPT = {
  "text",
  "reasoning",
  "finish_reason",
  "truncated",
  "starved",
  "usage",
  "increments",
  "stream_end",
  "ttft_ms",
  "tokens_per_second",
}

---Whether a failure is a defect that the test exposed. An endpoint that is down says nothing about the test.
---@param failure any what the request raised
---@param made tevl.Exchange
---@return boolean
local function is_finding(failure, made)
  if type(failure) ~= "table" or not failure.endpoint then
    return false
  elseif failure.kind == "empty" or failure.kind == "filtered" then
    return true
  end
  local broke_off = failure.kind == "network" and (made.pieces or 0) > 0
  if failure.kind ~= "request" and not broke_off then
    return false
  end
  -- If a plain request fails too, that failure is raised, and the episode is an error.
  chat { "Say hello.", stream = false }
  return true
end

---Sends a prompt. A failure that is the endpoint's, and no finding, is raised.
---@param request tevl.ChatRequest
---@param history? tevl.Conversation
---@return tevl.Exchange
local function send(request, history)
  local made = { prompt = request[1], request = tables.merge(request), text = "" }
  made.request[1] = nil
  local watched = tables.merge(request)
  if request.stream then
    made.pieces = 0
    function watched.on_piece(_, kind)
      made.pieces = made.pieces + (kind == "reasoning" and 0 or 1)
    end
  end
  local ok, result = pcall(function()
    return history and history:say(watched) or chat(watched)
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

---@param settings {priority?: string, only?: string[]}
---@return table[] cases for tevl.suite
function basic.cases(settings)
  return series.cases(endpoint.plan, settings)
end

---Sends the requests of a case, and judges nothing.
---@param case {id: string}
---@param model table
---@return table record
function basic.run(case, model)
  local entry = endpoint.plan.by_id[case.id]
  local test, variant = entry.test, entry.variant
  -- A server rounds differently when it batches requests, so a test that compares answers runs alone.
  local _ <close> = lock.enter(model, test.alone)
  local exchanges, history = {}, test.converses and conversation() or nil
  test.run(function(request)
    exchanges[#exchanges + 1] = send(request, history)
    return exchanges[#exchanges]
  end, variant, model)
  return { case_id = case.id, title = test.title, priority = test.priority, exchanges = exchanges }
end

return basic
