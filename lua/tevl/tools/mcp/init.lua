-- Tools from an MCP server. Their calls have real effects, and there is no world to copy or compare.
local check = require("tevl.base").check
local client = require "tevl.tools.mcp.client"
local config = require("tevl.base").config
local environment = require "tevl.tools.mcp.environment"
local errors = require("tevl.base").errors
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local schemas = require "tevl.tools.domain.schemas"
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local mcp = {}

local SHAPE =
  { command = check.STRING, env = check.STRINGS, reads = check.LIST, writes = check.LIST, timeout = check.POSITIVE }
local DEFAULT_TIMEOUT = 30
local MAX_PAGES = 100

local function text_of(content)
  local parts = tables.map(json.is_array(content) and content or {}, function(part)
    return type(part.text) == "string" and part.text
      or json.is_object(part.resource) and type(part.resource.text) == "string" and part.resource.text
      or ("[%s]"):format(part.type)
  end)
  return table.concat(parts, "\n")
end

local function outcome_of(response)
  local result = response.result
  if not json.is_object(result) then
    return nil, json.is_object(response.error) and response.error.message or "the server gave no result"
  elseif result.isError == true then
    return nil, text_of(result.content)
  elseif json.is_object(result.structuredContent) then
    return result.structuredContent
  end
  local said = text_of(result.content)
  return said:find "^%s*[{[]" and json.decode(said) or said
end

local function list_tools(server)
  local listed, cursor = {}, nil
  for _ = 1, MAX_PAGES do
    local page, detail = server:ask("tools/list", { cursor = cursor })
    if not page then
      return nil, detail
    end
    local tools = schemas.decode(detail).result.tools
    if not json.is_array(tools) then
      return nil, "answered tools/list without a list of tools"
    end
    table.move(tools, 1, #tools, #listed + 1, listed)
    cursor = type(page.nextCursor) == "string" and page.nextCursor ~= "" and page.nextCursor or nil
    if not cursor then
      return listed[1] and listed, "offers no tools"
    end
  end
  return nil, ("listed more than %d pages of tools"):format(MAX_PAGES)
end

local function override_kinds(tools, options, place)
  local by_name = {}
  for _, tool in ipairs(tools) do
    by_name[tool.name] = tool
  end
  for _, kind in ipairs { "read", "write" } do
    for _, name in ipairs(options[kind .. "s"] or {}) do
      if not by_name[name] then
        local hint = text.suggest(tostring(name), tables.keys(by_name))
        place:child(kind .. "s"):fail("the server has no tool '%s'%s", name, hint)
      end
      by_name[name].kind = kind
    end
  end
end

-- A server that dies or hangs is not the model's doing, so it raises, and the episode ends in error.
local function connect(options, cwd, env)
  local function fail(problem)
    return errors.usage("the MCP server `%s` %s", options.command, problem)
  end
  local timeout = options.timeout or DEFAULT_TIMEOUT
  local server, greeting = client.start { command = options.command, cwd = cwd, env = env, timeout = timeout }
  if not server then
    return fail(greeting)
  end
  local listed, problem = list_tools(server)
  if not listed then
    server:close()
    return fail(problem)
  end
  return tables.map(listed, function(entry)
    local tool = schemas.tool(entry)
    if not tool then
      return fail "listed a tool that has no name"
    end
    local function run(args)
      local response, trouble = server:request("tools/call", { name = tool.name, arguments = args })
      return outcome_of(response or fail(("%s (%s)"):format(trouble, tool.name)))
    end
    return tables.merge(tool, { kind = tool.kind or "write", run = run })
  end)
end

---Starts the server that a domain names, and gives the domain with that server's tools.
---@param domain tevl.Input
---@param settings tevl.Settings?
---@return table declared
function mcp.expand(domain, settings)
  local declared, here, file = domain.value, domain:child "mcp", domain.origin.file or ""
  local options = type(here.value) == "string" and { command = here.value } or here:fields(SHAPE)
  if not (options.command or ""):find "%S" then
    here:fail "it needs the command that starts the server"
  elseif declared.tools then
    here:fail "a domain has either `tools` or `mcp`"
  end
  local env = environment.of(tables.merge({ config = config.load() }, settings), here:child "env", options.command)
  local tools = connect(options, fs.kind(file) and fs.dirname(file) or nil, env)
  override_kinds(tools, options, here)
  return tables.merge(declared, { tools = tools })
end

return mcp
