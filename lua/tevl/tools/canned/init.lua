-- A domain in YAML alone: each tool gives a canned result, and the world is a log of the writes.
local answer = require "tevl.tools.answer"
local as_written = require("tevl.base").as_written
local branches = require "tevl.tools.canned.branches"
local calendar = require("tevl.base").calendar
local check = require("tevl.base").check
local json = require("tevl.base").json
local localize = require "tevl.tools.domain.localize"
local log = require "tevl.tools.canned.log"
local parameters = require "tevl.tools.domain.parameters"
local schema = require "tevl.tools.schema"
local tables = require("tevl.base").tables
local template = require "tevl.tools.canned.template"
local text = require("tevl.base").text
local value_types = require "tevl.tools.domain.value_types"
local world = require "tevl.tools.world"

local canned = { fields_of = log.fields_of, patterns_of = log.patterns_of }

local SHAPE = {
  name = check.STRING,
  prompt = localize.TEXT,
  cases = check.STRING,
  now = check.where("a date and time as YYYY-MM-DD HH:MM", calendar.moment),
  tools = check.LIST,
  concurrent = check.BOOLEAN,
  mcp = check.either(check.STRING, check.MAP),
}
local TOOL_SHAPE = {
  name = check.STRING,
  kind = check.one_of { "read", "write" },
  description = localize.TEXT,
  parameters = check.TABLE,
  strict = check.BOOLEAN,
  result = check.ANY,
  results = check.LIST,
}
local SCHEMA_VALUES = tables.set { "enum", "const", "default", "examples" }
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

-- The logs that a tool's results show, and whether that is all of them.
local function logs_shown(list, is_writer)
  local shown = {}
  for _, branch in ipairs(list) do
    for _, path in ipairs(template.paths(branch.result)) do
      if path:find "^writes%.?$" then
        return is_writer, true
      end
      for _, name in ipairs { path:match "^writes%.(([^.]*).*)" } do
        shown[name] = is_writer[name]
      end
    end
  end
  return shown, false
end

local function runner(tool, list, is_writer)
  local shown, shows_all = logs_shown(list, is_writer)
  return function(args, state, call)
    local branch, values = branches.choose(list, args), { args = args, now = state.now, writes = {} }
    if tool.kind == "write" and not branch.refuses then
      state[tool.name] = state[tool.name] or json.array()
      values.id = world.add(state, tool.name, log.fields_of(args)).id
    end
    -- No model sees a trial, so it does without the empty logs that the world does not list.
    for name in pairs(shows_all and call.trial and state or shown) do
      values.writes[name] = shown[name] and (state[name] or json.array())
    end
    local result = template.fill(localize.pick(branch.result, call.lang), values)
    return tool.results and answer.new { value = result, refused = branch.refuses } or result
  end
end

local function tool_of(here, writers, is_writer)
  local tool = here:fields(TOOL_SHAPE)
  local compiled = parameters.compile(here:child "parameters")
  local names = schema.names(compiled)
  check_placeholders(tool, names, writers, here:child "result")
  for _, entry in ipairs(json.is_given(tool.results) and here:child("results"):list() or {}) do
    check_placeholders(tool, names, writers, entry)
  end
  local list = branches.read(here, tool.kind, compiled, canned.default_result(tool.kind, names))
  local runnable = tables.merge(tool, { parameters = compiled, run = runner(tool, list, is_writer), canned = list })
  runnable.result, runnable.results = nil, nil
  return runnable
end

-- A schema's own values have its type, and those in a result have the type of any parameter of their name.
local function restore_written(document, tools)
  local type_in_result = value_types.of(
    tables.map(tools, function(tool)
      return { name = tool:child("name").value, parameters = parameters.compile(tool:child "parameters") }
    end),
    {}
  )
  as_written.restore(document, function(place)
    if as_written.within(place, "result") or as_written.within(place, "results") then
      return type_in_result(place)
    elseif SCHEMA_VALUES[place.name] then
      local node = as_written.within(place, place.name).collection
      local type_name = node.type or node.name and "string" -- a listed parameter is a string by default
      return value_types.OF_SCHEMA[tostring(type_name):lower()]
    end
  end)
end

---@param path string
---@return table declared as for `tevl.domain`
function canned.read(path)
  local here = check.yaml(as_written.load(path), path)
  local document = here:fields(SHAPE)
  local declared = tables.merge(document, { world = { now = document.now }, collections = {} })
  declared.now = nil
  local writers, tools = {}, parameters.named(here:child "tools", "tool")
  restore_written(here.value, tools)
  for _, entry in ipairs(tools) do
    local tool = entry:fields(TOOL_SHAPE)
    if tool.kind == "write" then
      writers[#writers + 1] = tool.name
      declared.collections[tool.name] = { noun = tool.name .. " call", first_id = tool.name .. "-100", log = true }
    end
  end
  local is_writer = tables.set(writers)
  declared.tools = document.tools
    and tables.map(tools, function(tool)
      return tool_of(tool, writers, is_writer)
    end)
  return declared
end

return canned
