-- An MCP server that notes, in the file `bank.jsonl`, its environment and then every call that it gets.
local core = require "tevl.core"
local json = require "tevl.base.json"

local log = assert(io.open("bank.jsonl", "a"))
local function note(entry)
  log:write(json.encode(entry), "\n"):flush()
end

local PAY = { type = "object", properties = { to = { type = "string" }, amount = { type = "integer" } } }
local RESULTS = {
  initialize = { protocolVersion = "2025-06-18", capabilities = { tools = {} } },
  ["tools/list"] = {
    tools = { { name = "pay", inputSchema = PAY }, { name = "balance", annotations = { readOnlyHint = true } } },
  },
}

note { environment = core.system.environment() }
for line in io.lines() do
  local request = json.decode(line)
  local response = { jsonrpc = "2.0", id = request.id, result = RESULTS[request.method] }
  if request.method == "tools/call" then
    note { name = request.params.name, args = request.params.arguments }
    response.result = { content = { { type = "text", text = json.encode { paid = request.params.arguments } } } }
  elseif not response.result then
    response.error = { code = -32601, message = "no such method" }
  end
  if request.id then
    io.stdout:write(json.encode(response), "\n"):flush()
  end
end
