-- Reads tools that were described for other programs. What a model would be shown of one is kept, or the file is refused.
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local parameters = require "tevl.tools.domain.parameters"
local schema = require "tevl.tools.schema"
local spec = require "tevl.tools.domain.spec"
local tables = require("tevl.base").tables
local text = require("tevl.base").text
local yaml = require("tevl.base").yaml

---@class tevl.DescribedTool
---@field name string
---@field description string?
---@field parameters table? a JSON schema
---@field strict boolean?
---@field kind "read"|"write"|nil if it says so itself
---@field run function?

local schemas = {}

local SURROGATE_PAIR = "\\u[dD][89abAB]%x%x\\u%x%x%x%x"

local LISTS = { "tools", "functions", "function_declarations", "functionDeclarations", "result", "toolConfig" }
local WRAPPERS = { "function", "toolSpec" }
-- Each field of a tool, with the keys that it goes by.
local FIELDS = {
  name = "name",
  description = "description desc",
  parameters = "parameters input_schema inputSchema parametersJsonSchema parameters_json_schema arguments",
  strict = "strict",
  unsent = "type title annotations icons execution outputSchema output_schema response responseJsonSchema cache_control _meta",
}
local FIELD_OF = {}
for field, keys in pairs(FIELDS) do
  for key in keys:gmatch "%S+" do
    FIELD_OF[key] = field
  end
end
local JSON_TYPES = text.word_set "string number integer boolean null array object"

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

local function kind_of(annotations)
  if not json.is_object(annotations) then
    return nil
  elseif annotations.readOnlyHint == true then
    return "read"
  elseif annotations.readOnlyHint == false or annotations.destructiveHint == true then
    return "write"
  end
end

---@param entry any an item of a server's list of tools
---@return tevl.DescribedTool?
function schemas.from_mcp(entry)
  if json.is_object(entry) and type(entry.name) == "string" then
    return {
      name = entry.name,
      description = type(entry.description) == "string" and entry.description or nil,
      parameters = json.is_given(entry.inputSchema) and entry.inputSchema or { type = "object" },
      kind = kind_of(entry.annotations),
    }
  end
end

local function with_json_types(root, refuse)
  return schema.map(schema.respell(root), function(node)
    for _, name in
      ipairs(json.is_array(node.type) and node.type or { type(node.type) == "string" and node.type or nil })
    do
      if not JSON_TYPES[name] then
        refuse("JSON schema has no type %s", json.encode(name))
      end
    end
  end)
end

