-- A domain in YAML alone: each tool gives a canned result, and the world is a log of the writes.
local answer = require "tevl.tools.answer"
local branches = require "tevl.tools.canned.branches"
local check = require("tevl.base").check
local json = require("tevl.base").json
local localize = require "tevl.tools.domain.localize"
local log = require "tevl.tools.canned.log"
local parameters = require "tevl.tools.domain.parameters"
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables
local template = require "tevl.tools.canned.template"
local text = require("tevl.base").text
local world = require "tevl.tools.world"
local yaml = require("tevl.base").yaml

local canned = { fields_of = log.fields_of, patterns_of = log.patterns_of }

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
  strict = check.BOOLEAN,
  result = check.ANY,
  results = check.LIST,
}
local ROOTS = { "args", "id", "now", "writes" }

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
  for _, path in ipairs(template.paths(here.value)) do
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

---The template that answers a call, and whether that is a refusal.
---@param tool tevl.Tool
---@param args table
---@return any template
---@return boolean refuses
function canned.result_for(tool, args)
  local branch = branches.choose(tool.canned, schema.check(tool.parameters, args) or args)
  return branch.result, branch.refuses
end

local function runner(tool, list, writers)
  return function(args, state, call)
    local branch, values = branches.choose(list, args), { args = args, now = state.now, writes = {} }
    if tool.kind == "write" and not branch.refuses then
      values.id = world.add(state, tool.name, log.fields_of(args)).id
    end
    for _, name in ipairs(writers) do
      values.writes[name] = state[name]
    end
    local result = template.fill(localize.pick(branch.result, call.lang), values)
    return tool.results and answer.new { value = result, refused = branch.refuses } or result
  end
end

local function tool_of(here, writers)
  local tool = here.value
  here:fields(TOOL_SHAPE)
  local compiled = parameters.compile(here:child "parameters")
  local names = schema.names(compiled)
  check_placeholders(tool, names, writers, here:child "result")
  for _, entry in ipairs(json.is_given(tool.results) and here:child("results"):list() or {}) do
    check_placeholders(tool, names, writers, entry)
  end
  local list = branches.read(here, compiled, canned.default_result(tool.kind, names))
  local runnable = tables.merge(tool, { run = runner(tool, list, writers), canned = list })
  runnable.result, runnable.results = nil, nil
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
