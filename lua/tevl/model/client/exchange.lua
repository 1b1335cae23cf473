-- A session's tries: each sends a body, and reads whatever comes back into a reply or a failure.

local failure = require "tevl.model.client.failure"
local http = require("tevl.base").http
local json = require("tevl.base").json
local limits = require("tevl.base").limits
local reply = require "tevl.model.client.reply"
local request = require "tevl.model.client.request"
local stream = require "tevl.model.client.stream"
local task = require("tevl.base").task
local trace = require "tevl.model.client.trace"

local exchange = {}

---@class tevl.Exchange
---@field endpoint tevl.Endpoint
---@field options tevl.SessionOptions
---@field note tevl.Note
---@field post tevl.HttpRequest
---@field context tevl.ReplyContext? of the current try, as are the next two
---@field events tevl.Stream? once its reply turns out to be a stream
---@field trace tevl.Trace?
local Exchange = {}
Exchange.__index = Exchange

-- Short, so that an address that never answers is reported in seconds, and not after every retry has timed out.
local FIRST_CONNECT_TIMEOUT = 10

local BOM = "\u{FEFF}"

local function milliseconds(seconds)
  return (seconds * 10000 + 0.5) // 1 / 10
end

local function unreadable(body, endpoint)
  if not body:find("%S") then
    return failure.new("network", "the server sent a success with no body", true)
  end
  local problem = failure.new("server", ("the reply from %s is not JSON: %s"):format(endpoint.shown_url, body), true)
  problem.fatal = not endpoint.answered and body:lower():find("^%s*<!doctype html") ~= nil or nil
  return problem
end

local function decode(body, note)
  local document, _, mended = json.decode(body)
  if document == nil and body:sub(1, #BOM) == BOM then
    note("byte-order-mark")
    document, _, mended = json.decode(body:sub(#BOM + 1))
  end
  if document ~= nil and mended then
    note("broken-unicode")
  end
  return type(document) == "table" and document or nil
end

local function read(self, document, response)
  local endpoint, note = self.endpoint, self.note
  local draft, error_body = endpoint.dialect.read(document, note)
  if error_body then
    note("error-in-200")
    return nil, failure.of_body(error_body, response and response.headers or {}, endpoint, self.post.body)
  elseif not draft then
    local message = ("the reply is not in the %s format: %s"):format(endpoint.model.api, json.encode(document))
    return nil, failure.new("server", message, true)
  end
  local result, problem = reply.of(draft, self.context, note)
  local outcome = result or problem --[[@as table]]
  outcome.served_model = self.events and self.events.model or reply.served_model(document)
  if result and draft.echo then
    draft.endpoint = endpoint
    request.remember(result.message, draft)
  end
  return result, problem
end

local function show_whole(result, on_piece)
  if on_piece and result.reasoning then
    on_piece(result.reasoning, "reasoning")
  end
  if on_piece and result.text ~= "" then
    on_piece(result.text, "text")
  end
end

local function read_whole(self, response)
  local document = decode(response.body, self.note)
  if not document then
    return nil, unreadable(response.body, self.endpoint)
  end
  local result, problem = read(self, document, response)
  if result then
    result.latency_ms = milliseconds(response.seconds)
    if self.options.stream then
      self.note("stream-ignored")
      show_whole(result, self.options.on_piece)
    end
  end
  return result, problem
end

local function stream_failure(self, ending, response, problem)
  local events, endpoint = self.events, self.endpoint
  if events.error then
    return failure.of_body(events.error, response and response.headers or {}, endpoint, self.post.body)
  elseif events.calls > reply.MOST_CALLS then
    return reply.too_many_calls()
  elseif events.bytes > limits.reply_bytes then
    local message = ("the reply was cut off at the limit of %d MB"):format(limits.reply_bytes >> 20)
    return failure.new("too_large", message, false)
  elseif events.garbled then
    return failure.new("network", "the stream has an event that is not JSON", true)
  elseif problem and (not ending or problem.kind == "too_large") then
    return failure.of_transport(problem, endpoint)
  elseif not ending then
    return failure.new("network", "the stream ended before the reply did", true)
  end
end

local function add_timing(result, events)
  result.latency_ms, result.increments = milliseconds(events.at), events.increments
  if events.first_at then
    result.ttft_ms = milliseconds(events.first_at)
    -- The first token is what ttft_ms measures, so the rate is of the rest.
    local tokens = result.usage and result.usage.completion_tokens or events.increments
    local seconds = events.at - events.first_at
    if events.increments > 1 and tokens > 1 and seconds > 0 then
      result.tokens_per_second = math.floor((tokens - 1) / seconds * 10 + 0.5) / 10
    end
  end
end

local function read_stream(self, events, response, transport)
  local ending = events:close(transport ~= nil)
  local problem = stream_failure(self, ending, response, transport)
  if problem then
    problem.free = problem.free and events.increments == 0
    return nil, problem
  end
  local result
  result, problem = read(self, events.assembler.body(), response)
  if result then
    result.stream_end = ending
    add_timing(result, events)
    if ending == "finish_reason" then
      self.note("done-missing")
    end
    if not self.options.stream then
      self.note("stream-unasked")
    end
  end
  return result, problem
end

-- OpenAI's reasoning models answer with a 400 when the cap runs out before their first word.
local function read_refusal(self, response)
  local problem = failure.of_response(response, self.endpoint, self.post.body)
  if not problem.said:find("could not finish the message because max_tokens", 1, true) then
    return nil, problem
  end
  local result = assert(reply.of({ text = "", calls = {}, finish = "length" }, self.context, self.note))
  result.starved, result.latency_ms = true, milliseconds(response.seconds)
  return result
end

local function no_response(transport, endpoint, seconds)
  endpoint.silences = endpoint.silences + 1
  local problem = failure.of_transport(transport, endpoint)
  if problem.fatal and problem.kind == "connect" and seconds > FIRST_CONNECT_TIMEOUT / 2 then
    problem.retryable = false
  end
  return problem
end

---@param endpoint tevl.Endpoint
---@param options tevl.SessionOptions
---@param note tevl.Note
---@return tevl.Exchange
function exchange.new(endpoint, options, note)
  local self = { endpoint = endpoint, options = options, note = note }
  local function on_event(data, name, at)
    self.events = self.events or stream.new(endpoint.dialect, self.context, note, options.on_piece)
    if self.trace then
      self.trace:event(data, name)
    end
    return self.events:feed(data, name, at)
  end
  self.post = { url = endpoint.url, headers = endpoint.header_list, timeout = options.timeout, on_event = on_event }
  return setmetatable(self, Exchange)
end

---@param body string[]
---@param context tevl.ReplyContext
---@return tevl.Reply?, tevl.Failure?
function Exchange:run(body, context)
  local endpoint, post = self.endpoint, self.post
  self.context, self.events = context, nil
  if self.options.verbose then
    self.trace = trace.request(endpoint, table.concat(body))
  end
  post.body, post.connect_timeout = body, not endpoint.reached and FIRST_CONNECT_TIMEOUT or nil
  local began = task.now()
  local response, transport = http.request(post)
  if self.trace then
    self.trace:response(response, transport)
  end
  local events = self.events
  endpoint.reached = endpoint.reached or response ~= nil or events ~= nil or assert(transport).kind == "too_large"
  if events then
    return read_stream(self, events, response, transport)
  elseif not response then
    return nil, no_response(transport, endpoint, task.now() - began)
  elseif response.status >= 300 then
    return read_refusal(self, response)
  end
  return read_whole(self, response)
end

return exchange
