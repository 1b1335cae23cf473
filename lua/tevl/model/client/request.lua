-- Builds a session's request bodies. Each part is encoded once, and a body is the list of the parts.

local cache = require "tevl.model.client.cache"
local json = require("tevl.base").json
local once = require("tevl.base").once
local tables = require("tevl.base").tables

local request = {}

---@class tevl.Request
---@field endpoint tevl.Endpoint
---@field switches tevl.Switches
---@field fields table in chat-completions words
---@field own_cap integer? the limit on tokens that the caller or tevl.yaml set
---@field choices integer replies that it asks for
---@field cache string how the shared prefix is marked
---@field parts string[] the fields, the tools, then one for each message
---@field messages table[] those that are encoded
---@field state any the dialect's, after the last of them
---@field role string? of the last of them
---@field context tevl.ReplyContext what reading the reply needs to know of the request
local Request = {}
Request.__index = Request

local HEAD = 2

-- Kept beside the message and not in it, so that signatures and the like stay out of records.
---@type table<table, tevl.Draft>
local drafts = setmetatable({}, { __mode = "k" })

local NONE = {}

local CAP_FIELDS = { "max_tokens", "max_completion_tokens", "max_output_tokens" }

-- Stands for a turn that the model never finished, where a server will not have the user speak next.
local NO_REPLY = { role = "assistant", content = "(no reply)" }

local function valid_parameters(parameters)
  parameters = type(parameters) == "table" and parameters or {}
  local mended = json.ordered(tables.merge(parameters), json.keys(parameters))
  mended.type = parameters.type or "object"
  if type(parameters.properties) ~= "table" or next(parameters.properties) == nil then
    mended.properties = {}
  end
  if type(parameters.required) ~= "table" or next(parameters.required) == nil then
    mended.required = nil
  end
  return mended
end

local toolset = once(function(tools)
  local set = { list = {}, by_name = {}, encoded = {} }
  for index, schema in ipairs(tools) do
    local declared = schema["function"] or schema
    local tool = tables.merge(declared, { parameters = valid_parameters(declared.parameters) })
    tool.type = nil
    set.list[index], set.by_name[tool.name] = json.ordered(tool, { "name", "description" }), tool
  end
  return set
end)

local function encoded_tools(set, dialect)
  if not set.encoded[dialect] then
    set.encoded[dialect] = set.list[1] and '"tools":' .. json.encode(tables.map(set.list, dialect.tool)) .. "," or ""
  end
  return set.encoded[dialect]
end

-- A null takes a field out, so that tevl.yaml can drop one that tevl would send.
local function fields_of(endpoint, options, switches)
  local fields, extra, params = {}, endpoint.body or NONE, options.params or NONE
  for name, value in pairs(extra) do
    if value ~= json.null then
      fields[name] = value
    end
  end
  for name, value in pairs(params) do
    if value ~= json.null and extra[name] ~= json.null then
      fields[name] = value
    end
  end
  if params.max_tokens then
    fields.max_completion_tokens, fields.max_output_tokens = params.max_completion_tokens, params.max_output_tokens
  end
  if switches.temperature == "omit" and not options.exact then
    fields.temperature = nil
  end
  fields.model, fields.stream = endpoint.model.name, options.stream or nil
  return fields
end

local function largest(fields, names)
  local found
  for _, name in ipairs(names) do
    local count = type(fields[name]) == "number" and math.tointeger(fields[name])
    if count and count > (found or 0) then
      found = count
    end
  end
  return found
end

local function encoded_fields(self, fields)
  self.endpoint.dialect.fields(fields, self.switches)
  return json.encode(fields):sub(1, -2) .. ","
end

---@param endpoint tevl.Endpoint
---@param options tevl.SessionOptions
---@return tevl.Request
function request.new(endpoint, options)
  local switches = endpoint.switches
  local fields = fields_of(endpoint, options, switches)
  local set = toolset(options.tools or NONE)
  local self = { endpoint = endpoint, switches = switches, fields = fields, messages = {} }
  self.own_cap, self.choices = largest(fields, CAP_FIELDS), largest(fields, { "n", "best_of" }) or 1
  self.context = {
    tools = set.by_name,
    cap = self.own_cap,
    forced = type(fields.tool_choice) == "table" or fields.tool_choice == "required",
    several = self.choices > 1,
    tags = switches.think_tags,
  }
  local tools = encoded_tools(set, endpoint.dialect)
  self.cache = cache.style(endpoint.model, switches)
  if not (endpoint.body or NONE).prompt_cache_key then
    fields.prompt_cache_key = fields.prompt_cache_key or cache.key(self.cache, tools)
  end
  self.parts = { encoded_fields(self, tables.merge(fields)), tools }
  return setmetatable(self, Request)
end

---Puts a cap of tevl's in the body, or with nil takes it out.
---@param tokens integer?
function Request:set_cap(tokens)
  if tokens ~= self.context.cap then
    local fields = tables.merge(self.fields)
    fields.max_tokens, fields.max_completion_tokens, fields.max_output_tokens = tokens, nil, nil
    self.parts[1], self.context.cap = encoded_fields(self, fields), tokens
  end
end

---Remembers how a turn came, for when it is sent back.
---@param message table
---@param draft tevl.Draft
function request.remember(message, draft)
  drafts[message] = draft
end

-- The turn as any server takes it: no reasoning, and only arguments that parse.
local function portable(message, draft)
  local tool_calls = {}
  for index, call in ipairs(message.tool_calls or NONE) do
    local sent = draft.calls[index]
    local arguments = sent and sent.arguments or call["function"].arguments
    tool_calls[index] =
      { id = call.id, type = "function", ["function"] = { name = call["function"].name, arguments = arguments } }
  end
  return { role = "assistant", content = message.content, tool_calls = tool_calls[1] and tool_calls }
end

local function is_blank(content)
  return content == nil or content == json.null or (type(content) == "string" and not content:find("%S"))
end

---@param message table
---@return string
function Request:encode(message)
  local role, content, draft = message.role, message.content, nil
  if role == "assistant" then
    local calls = message.tool_calls
    if not (calls and type(calls) == "table" and calls[1]) and is_blank(content) then
      return ""
    end
    draft = drafts[message]
    message = draft and portable(message, draft) or message
  elseif role == "tool" and not (type(content) == "string" and content:find("%S")) then
    message = tables.merge(message, { content = is_blank(content) and "(no output)" or json.encode(content) })
  elseif role == "user" and self.switches.roles == "alternate" and (self.role == "tool" or self.role == "user") then
    return self:encode(NO_REPLY) .. self:encode(message)
  end
  local own = draft and draft.endpoint == self.endpoint and draft or nil
  local part
  part, self.state = self.endpoint.dialect.message(message, own, self.state, self.switches)
  self.role = role
  return part
end

---@param messages table[]
---@return string[] parts valid until the next call
function Request:body(messages)
  local parts, known = self.parts, self.messages
  if known[1] and (messages[#known] ~= known[#known] or messages[1] ~= known[1]) then
    parts, known = table.move(parts, 1, HEAD, 1, {}), {}
    self.parts, self.messages, self.state, self.role = parts, known, nil, nil
  end
  local count = #messages
  self.context.turn = count
  for index = #known + 1, count do
    local message = messages[index]
    parts[HEAD + index], known[index] =
      self:encode(index == 1 and cache.marked(self.cache, message) or message), message
  end
  parts[HEAD + count + 1] = self.endpoint.dialect.close(self.state)
  return parts
end

return request
