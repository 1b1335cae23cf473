-- Tools from an MCP server. Their calls have real effects, and there is no world to copy or compare.
local address = require "tevl.tools.mcp.address"
local check = require("tevl.base").check
local client = require "tevl.tools.mcp.client"
local dependencies = require("tevl.base").dependencies
local json = require("tevl.base").json
local reset = require "tevl.tools.mcp.reset"
local result_of = require "tevl.tools.mcp.result"
local schemas = require "tevl.tools.domain.schemas"
local sources = require("tevl.base").sources
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local mcp = {}

local SHAPE = tables.merge(address.SHAPE, { reads = check.STRINGS, writes = check.STRINGS, reset = reset.KIND })
local MAX_PAGES = 100

local function read_options(here)
  if type(here.value) ~= "string" then
    return here:fields(SHAPE)
  end
  return { [here.value:lower():find "^https?://" and "url" or "command"] = here.value }
end

local function read_page(server, cursor)
  local page, detail = server:ask("tools/list", { cursor = cursor })
  if not page then
    return nil, detail
  elseif not json.is_array(page.tools) then
    return nil, "answered tools/list without a list of tools"
  end
  return schemas.decode(detail).result
end

local function list_tools(server)
  local listed, cursor = {}, nil
  for _ = 1, MAX_PAGES do
    local page, problem = read_page(server, cursor)
    -- An empty cursor is a cursor, but some servers end with one, and then refuse it or start again.
    if cursor == "" and (not page or tables.equal(page.tools[1], listed[1])) then
      return listed
    end
    page = page or server:fail(problem)
    tables.append(listed, page.tools)
    cursor = page.nextCursor
    if type(cursor) ~= "string" then
      return listed
    end
  end
  server:fail(("listed more than %d pages of tools"):format(MAX_PAGES))
end

local function tools_of(server)
  local tools = tables.map(list_tools(server), function(entry)
    return schemas.from_mcp(entry) or server:fail "listed a tool that has no name"
  end)
  return tools[1] and tools or server:fail "offers no tools"
end

local function find_tool(tools, name, place)
  local names = tables.map(tools, function(tool)
    return tool.name
  end)
  for index, tool in ipairs(tools) do
    if tool.name == name then
      return tool, index
    end
  end
  place:fail("the server has no tool '%s'%s", name, text.suggest(name, names))
end

---Connects to the server that a domain names, and gives the domain with that server's tools.
---@param domain tevl.Input
---@param settings tevl.Settings?
---@return table declared
function mcp.expand(domain, settings)
  local declared, here = domain.value, domain:child "mcp"
  local options = read_options(here)
  if declared.tools then
    here:fail "a domain has either `tools` or `mcp`"
  elseif options.reset and declared.concurrent then
    here:child("reset"):fail "a server that is reset cannot serve concurrent episodes"
  end
  local where = address.read(options, here, settings)
  dependencies.add_program(
    where.command and sources.around(where.command, where.cwd or ".", settings and settings.out) or {}
  )
  local server = client.connect(where)
  local tools = tools_of(server)
  for _, kind in ipairs { "read", "write" } do
    for _, name in ipairs(options[kind .. "s"] or {}) do
      find_tool(tools, name, here:child(kind .. "s")).kind = kind
    end
  end
  if options.reset and options.reset.tool then
    table.remove(tools, select(2, find_tool(tools, options.reset.tool, here:child "reset")))
  end
  for _, tool in ipairs(tools) do
    tool.kind = tool.kind or "write"
    function tool.run(args)
      return result_of(server:call(tool, args))
    end
  end
  local expanded = { tools = tools, instructions = server.instructions }
  expanded.reset_server = reset.of(options.reset, where, server)
  if options.reset then
    expanded.concurrent = false
  end
  return tables.merge(declared, expanded)
end

---Asks a server for its tools, and calls none.
---@param written string a command or a URL
---@return tevl.DescribedTool[] tools
---@return string? instructions
function mcp.describe(written)
  local here = check.option(written, "--mcp")
  local server = client.connect(address.read(read_options(here), here))
  local tools = tools_of(server)
  server:close()
  return tools, server.instructions
end

return mcp
