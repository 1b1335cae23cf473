-- One try: sends a body, and reads whatever comes back into a reply or a failure.

local failure = require "tevl.client.failure"
local http = require "tevl.http"
local json = require "tevl.json"
local limits = require "tevl.limits"
local reply = require "tevl.client.reply"
local request = require "tevl.client.request"
local stream = require "tevl.client.stream"
local task = require "tevl.task"

local exchange = {}

-- An address that swallows connections must show within seconds, and not after every retry has waited in full.
local FIRST_CONNECT_TIMEOUT = 10

local BOM = "\u{FEFF}"

local function milliseconds(seconds)
  return math.floor(seconds * 10000 + 0.5) / 10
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

local function read(session, document, headers, note)
  local endpoint = session.endpoint
  local draft, complaint = endpoint.dialect.read(document, note)
  if complaint then
    note("error-in-200")
    return nil, failure.of_body(complaint, headers, endpoint)
  elseif not draft then
    local message = ("the reply is not in the %s format: %s"):format(endpoint.model.api, json.encode(document))
    return nil, failure.new("server", message, true)
  end
  local result, problem = reply.of(draft, session.request.context, note)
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

local function read_whole(session, response, note)
  local document = decode(response.body, note)
  if not document then
    return nil, unreadable(response.body, session.endpoint)
  end
  local result, problem = read(session, document, response.headers, note)
  if result then
    result.latency_ms = milliseconds(response.seconds)
    if session.options.stream then
      note("stream-ignored")
      show_whole(result, session.options.on_piece)
    end
  end
  return result, problem
end

local function stream_failure(events, ending, response, problem, endpoint)
  if events.error then
    return failure.of_body(events.error, response and response.headers or {}, endpoint)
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

local function read_stream(session, events, response, transport, note)
  local ending = events:close(transport ~= nil)
  local problem = stream_failure(events, ending, response, transport, session.endpoint)
  if problem then
    return nil, problem
  end
  local result
  result, problem = read(session, events.assembler.body(), response and response.headers or {}, note)
  if result then
    result.stream_end = ending
    add_timing(result, events)
    if ending == "finish_reason" then
      note("done-missing")
    end
    if not session.options.stream then
      note("stream-unasked")
    end
  end
  return result, problem
end

local function no_response(transport, endpoint, seconds)
  endpoint.silences = endpoint.silences + 1
  local problem = failure.of_transport(transport, endpoint)
  if problem.fatal and problem.kind == "connect" and seconds > FIRST_CONNECT_TIMEOUT / 2 then
    problem.retryable = false
  end
  return problem
end

---@param session tevl.Session
---@param body string[]
---@param note tevl.Note
---@return tevl.Reply?, tevl.Failure?
function exchange.run(session, body, note)
  local endpoint, options = session.endpoint, session.options
  local trace = options.verbose and require("tevl.client.trace").request(endpoint, table.concat(body))
  local began, events = task.now(), nil
  local response, transport = http.request {
    url = endpoint.url,
    headers = endpoint.headers,
    body = body,
    timeout = options.timeout,
    connect_timeout = not endpoint.reached and FIRST_CONNECT_TIMEOUT or nil,
    on_event = function(event)
      events = events or stream.new(endpoint.dialect, session.request.context, note, options.on_piece)
      if trace then
        trace:event(event)
      end
      return events:feed(event)
    end,
  }
  if trace then
    trace:response(response, transport)
  end
  endpoint.reached = endpoint.reached or response ~= nil or events ~= nil or assert(transport).kind == "too_large"
  if events then
    return read_stream(session, events, response, transport, note)
  elseif not response then
    return nil, no_response(transport, endpoint, task.now() - began)
  elseif response.status >= 300 then
    return nil, failure.of_response(response, endpoint)
  end
  return read_whole(session, response, note)
end

return exchange
