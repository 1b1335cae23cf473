-- The files of a new domain: a small one in Lua to edit, or one in YAML made from the user's own tools.
local canned = require "tevl.tools.canned"
local example = require "tevl.tools.scaffold.example"
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local mcp = require "tevl.tools.mcp"
local names = require "tevl.tools.names"
local schema = require "tevl.tools.schema"
local schemas = require "tevl.tools.domain.schemas"
local tables = require("tevl.base").tables
local yaml = require("tevl.base").yaml

local scaffold = {}

local REFERENCE = "KX4821"

local DOMAIN_HEADER = [[
# Run it: tevl sweep --domain {NAME}
# Where a tool did not give its kind, that was guessed from its name: check it, since faults touch writes only.
# A result may hold {{args.NAME}}, {{id}} (a write's new id), {{now}} and {{writes}} (the log of writes so far).
]]

local MCP_HEADER = [[
# These are canned copies of the server's tools. To call the server itself, put `mcp: COMMAND` or `mcp: URL` in their place.
]]

local PROMPT = "You are an assistant. Use the tools to do what the user asks, and ask when a fact is missing."

local CASES_HEADER = [[
# One case for each tool, made from its schema. Reword them as your users would speak.
# Prove them: tevl check --domain {NAME}
]]

local function words_of(name)
  return table.concat(names.words(name), " ")
end

local function canned_tool(tool)
  local kind, parameters = tool.kind or names.kind(tool.name), tool.parameters
  local result = canned.default_result(kind, schema.names(parameters or {}))
  if kind == "read" then
    result.reference = REFERENCE
  end
  local entry = tables.merge(tool, { kind = kind, result = result })
  return json.ordered(entry, { "name", "kind", "description", "strict", "parameters", "result" })
end

local function request_for(tool, args)
  local details = tables.map(json.keys(args), function(name)
    return ("%s %s"):format(words_of(name), json.encode(args[name]))
  end)
  return ("Please %s%s%s"):format(words_of(tool.name), details[1] and ", with " or "", table.concat(details, ", "))
end

local function case_for(tool)
  local args = example.arguments(tool.parameters)
  local case = { id = tool.name, solution = { next(args) and { [tool.name] = args } or tool.name } }
  if tool.kind == "write" then
    local fields = canned.fields_of(schema.check(tool.parameters or {}, args) or args)
    case.say, case.expect = request_for(tool, args) .. ".", { created = { [tool.name] = fields } }
  else
    case.say = request_for(tool, args) .. ", and tell me the reference that comes back."
    case.expect, case.reply = { calls = { tool.name }, says = { REFERENCE } }, "The reference is " .. REFERENCE .. "."
  end
  return json.ordered(case, { "id", "say", "expect", "solution", "reply" })
end

local function from_tools(header, described, instructions)
  local tools = tables.map(described, canned_tool)
  local domain = { prompt = table.concat({ PROMPT, instructions }, "\n\n"), cases = "cases.yaml", tools = tools }
  local cases = { lang = "en", cases = tables.map(tools, case_for) }
  return {
    { file = "domain.yaml", header = header, body = yaml.encode(json.ordered(domain, { "prompt", "cases" })) },
    { file = "cases.yaml", header = CASES_HEADER, body = yaml.encode(json.ordered(cases, { "lang" })) },
  }
end

local function from_starter()
  local folder = fs.home "lua/tevl/tools/scaffold/starter"
  return tables.map({ "domain.lua", "cases.yaml" }, function(file)
    return { file = file, header = assert(fs.read(fs.join(folder, file))), body = "" }
  end)
end

---@param name string the domain's name, and its folder's
---@param source { tools: string?, mcp: string? } a file of tool schemas or a server, or neither for the starter
---@param folder string? where that folder will be, for the commands that the files mention
---@return { path: string, text: string }[]
function scaffold.files(name, source, folder)
  local parts = source.tools and from_tools(DOMAIN_HEADER, schemas.load(source.tools))
    or source.mcp and from_tools(DOMAIN_HEADER .. MCP_HEADER, mcp.describe(source.mcp))
    or from_starter()
  return tables.map(parts, function(part)
    local header = part.header:gsub("{NAME}", { ["{NAME}"] = (folder or "") .. name })
    return { path = name .. "/" .. part.file, text = header .. part.body }
  end)
end

return scaffold