-- A list of arguments, each a schema with a `name`, and perhaps `required`.
local function from_list(list, key, refuse)
  local properties, names, required = {}, {}, {}
  for index, entry in ipairs(list) do
    if not json.is_object(entry) or type(entry.name) ~= "string" or properties[entry.name] then
      refuse("entry %d of '%s' needs a name of its own", index, key)
    end
    local property = json.ordered(tables.merge(entry), { "type", "description" })
    property.name = nil
    if entry.description == nil then
      property.description, property.desc = entry.desc, nil
    end
    if type(entry.required) == "boolean" then
      property.required = nil
    end
    if entry.required == true then
      required[#required + 1] = entry.name
    end
    properties[entry.name], names[index] = property, entry.name
  end
  local root = { type = "object", properties = json.ordered(properties, names), required = required[1] and required }
  return json.ordered(root, { "type" })
end

local function read_parameters(given, key, refuse)
  if json.is_array(given) then
    given = from_list(given, key, refuse)
  elseif json.is_object(given) and #json.keys(given) == 1 and parameters.is_schema(given.json) then
    given = given.json -- as Bedrock has it
  end
  local root = with_json_types(given, refuse)
  if not parameters.is_schema(root) then
    refuse('\'%s\' must be a JSON schema of type "object", with the arguments under "properties"', key)
  end
  return root
end

local function read_tool(entry, refuse)
  local tool, keys = { kind = kind_of(entry.annotations) }, {}
  for _, key in ipairs(json.keys(entry)) do
    local field = FIELD_OF[key]
    if entry[key] ~= json.null and field ~= "unsent" then
      if not field then
        local hint = text.suggest(key, tables.keys(FIELD_OF))
        refuse("tevl would not send '%s' to a model%s; move it into the schema, or remove it", key, hint)
      elseif keys[field] then
        refuse("it has both '%s' and '%s'", keys[field], key)
      end
      tool[field], keys[field] = entry[key], key
    end
  end
  if not tool.name:find(spec.TOOL_NAME) then
    refuse "a name must be one line of text"
  elseif type(entry.type) == "string" and entry.type ~= "function" and entry.type ~= "custom" then
    refuse("its type is '%s', and tevl can stand in for functions only", entry.type)
  elseif tool.description ~= nil and type(tool.description) ~= "string" then
    refuse("'%s' must be a string", keys.description)
  elseif tool.strict ~= nil and type(tool.strict) ~= "boolean" then
    refuse "'strict' must be true or false"
  end
  tool.parameters = keys.parameters and read_parameters(tool.parameters, keys.parameters, refuse)
  return tool
end

local function key_in(object, keys)
  return (tables.find(keys, function(key)
    return type(object[key]) == "table"
  end))
end

-- Adds every tool in the document, out of whatever lists and wrappers hold it.
local function collect(document, entries)
  local is_object = json.is_object(document)
  local list, wrapper = is_object and key_in(document, LISTS), is_object and key_in(document, WRAPPERS)
  if json.is_array(document) then
    for _, item in ipairs(document) do
      collect(item, entries)
    end
  elseif list and not (document.name and not json.is_array(document[list])) then
    collect(document[list], entries)
  elseif wrapper and json.is_array(document[wrapper]) then
    collect(document[wrapper], entries)
  elseif wrapper then
    local entry = tables.merge(document, document[wrapper])
    entry[wrapper], entries[#entries + 1] = nil, entry
  else
    entries[#entries + 1] = document
  end
  return entries
end

-- The decoder counts bytes from the start of the text, which is of no use in an editor.
local function refuse_syntax(path, source, problem, first_line)
  local cause, position = problem:match "^(.*) at character (%d+)$"
  if not position then
    return errors.at(path, first_line > 1 and first_line or nil, "this is not JSON: %s", problem)
  end
  local before, rest = source:sub(1, tonumber(position) - 1), source:match("[^\n]*", tonumber(position))
  if not source:find "%S" then
    cause = "the file is empty"
  elseif text.trim(before):sub(-1) == "," and rest:find "^[%]}]" then
    cause = ("remove the comma before this '%s'"):format(rest:sub(1, 1))
  elseif rest ~= "" then
    cause = ("%s at '%s'"):format(cause, text.truncate(rest, 20))
  end
  errors.at(path, select(2, before:gsub("\n", "")) + first_line, "this is not JSON: %s", cause)
end

-- One JSON document, or one on each line.
local function read_document(path)
  local source, problem = fs.read(path)
  source = assert(source or errors.usage("%s", problem))
  local document, flaw = schemas.decode(source)
  if json.is_object(document) and (document.openapi or document.swagger) or ("\n" .. source):find "\nopenapi:" then
    errors.usage(
      "%s is an OpenAPI document, which tevl does not read: give the tools that your agent makes of it",
      path
    )
  elseif document ~= nil then
    return document
  elseif not json.is_object(json.decode(source:match "^%s*([^\n]*)")) then
    refuse_syntax(path, source, assert(flaw), 1)
  end
  local documents = {}
  for number, line in ipairs(text.split(source, "\n")) do
    if line:find "%S" then
      document, flaw = schemas.decode(line)
      documents[#documents + 1] = document or refuse_syntax(path, line, flaw or "expected an object", number)
    end
  end
  return documents
end

---@param path string a list of tools, one tool, or a request that holds such a list; or JSONL of those
---@return tevl.DescribedTool[]
function schemas.load(path)
  local tools, by_name = {}, {}
  for index, entry in ipairs(collect(read_document(path), {})) do
    if not json.is_object(entry) or type(entry.name) ~= "string" then
      local found = text.truncate(json.encode(entry), 60)
      errors.usage('%s: tool %d has no name; expected {"name": ..., "parameters": ...}, not %s', path, index, found)
    end
    local tool = read_tool(entry, function(format, ...)
      errors.usage("%s: tool '%s': %s", path, entry.name, format:format(...))
    end)
    if not by_name[tool.name] then
      tools[#tools + 1], by_name[tool.name] = tool, tool
    elseif not tables.equal(by_name[tool.name], tool) then
      errors.usage("%s: two different tools are named '%s'", path, tool.name)
    end
  end
  return tools[1] and tools or errors.usage("%s holds no tools", path)
end

return schemas
