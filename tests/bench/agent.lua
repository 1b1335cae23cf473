-- An agent that times one tool call by each way of making it, and answers with the medians in seconds.
-- Its argument is the URL of a server that answers at once: the floor.
local assistant = require "tevl.tools.assistant"
local dispatcher = require "tevl.tools.dispatcher"
local http = require "tevl.base.http"
local json = require "tevl.base.json"
local now = require("tevl.base.task").now

local floor_url, calls = ...
local TOOL = "list_schedules"
local MCP_CALL = json.encode { jsonrpc = "2.0", id = 1, method = "tools/call", params = { name = TOOL } }

local function posting(url, body)
  return function()
    assert(http.request({ url = url, body = body }).status == 200)
  end
end

local tools = dispatcher.new(assistant, assistant:world())
local ways = {
  direct = function()
    tools:call(TOOL, {})
  end,
  floor = posting(floor_url, "{}"),
  plain = posting(os.getenv "TEVL_TOOLS_URL" .. "/" .. TOOL, "{}"),
  mcp = posting(os.getenv "TEVL_MCP_URL", MCP_CALL),
}

for _ in io.lines() do
  local medians = {}
  for name, call in pairs(ways) do
    local times = {}
    for index = 1, tonumber(calls) do
      local began = now()
      call()
      times[index] = now() - began
    end
    table.sort(times)
    medians[name] = times[#times // 2]
  end
  print(json.encode { role = "assistant", content = json.encode(medians) })
end
