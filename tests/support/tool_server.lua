-- A sound server of tool calls in all three dialects, with hooks to give it one defect.
--
--   hooks.request(asked)       may change what is asked, or return a status and a message to refuse it
--   hooks.turn(turn, asked)    may change the reply; a turn is as in support.wire
--   hooks.wire(part, asked)    may change the body, or each event of a stream
--   hooks.invalid(message)     returns the status for a bad request, or nothing to answer it all the same

local json = require "tevl.base.json"
local model = require "support.tool_model"
local server = require "support.server"
local tables = require "tevl.base.tables"
local wire = require "support.wire"

local tool_server = {}

local ANTHROPIC_CHOICES = { any = "required" }

-- Each dialect's own fields, and no other's.
local SETTINGS = {
  chat = function(body, choice)
    local format = body.response_format or {}
    return {
      choice = type(choice) == "table" and choice["function"].name or choice,
      parallel = body.parallel_tool_calls,
      format = format.type,
      schema = format.json_schema and format.json_schema.schema,
      cap = body.max_tokens,
    }
  end,
  anthropic = function(body, choice)
    local format = (body.output_config or {}).format or {}
    choice = choice or {}
    return {
      choice = choice.name or ANTHROPIC_CHOICES[choice.type] or choice.type,
      parallel = not choice.disable_parallel_tool_use,
      format = format.type,
      schema = format.schema,
      cap = body.max_tokens,
      foreign = body.parallel_tool_calls ~= nil or body.response_format ~= nil,
    }
  end,
  responses = function(body, choice)
    local format = (body.text or {}).format or {}
    return {
      choice = type(choice) == "table" and choice.name or choice,
      parallel = body.parallel_tool_calls,
      format = format.type,
      schema = format.schema,
      cap = body.max_output_tokens,
    }
  end,
}

local MODES = tables.set { "auto", "none", "required" }

local function read(request)
  local body, api = request.json, wire.api(request)
  if not body then
    return { api = api, messages = {}, tools = {}, body = "", invalid = "the body is not JSON" }
  end
  local asked = SETTINGS[api](body, body.tool_choice)
  asked.api, asked.stream, asked.body, asked.tools = api, body.stream, request.body, {}
  asked.messages = (body.messages or body.input)[1] and wire.messages(request) or {}
  for _, tool in ipairs(body.tools or {}) do
    tool = tool["function"] or tool
    asked.tools[tool.name] = tool.parameters or tool.input_schema
  end
  if not asked.messages[1] then
    asked.invalid = "there are no messages"
  elseif type(body.top_p or 1) ~= "number" then
    asked.invalid = "top_p must be a number"
  elseif asked.choice and not (MODES[asked.choice] or asked.tools[asked.choice]) then
    asked.invalid = "the tool that is named does not exist"
  elseif asked.foreign then
    asked.invalid = "a field belongs to another format"
  end
  return asked
end

---A token is a run of letters and digits.
function tool_server.tokens(value)
  return select(2, json.encode(value):gsub("%w+", ""))
end

local function example(schema)
  if schema.properties then
    local object = {}
    for name, property in pairs(schema.properties) do
      object[name] = example(property)
    end
    return object
  end
  return schema.enum and schema.enum[1] or ({ string = "Lima", integer = 5, boolean = true })[schema.type]
end

local function constrain(turn, asked)
  local forced = asked.tools[asked.choice] and asked.choice or asked.choice == "required" and next(asked.tools)
  if forced then
    turn.text, turn.calls = nil, { { name = forced, args = example(asked.tools[forced]) } }
  elseif asked.format then
    turn.text = json.encode(asked.schema and example(asked.schema) or { capital = "Lima" })
  elseif asked.parallel == false then
    turn.calls = { turn.calls[1] }
  end
  local written = tool_server.tokens(turn)
  if written > (asked.cap or written) then
    turn.finish, written = "length", asked.cap
    local is_text = asked.stream or asked.api ~= "anthropic"
    turn.calls = { { name = turn.calls[1].name, args = is_text and json.encode(turn.calls[1].args):sub(1, 60) or {} } }
  end
  turn.usage = { tool_server.tokens { asked.messages, asked.tools }, written }
end

local function send(response, turn, asked, spoil)
  turn.number = #asked.messages
  local parts = asked.stream and wire.events(asked.api, turn) or { wire.body(asked.api, turn) }
  for _, part in ipairs(parts) do
    if spoil and type(part) == "table" then
      spoil(part, asked)
    end
  end
  return asked.stream and response:send(200, wire.SSE_HEADERS, wire.sse(parts)) or response:json(parts[1])
end

local function bad_request()
  return 400
end

function tool_server.start(hooks)
  return server.start(function(request, response)
    local asked = read(request)
    local status, message = asked.invalid and (hooks.invalid or bad_request)(asked.invalid), asked.invalid
    if not status and hooks.request then
      status, message = hooks.request(asked)
    end
    if status and message then
      return response:json({ error = { message = message } }, status)
    end
    local turn = model(asked.messages, asked.choice == "none" and {} or asked.tools)
    constrain(turn, asked)
    if hooks.turn then
      hooks.turn(turn, asked)
    end
    send(response, turn, asked, hooks.wire)
  end)
end

return tool_server
