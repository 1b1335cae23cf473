-- Reads tool schemas that were written for other programs: OpenAI's, Anthropic's and MCP's.
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local schema = require "tevl.tools.schema"
local spec = require "tevl.tools.domain.spec"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local yaml = require("tevl.base").yaml

local schemas = {}

local SURROGATE_PAIR = "\\u[dD][89abAB]%x%x\\u%x%x%x%x"

local function character_of(escapes)
  return (json.decode('"' .. escapes .. '"'))
end

---Decodes JSON and keeps the order of its keys, which is the order in which a model is shown the parameters.
---@param source string
---@return any value
---@return string? problem
function schemas.decode(source)
  local value, problem = json.decode(source)
  if value == nil then
    return nil, problem
  end
  -- Only the YAML reader keeps order, and it takes nearly all JSON but surrogate pairs.
  local ok, ordered = pcall(yaml.decode, source:gsub(SURROGATE_PAIR, character_of), "JSON")
  return ok and tables.equal(ordered, value) and ordered or value
end

---@param entry any one tool, in any of the usual shapes
---@return { name: string, description: string?, parameters: table?, kind: string? }? tool with a kind if it says so itself
function schemas.tool(entry)
  local described = json.is_object(entry) and (entry["function"] or entry)
  if not json.is_object(described) or type(described.name) ~= "string" then
    return nil
  end
  local parameters = described.parameters or described.input_schema or described.inputSchema
  schema.respell(parameters)
  local reads = json.is_object(described.annotations) and described.annotations.readOnlyHint
  return {
    name = described.name,
    description = type(described.description) == "string" and described.description or nil,
    parameters = json.is_object(parameters) and parameters or nil,
    kind = reads == true and "read" or nil,
  }
end

local function list_in(document)
  local list = document
  while json.is_object(list) and (list.tools or list.functions or list.result) do
    list = list.tools or list.functions or list.result
  end
  return json.is_object(list) and { list } or json.is_array(list) and list or {}
end

local function flaw_in(tool, index, seen)
  if not tool then
    return ('tool %d has no name; expected {"type": "function", "function": {"name": ...}}'):format(index)
  elseif seen[tool.name] then
    return ("two tools are named '%s'"):format(tool.name)
  elseif not tool.name:find(spec.TOOL_NAME) then
    return ("tool '%s': a name may hold only letters, digits, '_', '-' and '.'"):format(tool.name)
  elseif tool.parameters and (tool.parameters.type or "object") ~= "object" then
    return ("tool '%s': its parameters must be a schema of type \"object\""):format(tool.name)
  end
end

-- The decoder counts bytes from the start of the text, which is of no use in an editor.
local function refuse_syntax(path, source, problem)
  local cause, position = problem:match "^(.*) at character (%d+)$"
  if not position then
    return errors.at(path, nil, "this is not JSON: %s", problem)
  end
  local before, rest = source:sub(1, tonumber(position) - 1), source:match("[^\n]*", tonumber(position))
  if not source:find "%S" then
    cause = "the file is empty"
  elseif text.trim(before):sub(-1) == "," and rest:find "^[%]}]" then
    cause = ("remove the comma before this '%s'"):format(rest:sub(1, 1))
  elseif rest ~= "" then
    cause = ("%s at '%s'"):format(cause, text.truncate(rest, 20))
  end
  errors.at(path, select(2, before:gsub("\n", "")) + 1, "this is not JSON: %s", cause)
end

---@param path string a JSON file: a list of tools, one tool, or a request with `tools` or `functions`
---@return table[] tools as `schemas.tool` gives them
function schemas.load(path)
  local source, problem = fs.read(path)
  if not source then
    errors.usage("%s", problem)
  end
  local document, bad_json = schemas.decode(assert(source))
  if document == nil then
    refuse_syntax(path, assert(source), assert(bad_json))
  end
  local tools, seen = {}, {}
  for index, entry in ipairs(list_in(document)) do
    local tool = schemas.tool(entry)
    local flaw = flaw_in(tool, index, seen)
    if flaw then
      errors.usage("%s: %s", path, flaw)
    end
    tools[index], seen[assert(tool).name] = tool, true
  end
  return tools[1] and tools or errors.usage("%s holds no tools", path)
end

return schemas
