-- A small MCP server that keeps notes. Its tools `die` and `hang` do as they say.
-- It speaks the older protocol, unless its argument is `current`. With `silent`, `exits` or `slow` it is hard to probe.
local json = require "tevl.base.json"

local notes, mode = json.array(), ...

local function send(message)
  message.jsonrpc = "2.0"
  io.stdout:write(json.encode(message), "\n"):flush()
end

local function content(text, is_error)
  return { content = { { type = "text", text = text } }, isError = is_error }
end

local PAGES = {
  first = json.raw [[{"nextCursor":"","tools":[{"name":"add_note","description":"Save a note. \ud83d\udcdd","inputSchema":{"type":"object","properties":{"text":{"type":"string"},"stars":{"type":"integer"}},"required":["text"]}}]}]],
  [""] = {
    tools = {
      { name = "list_notes", annotations = { readOnlyHint = true } },
      { name = "die" },
      { name = "hang" },
      { name = "notes.clear" },
    },
  },
}

local TOOLS = {
  add_note = function(args)
    if args.text == "bad" then
      return content("no bad notes", true)
    end
    notes[#notes + 1] = args.text
    return content(json.encode { note_id = #notes, text = args.text, stars = args.stars })
  end,
  list_notes = function()
    return { content = json.array(), structuredContent = { notes = notes } }
  end,
  ["notes.clear"] = function()
    notes = json.array()
    return content "cleared"
  end,
  die = function()
    os.exit(1)
  end,
  hang = function() end,
}

local METHODS = {
  initialize = function(params)
    return { protocolVersion = params.protocolVersion, capabilities = { tools = {} }, instructions = "Be brief." }
  end,
  ["server/discover"] = function()
    return { supportedVersions = { "2026-07-28" }, capabilities = { tools = {} }, instructions = "Be brief." }
  end,
  ["tools/list"] = function(params)
    return PAGES[params.cursor or "first"]
  end,
  ["tools/call"] = function(params)
    send { method = "notifications/message", params = { level = "info", data = "working" } }
    send { id = "from-server", method = "ping" }
    return TOOLS[params.name](params.arguments)
  end,
}

local is_current = mode == "current" or mode == "slow"
METHODS[is_current and "initialize" or "server/discover"] = nil

print "notes server ready"
for line in io.lines() do
  local request = json.decode(line)
  local method = METHODS[request.method]
  if mode == "slow" and request.id == 1 then
    mode = "current" -- as if this answer had come too late
  elseif method and (request.params._meta ~= nil) == is_current then
    local result = method(request.params)
    if result then
      send { id = request.id, result = result }
    end
  elseif request.method and request.id and mode == "exits" then
    os.exit(1)
  elseif request.method and request.id and mode ~= "silent" then
    send { id = request.id, error = { code = -32601, message = "no such method" } }
  end
end
