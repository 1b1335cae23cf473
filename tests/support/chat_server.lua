-- A healthy chat-completions server that knows the A-series, with hooks to give it one defect.

local json = require "tevl.base.json"
local scripted = require "tevl.run.sim.talk"
local server = require "support.server"
local tables = require "tevl.base.tables"

local chat_server = {}

local function chunk(delta, finish_reason)
  return json.encode { choices = { { index = 0, delta = delta, finish_reason = finish_reason or json.null } } }
end

local function events_of(reply)
  local events = { chunk { role = "assistant" } }
  for word in (reply.reasoning or ""):gmatch "%S+%s*" do
    events[#events + 1] = chunk { reasoning_content = word }
  end
  for _, piece in ipairs(reply.pieces or tables.map({ reply.text:match "^(%S*)(%s*%S*)(.*)$" }, tostring)) do
    events[#events + 1] = chunk { content = piece }
  end
  events[#events + 1] = reply.finish_reason and chunk({}, reply.finish_reason)
  events[#events + 1] = reply.usage and json.encode { choices = json.array(), usage = reply.usage }
  events[#events + 1] = not reply.omit_done and "[DONE]" or nil
  return events
end

local function respond(response, reply, stream)
  if not stream then
    local message = { role = "assistant", content = reply.text, reasoning_content = reply.reasoning }
    local choice = { index = 0, message = message, finish_reason = reply.finish_reason }
    return response:json { choices = { choice }, usage = reply.usage }
  end
  response:start(200, { ["content-type"] = "text/event-stream" })
  response:write("data: " .. table.concat(events_of(reply), "\n\ndata: ") .. "\n\n")
  response:finish()
end

-- hooks.request(body) may change the request, or return a status and a message to refuse it.
-- hooks.reply(reply, body, prompt) may change the reply.
function chat_server.start(hooks)
  hooks = hooks or {}
  return server.start(function(request, response)
    if request.method == "GET" then
      return response:json { data = { { id = "m" } } }
    end
    local body = tables.copy(request.json)
    local status, message = (hooks.request or tostring)(body)
    if not json.is_array(body.messages) then
      status, message = 400, "messages must be a list"
    end
    if message then
      return response:json({ error = { message = message } }, status)
    end
    local reply = scripted.reply("sim/careful", body.messages, body, {})
    if hooks.reply then
      hooks.reply(reply, body, body.messages[#body.messages].content)
    end
    respond(response, reply, body.stream)
  end)
end

return chat_server
