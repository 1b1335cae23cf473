-- An episode's tools over HTTP: as plain requests, and as an MCP server.
local json = require("tevl.base").json
local mcp = require "tevl.run.agent.mcp"
local secrets = require("tevl.base").secrets

local endpoint = { TOOLS = "/tools", MCP = "/mcp" }

local JSON, TEXT = "application/json", "text/plain; charset=utf-8"

---A call that waits for its result.
---@class tevl.AgentCall: tevl.ToolCall
---@field arguments string as they were sent
---@field respond fun(result: string)

---Escapes can hide a key from a search of the text, so it is also searched as the tool would see it.
local function masked(arguments)
  local value = arguments:find("\\", 1, true) and json.decode(arguments)
  local plain = value and json.encode(value) or arguments
  local hidden = secrets.mask(plain)
  return hidden == plain and arguments or hidden
end

---Arguments that cannot be used still make a call, which is refused and recorded as a model's would be.
---@param name string
---@param arguments string
---@param respond fun(result: string)
local function new_call(name, arguments, respond)
  local call = { name = secrets.mask(name), arguments = masked(arguments), respond = respond }
  local args, problem = json.decode(call.arguments)
  if args == json.null or not arguments:find "%S" then
    call.args, call.arguments = {}, "{}"
  elseif json.is_object(args) then
    call.args = args
  elseif args == nil then
    call.raw, call.error = call.arguments, ("the arguments are not valid JSON (%s)"):format(problem)
  else
    call.raw, call.error = call.arguments, "the arguments must be a JSON object"
  end
  return call
end

---Answers a request at once, unless it is a tool call.
---@param request tevl.ServerRequest
---@param offered { tools: table[], domain: tevl.Domain }
---@return tevl.AgentCall?
function endpoint.serve(request, offered)
  local method, path = request.method, request.path:gsub("/$", "")
  local name = path:match("^" .. endpoint.TOOLS .. "/(.+)")
  if method == "POST" and name then
    return new_call(name, request.body, function(result)
      request.respond(200, json.decode(result) == nil and TEXT or JSON, result)
    end)
  elseif method == "POST" and path == endpoint.MCP then
    local tool, arguments, respond = mcp.serve(request, offered)
    return tool and new_call(tool, arguments, respond)
  elseif method == "GET" and path == endpoint.TOOLS then
    request.respond(200, JSON, json.encode(offered.tools))
  else
    local status = (name or path == endpoint.TOOLS or path == endpoint.MCP) and 405 or 404
    request.respond(status, TEXT, "use GET $TEVL_TOOLS_URL, POST $TEVL_TOOLS_URL/NAME or POST $TEVL_MCP_URL\n")
  end
end

return endpoint
