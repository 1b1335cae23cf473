-- The Anthropic Messages format.

local json = require("tevl.base").json
local read = require "tevl.model.dialects.anthropic.read"
local stream = require "tevl.model.dialects.anthropic.stream"
local tables = require("tevl.base").tables
local values = require "tevl.model.dialects.values"

local anthropic = {
  needs_cap = true,
  read = read.body,
  piece_of = stream.piece_of,
  stream = stream.new,
}

local VERSION = "2023-06-01"

local TOOL_CHOICES = { auto = "auto", none = "none", required = "any" }

---Its SDKs take a base URL with no /v1, and servers document theirs that way.
---@param base string
---@return string
function anthropic.path(base)
  return base:find("/v%d+$") and "/messages" or "/v1/messages"
end

---The key goes both ways: newer SDKs send a bearer token, and older ones, which many servers copy, x-api-key.
---@param key string?
---@return table<string, string>
function anthropic.headers(key)
  return { ["anthropic-version"] = VERSION, ["x-api-key"] = key, authorization = key and "Bearer " .. key }
end

local function tool_choice(choice)
  if type(choice) == "table" and choice["function"] then
    return { type = "tool", name = choice["function"].name }
  end
  return TOOL_CHOICES[choice] and { type = TOOL_CHOICES[choice] } or choice
end

---@param fields table
function anthropic.fields(fields)
  fields.max_tokens = fields.max_tokens or fields.max_completion_tokens
  fields.stop_sequences = type(fields.stop) == "string" and { fields.stop } or fields.stop or fields.stop_sequences
  fields.tool_choice = tool_choice(fields.tool_choice)
  local choice = values.table(fields.tool_choice) or { type = "auto" }
  if fields.parallel_tool_calls == false and choice.type ~= "none" then
    fields.tool_choice = tables.merge(choice, { disable_parallel_tool_use = true })
  end
  local asked = values.table(fields.response_format) and values.table(fields.response_format.json_schema)
  if asked then
    local format = { type = "json_schema", schema = asked.schema }
    fields.output_config, fields.response_format =
      tables.merge(values.table(fields.output_config), { format = format }), nil
  end
  fields.stop, fields.max_completion_tokens, fields.parallel_tool_calls = nil, nil, nil
end

---@param tool table
---@return table
function anthropic.tool(tool)
  local declared =
    { name = tool.name, description = tool.description, input_schema = tool.parameters, strict = tool.strict }
  return json.ordered(declared, { "name", "description" })
end

local function tool_use(call)
  local called = call["function"]
  local input = type(called.arguments) == "string" and json.decode(called.arguments) or called.arguments
  return { type = "tool_use", id = call.id, name = called.name, input = json.is_object(input) and input or {} }
end

-- Every block goes back in its place. Calls go as they were normalized, and blank text, which is refused, is left out.
local function echoed_blocks(message, draft)
  local blocks, calls = {}, 0
  for _, block in ipairs(draft.kept) do
    if block.type == "tool_use" then
      calls = calls + 1
      local call = (message.tool_calls or {})[calls]
      blocks[#blocks + 1] = call and tool_use(call)
    elseif block.type ~= "text" then
      blocks[#blocks + 1] = block
    elseif (values.text(block.text) or ""):find("%S") then
      blocks[#blocks + 1] = { type = "text", text = block.text }
    end
  end
  return blocks
end

local function blocks_of(message)
  local content = message.content
  if message.role == "tool" then
    return { { type = "tool_result", tool_use_id = message.tool_call_id, content = content } }
  end
  local blocks = type(content) == "table" and tables.append({}, content) or {}
  if type(content) == "string" and (content:find("%S") or message.role ~= "assistant") then
    blocks[1] = { type = "text", text = content }
  end
  for _, call in ipairs(values.table(message.tool_calls) or {}) do
    blocks[#blocks + 1] = tool_use(call)
  end
  return blocks
end

local function opening(role, previous)
  if role == previous then
    return ","
  elseif role == "system" then
    return '"system":['
  end
  local before = not previous and '"messages":[' or previous == "system" and '],"messages":[' or "]},"
  return before .. '{"role":"' .. role .. '","content":['
end

---Neighbours with one role share a message, which puts all of a turn's results in the one that follows its calls.
---@param message table
---@param draft tevl.Draft?
---@param previous string? the role whose list of blocks is open
---@return string, string?
function anthropic.message(message, draft, previous)
  local role = message.role == "assistant" and "assistant" or "user"
  if (message.role == "system" or message.role == "developer") and (previous or "system") == "system" then
    role = "system"
  end
  local blocks = draft and draft.kept and echoed_blocks(message, draft) or blocks_of(message)
  if not blocks[1] or (role == "system" and message.content == "") then
    return "", previous
  end
  return opening(role, previous) .. json.encode(blocks):sub(2, -2), role
end

---@param previous string?
---@return string
function anthropic.close(previous)
  return not previous and '"messages":[]}' or previous == "system" and '],"messages":[]}' or "]}]}"
end

return anthropic
