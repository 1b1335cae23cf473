-- The ways in which the soak's server misbehaves. Each takes the request, the response and the right turn.

local json = require "tevl.base.json"
local tables = require "tevl.base.tables"
local task = require "tevl.base.task"
local wire = require "support.wire"

local function status(code, body, headers)
  return function(_, response)
    response:send(code, headers or {}, body or "")
  end
end

local function whole_bytes(request, turn)
  local api = wire.api(request)
  return request.json.stream and wire.sse(wire.events(api, turn)) or json.encode(wire.body(api, turn))
end

-- The first half of a stream's events, which never includes its finish.
local function half(request, turn)
  local events = wire.events(wire.api(request), turn)
  return wire.sse(table.move(events, 1, #events // 2 - 1, 1, {}))
end

local function with(changes)
  return function(request, response, turn)
    wire.respond(request, response, tables.merge(turn, changes(turn)))
  end
end

local function each_call(change)
  return with(function(turn)
    return {
      calls = tables.map(turn.calls, function(call)
        return tables.merge(call, change(call))
      end),
    }
  end)
end

-- Changes each message or delta of a chat reply.
local function chat(change)
  return function(request, response, turn)
    if wire.api(request) ~= "chat" then
      return wire.respond(request, response, turn)
    end
    local parts = request.json.stream and wire.events("chat", turn) or { wire.body("chat", turn) }
    for _, part in ipairs(parts) do
      local choice = part.choices and part.choices[1]
      if choice then
        change(choice.message or choice.delta, choice)
      end
    end
    response:send(200, {}, request.json.stream and wire.sse(parts) or json.encode(parts[1]))
  end
end

local function chat_calls(change)
  return chat(function(message)
    for _, call in ipairs(message.tool_calls or {}) do
      change(call, call["function"])
    end
  end)
end

local function bytes(change)
  return function(request, response, turn)
    response:send(200, {}, (change(whole_bytes(request, turn), request.json.stream)))
  end
end

return {
  ["429"] = status(429, '{"error":{"code":"RateLimitExceeded"}}'),
  ["429 with Retry-After"] = status(429, "", { ["retry-after-ms"] = "5" }),
  ["429 with a delay in the body"] = status(429, '[{"error":{"details":[{"retryDelay":"0.005s"}]}}]'),
  ["408"] = status(408),
  ["500 as an event"] = status(500, 'data:{"error":{"code":"500","message":"x"}}'),
  ["502 as a page"] = status(502, "<html>Bad gateway</html>"),
  ["529"] = status(529, '{"error":{"type":"overloaded_error"}}'),
  ["error in a 200"] = status(200, '{"error":{"code":502,"message":"x"}}'),
  ["only blank lines"] = status(200, "\n\n\n"),
  ["dropped at once"] = function(_, response)
    response:abort()
  end,
  ["dropped in a stream"] = function(request, response, turn)
    response:start()
    response:write(half(request, turn))
    response:abort()
  end,
  ["stream ends early"] = function(request, response, turn)
    response:send(200, {}, half(request, turn))
  end,
  ["error in a stream"] = function(request, response, turn)
    response:send(200, {}, half(request, turn) .. 'error: {"code":500}\n\ndata: [DONE]\n\n')
  end,
  ["half a body"] = function(request, response, turn)
    response:send(200, {}, json.encode(wire.body(wire.api(request), turn)):sub(1, 90))
  end,
  ["empty"] = function(request, response)
    wire.respond(request, response, {})
  end,
  ["finish network_error"] = chat(function(_, choice)
    choice.finish_reason = choice.finish_reason ~= json.null and "network_error" or nil
  end),
  ["in dribs and drabs"] = function(request, response, turn)
    local text = whole_bytes(request, turn)
    response:start()
    for start = 1, #text, 251 do
      response:write(text:sub(start, start + 250))
      task.sleep(0.001)
    end
    response:finish()
  end,
  ["blank lines or pings first"] = bytes(function(text, streamed)
    return (streamed and ": ping\n\ndata:\n\n" or "\n\n") .. text
  end),
  ["CRLF and no space"] = bytes(function(text)
    return text:gsub("\ndata: ", "\ndata:"):gsub("\n", "\r\n")
  end),
  ["no [DONE]"] = bytes(function(text)
    return text:gsub("data: %[DONE%]\n\n", "")
  end),
  ["streams the other way"] = function(request, response, turn)
    request.json.stream = not request.json.stream
    wire.respond(request, response, turn)
  end,
  ["reasoning"] = with(function()
    return { reasoning = "That may have failed." }
  end),
  ["think tags"] = with(function(turn)
    return { text = "<think>That may have failed.</think>\n\n" .. turn.text }
  end),
  ["stop with calls"] = with(function()
    return { finish = "stop" }
  end),
  ["no call ids"] = each_call(function()
    return { id = "" }
  end),
  ["one call id"] = each_call(function()
    return { id = "same" }
  end),
  ["arguments encoded twice"] = each_call(function(call)
    return { args = json.encode(call.args) }
  end),
  ["arguments sent twice"] = each_call(function(call)
    return { args = call.args:rep(2) }
  end),
  ["arguments as an object"] = chat_calls(function(call, called)
    called.arguments = not call.index and json.decode(called.arguments) or called.arguments
  end),
  ["no index"] = chat_calls(function(call)
    call.index = nil
  end),
  ["index always 0"] = chat_calls(function(call)
    call.index = 0
  end),
  ["blanks and nulls"] = chat_calls(function(call, called)
    call.id, called.name = call.id or "", called.name or json.null
  end),
  ["content in parts"] = chat(function(message)
    message.content = type(message.content) == "string" and { { type = "text", text = message.content } } or nil
  end),
  ["no finish reason"] = chat(function(_, choice)
    choice.finish_reason = nil
  end),
}
