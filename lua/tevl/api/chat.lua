-- tevl.chat: one request to a model, with any field that its server takes.

local check = require("tevl.base").check
local context = require("tevl.run").context
local errors = require("tevl.base").errors
local read_request = require "tevl.api.request"
local request_failure = require "tevl.api.failure"
local session = require("tevl.run").session
local tables = require("tevl.base").tables
local target = require "tevl.api.target"
local text = require("tevl.base").text

local chat = {}

---Any field that is not listed here is sent to the server as it is.
---@class tevl.ChatRequest: tevl.Target
---@field [1]? string what the user says
---@field system? string
---@field messages? table[] what was said before, in chat-completions shape
---@field tools? table[] schemas in chat-completions shape; calls are returned, not run
---@field temperature? number|false default: --temperature; false leaves it to the server
---@field max_tokens? integer|false default: --max-tokens; false leaves it to the server
---@field top_p? number
---@field top_k? integer
---@field seed? integer
---@field stop? string|string[]
---@field stream? boolean default: --stream, or true with `on_piece`
---@field on_piece? fun(text: string, kind: "text"|"reasoning") hears each streamed piece as it comes
---@field timeout? number seconds
---@field retries? integer
---@field body? table fields to send with no check at all
---@field [string] any

local FALSE = check.where("false", function(value)
  return value == false
end)

-- These steer tevl, and are not sent.
local OPTIONS = tables.merge(target.FIELDS, {
  system = check.STRING,
  messages = check.list("a list of messages, each with a role", function(message)
    return type(message) == "table" and type(message.role) == "string"
  end),
  tools = check.list('a list of { type = "function", ["function"] = { name = ... } }', function(tool)
    return type(tool) == "table" and type(tool["function"]) == "table" and type(tool["function"].name) == "string"
  end),
  stream = check.BOOLEAN,
  on_piece = check.FUNCTION,
  timeout = check.POSITIVE,
  retries = check.whole(0),
  body = target.BODY,
})

local FIELDS = tables.merge(OPTIONS, {
  temperature = check.either(check.AMOUNT, FALSE),
  max_tokens = check.either(check.whole(1), FALSE),
  top_p = check.AMOUNT,
  top_k = check.whole(-1),
  seed = check.number("a whole number", math.tointeger),
  stop = check.either(check.STRING, check.STRINGS),
})

local MISPLACED = {
  prompt = 'the prompt has no field name: write { "Hello" }',
  api_key = "keys stay out of scripts: name the variable that holds it with api_key_env",
}

-- Servers have fields of their own that are spelt almost like a common one.
local NOT_TYPOS = tables.set { "top_a", "top_n", "min_tokens", "speed", "models", "store" }

---Servers ignore what they don't know, so a misspelt field would silently change what a probe measures.
---@param field tevl.Input
local function check_passed_on(field)
  local name = tostring(field.key)
  if MISPLACED[name] then
    field:fail("%s: %s", field.name, MISPLACED[name])
  end
  local meant = not NOT_TYPOS[name]
    and tables.find(tables.keys(FIELDS), function(known)
      return text.distance(name:lower(), known) <= (#known > 5 and 2 or 1)
    end)
  if meant then
    field:fail("unknown field '%s' (did you mean '%s'?); to send it as it is, put it in 'body'", name, meant)
  end
  return field:as(check.JSON)
end

---Checks a request.
---@param caller string
---@param request any
---@return string? prompt
---@return tevl.ChatRequest named
function chat.read(caller, request)
  local prompts, given = read_request(caller, request)
  local named, fields, order = {}, given:map()
  for _, name in ipairs(order) do
    if FIELDS[name] then
      named[name] = fields[name]:as(FIELDS[name])
    else
      named[name] = check_passed_on(fields[name])
    end
  end
  if #prompts > 1 then
    check.argument(caller):fail("takes one prompt, not %d; for several turns, use tevl.conversation", #prompts)
  end
  for _, name in ipairs { "messages", "tools" } do
    check.JSON.read(named[name] or {}, given:child(name))
  end
  if named.on_piece and named.stream == false then
    check.argument(caller):fail("field 'on_piece' needs a stream, but field 'stream' is false")
  end
  return prompts[1], named
end

---@param named tevl.ChatRequest
---@param prompt? string
---@return table[] messages
function chat.messages(named, prompt)
  local messages = { named.system and { role = "system", content = named.system } or nil }
  local earlier = named.messages or {}
  tables.append(messages, earlier)
  messages[#messages + 1] = prompt and { role = "user", content = prompt }
  return messages
end

---@param named tevl.ChatRequest
---@param current table the context
---@return table params
local function params_of(named, current)
  local params = { temperature = current.temperature, max_tokens = current.settings.max_tokens }
  for name, value in pairs(named) do
    if not OPTIONS[name] then
      params[name] = value
    end
  end
  params.temperature, params.max_tokens = params.temperature or nil, params.max_tokens or nil
  return tables.merge(params, named.body or {})
end

---Sends messages with the options of a checked request, and raises if that fails.
---@param caller string
---@param named tevl.ChatRequest
---@param messages table[]
---@return tevl.Reply
function chat.send(caller, named, messages)
  local current = context.current()
  local settings, stream = current.settings, named.stream
  if stream == nil then
    stream = named.on_piece ~= nil or settings.stream
  end
  local reply, failure = session
    .open(target.model(caller, named), {
      tools = named.tools,
      params = params_of(named, current),
      -- A temperature that the caller chose is part of the question, so it is never left out to please a server.
      exact = named.temperature ~= nil,
      stream = stream,
      on_piece = named.on_piece,
      retries = named.retries or settings.retries,
      timeout = named.timeout or settings.timeout,
      verbose = settings.verbose,
    })
    :complete(messages)
  if not reply then
    error(request_failure(failure --[[@as tevl.Failure]]))
  end
  return reply
end

---@param request tevl.ChatRequest|string
---@return tevl.Reply
chat.chat = errors.framed(function(request)
  local prompt, named = chat.read("tevl.chat", request)
  if not prompt and #(named.messages or {}) == 0 then
    check
      .argument("tevl.chat")
      :fail("there is nothing to send: give a prompt, as in { \"Hello\" }, or field 'messages'")
  end
  return chat.send("tevl.chat", named, chat.messages(named, prompt))
end)

return chat
