-- A domain in YAML alone: each tool gives a canned result, and the world is a log of the writes.
local check = require("tevl.base").check
local json = require("tevl.base").json
local localize = require "tevl.tools.domain.localize"
local parameters = require "tevl.tools.domain.parameters"
local results = require "tevl.tools.results"
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables
local template = require "tevl.tools.canned.template"
local text = require("tevl.base").text
local world = require "tevl.tools.world"
local yaml = require("tevl.base").yaml

local canned = {}

local SHAPE = {
  name = check.STRING,
  prompt = localize.TEXT,
  cases = check.STRING,
  now = check.STRING,
  tools = check.LIST,
  concurrent = check.BOOLEAN,
  mcp = check.either(check.STRING, check.MAP),
}
local TOOL_SHAPE = {
  name = check.STRING,
  kind = check.STRING,
  description = localize.TEXT,
  parameters = check.TABLE,
  result = check.ANY,
}
local ROOTS = { "args", "id", "now", "writes" }

local function is_nested(value)
  return type(value) == "table"
    and (json.is_object(value) or tables.find(value, function(item)
      return type(item) == "table"
    end) ~= nil)
end

local function flatten(value, prefix, fields)
  for key, item in pairs(value) do
    if item ~= json.null and is_nested(item) then
      flatten(item, prefix .. key .. ".", fields)
    elseif item ~= json.null then
      fields[prefix .. key] = item
    end
  end
  return fields
end

---The fields under which a write is logged: nested arguments as "address.city", and `id` as `target_id`.
---@param args table
---@return table
function canned.fields_of(args)
  local fields = flatten(args, "", {})
  fields.target_id, fields.id = fields.id or fields.target_id, nil
  return fields
end

---The result of a tool that gives none: its arguments echoed, with a write's new id or, for a read, the log.
---@param kind string
---@param names string[] the tool's parameters
---@return table template
function canned.default_result(kind, names)
  local result, order = { status = "ok" }, { "status" }
  local function put(key, path)
    key = result[key] and key .. "_given" or key
    result[key], order[#order + 1] = "{{" .. path .. "}}", key
  end
  if kind == "write" then
    put(tables.contains(names, "id") and "write_id" or "id", "id")
  else
    put("changes_made", "writes")
  end
  for _, name in ipairs(names) do
    put(name, "args." .. name)
  end
  return json.ordered(result, order)
end

local function check_placeholders(tool, names, writers, here)
  for _, path in ipairs(template.paths(tool.result)) do
    local root, key = path:match "^([^.]*)%.?([^.]*)"
    local known = root == "args" and names or root == "writes" and writers or {}
    if not tables.contains(ROOTS, root) then
      here:fail("unknown placeholder {{%s}}; there are {{args.NAME}}, {{id}}, {{now}} and {{writes}}", path)
    elseif root == "id" and tool.kind == "read" then
      here:fail "{{id}} is the id of a write, and this is a read"
    elseif key ~= "" and not (tables.contains(known, key) or tables.contains(known, path:sub(#root + 2))) then
      here:fail("unknown placeholder {{%s}}%s", path, text.suggest(key, known))
    end
  end
end

local function runner(tool, result, writers)
  local refuses = results.outcome(result, tool.kind) == "failed"
  return function(args, state, call)
    local values = { args = args, now = state.now, writes = {} }
    if tool.kind == "write" and not refuses then
      values.id = world.add(state, tool.name, canned.fields_of(args)).id
    end
    for _, name in ipairs(writers) do
      values.writes[name] = state[name]
    end
    return template.fill(localize.pick(result, call.lang), values)
  end
end

local function tool_of(here, writers)
  local tool = here.value
  here:fields(TOOL_SHAPE)
  local compiled = parameters.compile(here:child "parameters")
  local names = json.keys(schema.resolve(compiled, compiled).properties or {})
  check_placeholders(tool, names, writers, here:child "result")
  local result = tool.result == nil and canned.default_result(tool.kind, names) or tool.result
  local runnable = tables.merge(tool, { run = runner(tool, result, writers), canned = result })
  runnable.result = nil
  return runnable
end

---@param path string
---@return table declared as for `tevl.domain`
function canned.read(path)
  local here = check.source(yaml.load(path), path, "a domain")
  local document = here:fields(SHAPE)
  local declared = tables.merge(document, { world = { now = document.now }, collections = {} })
  declared.now = nil
  local writers, tools = {}, parameters.named(here:child "tools", "tool")
  for _, tool in ipairs(document.tools or {}) do
    if tool.kind == "write" then
      writers[#writers + 1] = tool.name
      declared.collections[tool.name] = { noun = tool.name .. " call", first_id = tool.name .. "-100", log = true }
    end
  end
  declared.tools = document.tools and tables.map(tools, function(tool)
    return tool_of(tool, writers)
  end)
  return declared
end

return canned
