-- A small MCP server that keeps notes. Its tools `die` and `hang` do as they say.
local json = require "tevl.base.json"

local notes = json.array()

local function send(message)
  message.jsonrpc = "2.0"
  io.stdout:write(json.encode(message), "\n"):flush()
end

local function content(text, is_error)
  return { content = { { type = "text", text = text } }, isError = is_error }
end

local PAGES = {
  first = json.raw [[{"nextCursor":"second","tools":[{"name":"add_note","description":"Save a note. \ud83d\udcdd","inputSchema":{"type":"object","properties":{"text":{"type":"string"},"stars":{"type":"integer"}},"required":["text"]}}]}]],
  second = {
    tools = { { name = "list_notes", annotations = { readOnlyHint = true } }, { name = "die" }, { name = "hang" } },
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
  die = function()
    os.exit(1)
  end,
  hang = function() end,
}

local METHODS = {
  initialize = function(params)
    return { protocolVersion = params.protocolVersion, capabilities = { tools = {} } }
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

print "notes server ready"
for line in io.lines() do
  local request = json.decode(line)
  local result = METHODS[request.method] and METHODS[request.method](request.params)
  if result then
    send { id = request.id, result = result }
  end
end
