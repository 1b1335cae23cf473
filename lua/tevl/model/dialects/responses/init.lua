-- The OpenAI Responses format. Each request carries the whole history, so the server stores nothing.

local json = require("tevl.base").json
local read = require "tevl.model.dialects.responses.read"
local stream = require "tevl.model.dialects.responses.stream"
local tables = require("tevl.base").tables
local values = require "tevl.model.dialects.values"

local responses = {
  read = read.body,
  stream = stream.new,
}

local ENCRYPTED_REASONING = { "reasoning.encrypted_content" }

---@return string
function responses.path()
  return "/responses"
end

---@param key string?
---@return table<string, string>
function responses.headers(key)
  return { authorization = key and "Bearer " .. key }
end

---@param fields table
---@param switches tevl.Switches
function responses.fields(fields, switches)
  fields.max_output_tokens = fields.max_output_tokens or fields.max_tokens or fields.max_completion_tokens
  fields.max_tokens, fields.max_completion_tokens = nil, nil
  fields.store = fields.store or false
  fields.include = fields.include or (switches.encrypted_reasoning == "ask" and ENCRYPTED_REASONING or nil)
  if fields.reasoning_effort then
    fields.reasoning, fields.reasoning_effort =
      tables.merge(fields.reasoning or {}, { effort = fields.reasoning_effort }), nil
  end
  if type(fields.response_format) == "table" then
    local asked = fields.response_format
    local format = tables.merge(values.table(asked.json_schema), { type = asked.type })
    fields.text, fields.response_format = tables.merge(values.table(fields.text), { format = format }), nil
  end
  if type(fields.tool_choice) == "table" and fields.tool_choice["function"] then
    fields.tool_choice = { type = "function", name = fields.tool_choice["function"].name }
  end
end

---Here tools are strict unless told otherwise, which would make every optional parameter required.
---@param tool table
---@return table
function responses.tool(tool)
  return json.ordered(tables.merge({ type = "function", strict = false }, tool), { "type", "name", "description" })
end

local function function_call(call, id)
  local called = call["function"]
  return { type = "function_call", id = id, call_id = call.id, name = called.name, arguments = called.arguments }
end

local function echoed_items(message, draft, switches)
  local items, calls = {}, 0
  for _, item in ipairs(draft.kept) do
    if item.type == "function_call" then
      calls = calls + 1
      local call = (message.tool_calls or {})[calls]
      items[#items + 1] = call and function_call(call, values.text(item.id))
    elseif item.type ~= "reasoning" or switches.reasoning_echo ~= "never" then
      items[#items + 1] = item
    end
  end
  -- Reasoning is refused without the item that it led to.
  while items[1] and items[#items].type == "reasoning" do
    items[#items] = nil
  end
  return items
end

local function content_of(message)
  if type(message.content) ~= "table" then
    return message.content
  end
  local kind = message.role == "assistant" and "output_text" or "input_text"
  return tables.map(message.content, function(part)
    return part.type == "text" and tables.merge(part, { type = kind }) or part
  end)
end

local function items_of(message)
  if message.role == "tool" then
    return { { type = "function_call_output", call_id = message.tool_call_id, output = message.content } }
  end
  local items = {}
  if message.role ~= "assistant" or values.text(message.content) or values.table(message.content) then
    items[1] = { type = "message", role = message.role, content = content_of(message) }
  end
  for _, call in ipairs(values.table(message.tool_calls) or {}) do
    items[#items + 1] = function_call(call)
  end
  return items
end

---@param message table
---@param draft tevl.Draft?
---@param started boolean?
---@param switches tevl.Switches
---@return string, boolean?
function responses.message(message, draft, started, switches)
  local items = draft and draft.kept and echoed_items(message, draft, switches) or items_of(message)
  if not items[1] then
    return "", started
  end
  return (started and "," or '"input":[') .. json.encode(items):sub(2, -2), true
end

---@param started boolean?
---@return string
function responses.close(started)
  return started and "]}" or '"input":[]}'
end

return responses
