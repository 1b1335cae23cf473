-- A client session wired to a loopback server that plays a script, for the tests of the wire.

local client = require "tevl.model.client"
local json = require "tevl.base.json"
local server = require "support.server"
local tables = require "tevl.base.tables"
local wire = require "support.wire"

local line = {}

local function tool(name, properties, required)
  return {
    type = "function",
    ["function"] = { name = name, parameters = { type = "object", properties = properties, required = required } },
  }
end

line.TOOLS = { tool("add", { n = { type = "integer" } }, { "n" }), tool("now", {}) }

local Line = {}
Line.__index = Line

function Line:__close()
  self.server:stop()
end

---Each step answers one request, and the last one all that follow: a turn for support.wire, or a handler.
---`options` are the session's, with `model` for more fields of the model.
function line.open(steps, options)
  options = options or {}
  local self = setmetatable({ messages = { { role = "user", content = "Go." } } }, Line)
  local seen = 0
  self.server = server.start(function(request, response)
    seen = seen + 1
    local step = steps[math.min(seen, #steps)]
    if type(step) == "function" then
      return step(request, response)
    end
    wire.respond(request, response, step)
  end)
  self.requests = self.server.requests
  self.model = tables.merge({ name = "m", label = "m", base_url = self.server.url, api = "chat" }, options.model or {})
  self.session = client.session(self.model, tables.merge({ tools = line.TOOLS, retries = 2, timeout = 20 }, options))
  return self
end

function Line:ask()
  return self.session:complete(self.messages)
end

---Adds a reply to the history, with an answer to each call or a follow-up, and asks again.
function Line:continue(reply)
  table.insert(self.messages, reply.message)
  for _, call in ipairs(reply.tool_calls) do
    table.insert(self.messages, { role = "tool", tool_call_id = call.id, content = call.error or "ok" })
  end
  self.messages[#self.messages + 1] = not reply.tool_calls[1] and { role = "user", content = "And?" } or nil
  return self:ask()
end

---The body of the latest request, decoded.
function Line:sent()
  return self.requests[#self.requests].json
end

---One question to a server with one way of answering. Gives the reply, the failure and the number of requests.
function line.once(step, options)
  local open <close> = line.open({ step }, options)
  local reply, failure = open:ask()
  return reply, failure, #open.requests
end

---The first reply, and how its turn was sent back in the next chat request.
function line.echo(step, options)
  local open <close> = line.open({ step, { text = "Done." } }, options)
  local reply = assert(open:ask())
  assert(open:continue(reply))
  return reply, open:sent().messages[2], open:sent()
end

---A step that sends this body, a string as it is.
function line.body(body, status, headers)
  return function(_, response)
    response:send(status or 200, headers or {}, type(body) == "string" and body or json.encode(body))
  end
end

---A step that sends a whole chat reply with this message, given as JSON.
function line.message(message, finish, usage)
  finish = finish or (message:find('"tool_calls":[{', 1, true) and "tool_calls" or "stop")
  return line.body(
    ('{"choices":[{"message":%s,"finish_reason":"%s"}],"usage":%s}'):format(message, finish, usage or "null")
  )
end

---A step that sends a whole chat reply with one call to `add`, whose arguments are given as JSON.
function line.call(arguments, finish, usage)
  return line.message(
    ('{"tool_calls":[{"id":"a","function":{"name":"add","arguments":%s}}]}'):format(arguments),
    finish,
    usage
  )
end

---A step that streams these events.
function line.events(events)
  return line.body(wire.sse(events), 200, wire.SSE_HEADERS)
end

function line.chunk(delta, finish)
  return ('{"choices":[{"index":0,"delta":%s,"finish_reason":%s}]}'):format(delta, json.encode(finish or json.null))
end

---A step that streams these chat deltas, given as JSON, and ends properly.
function line.deltas(deltas, finish)
  local events = tables.map(deltas, function(delta)
    return line.chunk(delta)
  end)
  events[#events + 1] =
    line.chunk("{}", finish or (table.concat(deltas):find('"tool_calls":[', 1, true) and "tool_calls" or "stop"))
  events[#events + 1] = "[DONE]"
  return line.events(events)
end

---A reply's calls as text, such as `a add {"n":1}`.
function line.calls(reply)
  return tables.map(reply.tool_calls, function(call)
    return ("%s %s %s"):format(call.id, call.name, call.args and json.encode(call.args) or "error")
  end)
end

return line
