-- Puts a server back as it was, before each episode: by starting it again, by a command, or by one of its own tools.
local check = require("tevl.base").check
local lock = require("tevl.base").lock
local process = require("tevl.base").process
local result_of = require "tevl.tools.mcp.result"
local task = require("tevl.base").task
local text = require("tevl.base").text

local reset = {}

local FIELDS = { command = check.STRING, tool = check.STRING, arguments = check.MAP }

reset.KIND = check.kind("restart, { command: ... } or { tool: ... }", function(value, input)
  if value == "restart" then
    return {}
  end
  local how = input:is_map() and input:fields(FIELDS)
  return how and (how.command == nil) ~= (how.tool == nil) and how or nil
end)

local function run_command(command, address, server)
  local news, until_time = task.signal(), task.now() + address.timeout
  local child <close> = assert(
    process.spawn { "/bin/sh", "-c", "exec >&2\n" .. command, cwd = address.cwd, env = address.env, news = news }
  )
  child:close_input()
  while not child:status() do
    if not news:wait(until_time - task.now()) then
      server:fail(("could not be reset: `%s` did not end within %g s"):format(command, address.timeout))
    end
  end
  local code, signal = child:wait()
  local status = signal > 0 and 128 + signal or code
  if status ~= 0 then
    server:fail(("could not be reset: `%s` exited with status %d"):format(command, status))
  end
end

---A function that readies the server for an episode.
---@param how { command: string?, tool: string?, arguments: table? }? as `reset.KIND` reads it; nothing keeps the state
---@param address tevl.McpAddress
---@param server tevl.McpClient
---@return fun()
function reset.of(how, address, server)
  return function()
    local _ <close> = lock.enter(server, true)
    if how and not how.tool or server.transport.expired then
      server:close()
      if how and how.command then
        run_command(how.command, address, server)
      end
      server:connect()
    end
    local answer = how and how.tool and result_of(server:call({ name = how.tool }, how.arguments or {}))
    if answer and answer.refused then
      server:fail("could not be reset: " .. text.truncate(answer.text, 200))
    end
  end
end

return reset
