-- The server's side of MCP over streamable HTTP. In the current protocol every request names its version; the older
-- ones open with `initialize`. Neither needs a session or a stream here, so each POST gets one JSON reply.
local core = require "tevl.core"
local json = require("tevl.base").json
local tables = require("tevl.base").tables

local mcp = {}

local CURRENT = "2026-07-28"
local OLDER = { "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05" }
local VERSIONS = { CURRENT, table.unpack(OLDER) }
local META = "io.modelcontextprotocol/"
local SERVER, CAPABILITIES = { name = "tevl", version = core.version }, { tools = {} }

local PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
local HEADER_MISMATCH, UNSUPPORTED_VERSION = -32020, -32022

local function object_at(parent, key)
  return json.is_object(parent[key]) and parent[key] or {}
end

local function list_tools(offered)
  return tables.map(offered.tools, function(schema)
    local tool = schema["function"]
    return {
      name = tool.name,
      description = tool.description,
      inputSchema = tool.parameters,
      annotations = { readOnlyHint = offered.domain.tool(tool.name).kind == "read" },
    }
  end)
end

---Only a result that calls itself an error is flagged. To flag a warning or a cut result would give the agent a clue
---that a model does not get.
local function call_result(result)
  local data = json.decode(result)
  return { content = { { type = "text", text = result } }, isError = json.is_object(data) and data.status == "error" }
end

---The result of any method but tools/call; nil if there is no such method.
local function result_of(method, params, is_current, offered)
  if is_current and method == "server/discover" then
    return { supportedVersions = VERSIONS, capabilities = CAPABILITIES, ttlMs = 0, cacheScope = "private" }
  elseif is_current and method == "tools/list" then
    return { tools = list_tools(offered), ttlMs = 0, cacheScope = "private" }
  elseif is_current then
    return nil
  elseif method == "initialize" then
    local version = tables.contains(OLDER, params.protocolVersion) and params.protocolVersion or OLDER[1]
    return { protocolVersion = version, capabilities = CAPABILITIES, serverInfo = SERVER }
  elseif method == "tools/list" then
    return { tools = list_tools(offered) }
  elseif method == "ping" then
    return {}
  end
end

---The current protocol repeats parts of the body in headers, which must agree with it.
local function mismatched_header(headers, method, params, version)
  local name = headers["mcp-name"]
  if headers["mcp-protocol-version"] ~= version then
    return "MCP-Protocol-Version"
  elseif headers["mcp-method"] ~= method then
    return "Mcp-Method"
  elseif method == "tools/call" and name ~= params.name and not (name or ""):find "^=%?base64%?.*%?=$" then
    return "Mcp-Name"
  end
end

---@return boolean is_current
---@return table? refusal a JSON-RPC error
local function check_version(headers, method, params)
  local declared = object_at(params, "_meta")[META .. "protocolVersion"]
  local version = declared or headers["mcp-protocol-version"]
  if not declared and (not version or method == "initialize") or tables.contains(OLDER, version) then
    return false
  elseif version ~= CURRENT then
    local data = { supported = VERSIONS, requested = version }
    return true, { code = UNSUPPORTED_VERSION, message = "this protocol version is not supported", data = data }
  elseif not declared then
    return true, { code = INVALID_PARAMS, message = ("params._meta lacks %sprotocolVersion"):format(META) }
  end
  local header = mismatched_header(headers, method, params, version)
  return true, header and { code = HEADER_MISMATCH, message = header .. " is missing, or differs from the body" }
end

---Answers a POST at once, unless it is a tool call.
---@param request tevl.ServerRequest
---@param offered { tools: table[], domain: tevl.Domain }
---@return string? tool
---@return any arguments as JSON
---@return any respond takes the call's result
function mcp.serve(request, offered)
  local message, problem = json.decode(request.body)
  local id = json.is_object(message) and message.id or nil
  local function reply(status, key, value)
    request.respond(status, "application/json", json.encode { jsonrpc = "2.0", id = id, [key] = value })
  end
  if message == nil then
    return reply(400, "error", { code = PARSE_ERROR, message = problem })
  elseif not json.is_object(message) or type(message.method) ~= "string" then
    return reply(400, "error", { code = INVALID_REQUEST, message = "the body must be one request or notification" })
  elseif id == nil then
    return request.respond(202)
  end

  local method, params = message.method, object_at(message, "params")
  local is_current, refusal = check_version(request.headers, method, params)
  local function succeed(result)
    if is_current then
      result.resultType, result._meta = "complete", { [META .. "serverInfo"] = SERVER }
    end
    reply(200, "result", result)
  end
  if refusal then
    return reply(400, "error", refusal)
  elseif method == "tools/call" and type(params.name) ~= "string" then
    return reply(200, "error", { code = INVALID_PARAMS, message = "params.name must name a tool" })
  elseif method == "tools/call" then
    return params.name,
      params.arguments == nil and "" or json.encode(params.arguments),
      function(result)
        succeed(call_result(result))
      end
  end
  local result = result_of(method, params, is_current, offered)
  if result then
    return succeed(result)
  end
  -- To an older client, a 404 says that its session has ended.
  return reply(is_current and 404 or 200, "error", { code = METHOD_NOT_FOUND, message = "tevl serves only tools" })
end

return mcp
