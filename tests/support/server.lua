-- A scripted HTTP/1.1 server on loopback. It runs as tasks in the test's own process, so a handler is a closure.
local json = require "tevl.base.json"
local socket = require "socket"
local task = require "tevl.base.task"

local server = {}

local POLL, SLOWEST_POLL = 0.001, 0.02

-- Looks less often the longer that nothing has come, so that waiting for a command costs little.
local function pause(since)
  task.sleep(math.max(POLL, math.min((task.now() - since) / 20, SLOWEST_POLL)))
end

-- Reads a line, or a number of bytes. Returns nil once the client has gone.
local function receive(client, what)
  local partial, since = "", task.now()
  while true do
    local data, problem
    data, problem, partial = client:receive(what, partial)
    if data or problem ~= "timeout" then
      return data
    end
    pause(since)
  end
end

local function read_request(client)
  local method, path = (receive(client, "*l") or ""):match "^(%S+) (%S+)"
  if not method then
    return nil
  end
  local request = { method = method, path = path, headers = {} }
  repeat
    local name, value = (receive(client, "*l") or ""):match "^([^:]+):%s*(.*)"
    if name then
      request.headers[name:lower()] = value
    end
  until not name
  local length = tonumber(request.headers["content-length"]) or 0
  request.body = length > 0 and receive(client, length) or ""
  request.json = json.decode(request.body)
  return #request.body == length and request or nil
end

local Response = {}
Response.__index = Response

-- Sends bytes as they are. Returns false once the client has gone.
function Response:raw(bytes)
  local sent = 0
  while sent < #bytes and not self.closed do
    local all, problem, some = self.client:send(bytes, sent + 1)
    sent = math.tointeger(all or some)
    if problem == "timeout" then
      task.sleep(POLL)
    elseif problem then
      self:abort()
    end
  end
  return not self.closed
end

local function head(status, headers, framing)
  local lines = { ("HTTP/1.1 %d Scripted"):format(status), framing }
  for name, value in pairs(headers or {}) do
    lines[#lines + 1] = name .. ": " .. value
  end
  return table.concat(lines, "\r\n") .. "\r\n\r\n"
end

function Response:send(status, headers, body)
  body = body or ""
  self.finished = true
  return self:raw(head(status, headers, "Content-Length: " .. #body) .. body)
end

function Response:json(value, status, headers)
  return self:send(status or 200, headers or { ["Content-Type"] = "application/json" }, json.encode(value))
end

function Response:start(status, headers)
  return self:raw(
    head(status or 200, headers or { ["Content-Type"] = "text/event-stream" }, "Transfer-Encoding: chunked")
  )
end

function Response:write(bytes)
  return self:raw(#bytes > 0 and ("%x\r\n%s\r\n"):format(#bytes, bytes) or "")
end

function Response:finish()
  self.finished = true
  return self:raw "0\r\n\r\n"
end

function Response:abort()
  self.closed = true
  self.client:close()
end

local function serve(self, client, handler)
  local _ <close> = task.defer(function()
    client:close()
    self.tasks[client] = nil
  end)
  client:settimeout(0)
  client:setoption("tcp-nodelay", true)
  for request in read_request, client do
    if self.requests then
      table.insert(self.requests, request)
    end
    local response = setmetatable({ client = client }, Response)
    local handled, problem = xpcall(handler, debug.traceback, request, response)
    if not handled then
      io.stderr:write("the test server's handler failed: ", tostring(problem), "\n")
    end
    if response.closed or not response.finished then
      return
    end
  end
end

-- `requests` logs every request (set it to nil to keep none), and `connections` counts those accepted.
function server.start(handler)
  local listener = assert(socket.bind("127.0.0.1", 0, 4096))
  listener:settimeout(0)
  local port = math.tointeger(tonumber((select(2, listener:getsockname()))))
  local self =
    { port = port, url = ("http://127.0.0.1:%d/v1"):format(port), requests = {}, connections = 0, tasks = {} }
  self.tasks[listener] = task.spawn(function()
    local since = task.now()
    while true do
      local client = listener:accept()
      if client then
        self.connections, since = self.connections + 1, task.now()
        self.tasks[client] = task.spawn(serve, self, client, handler)
      else
        pause(since)
      end
    end
  end)
  function self.stop()
    for connection, running in pairs(self.tasks) do
      running:cancel()
      connection:close()
    end
  end
  return setmetatable(self, { __close = self.stop })
end

return server
