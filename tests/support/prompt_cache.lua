-- A loopback model with a prompt cache that stores only what is marked, as Claude's and recent GPTs' do.
-- Four bytes are a token. A prefix is the tools and the system prompt, and is found only if it is the same in full.

local json = require "tevl.base.json"
local server = require "support.server"
local wire = require "support.wire"

local prompt_cache = {}

local SHORTEST_PREFIX = 1024

local function marked_prefix(body)
  local system = body.system or (body.messages or body.input)[1].content
  local part = type(system) == "table" and system[#system]
  if part and (part.cache_control or (part.prompt_cache_breakpoint and body.prompt_cache_key)) then
    return (body.prompt_cache_key or "") .. json.encode(body.tools) .. part.text
  end
end

local function usage_of(api, input, read, written)
  local details = { cached_tokens = read, cache_write_tokens = written }
  if api == "chat" then
    return { prompt_tokens = input, completion_tokens = 10, prompt_tokens_details = details }
  elseif api == "responses" then
    return { input_tokens = input, output_tokens = 10, input_tokens_details = details }
  end
  local fresh = input - read - written
  return {
    input_tokens = fresh,
    output_tokens = 10,
    cache_read_input_tokens = read,
    cache_creation_input_tokens = written,
  }
end

---`answer(request)` gives a turn for support.wire. The second value counts tokens: `input`, `read` and `written`.
function prompt_cache.start(answer)
  local stored, counts = {}, { input = 0, read = 0, written = 0 }
  local served = server.start(function(request, response)
    local prefix, input, read, written = marked_prefix(request.json), #request.body // 4, 0, 0
    if prefix and stored[prefix] then
      read = #prefix // 4
    elseif prefix and #prefix // 4 >= SHORTEST_PREFIX then
      stored[prefix], written = true, #prefix // 4
    end
    counts.input, counts.read, counts.written = counts.input + input, counts.read + read, counts.written + written
    local body = wire.body(wire.api(request), answer(request))
    body.usage = usage_of(wire.api(request), input, read, written)
    response:json(body)
  end)
  served.requests = nil
  return served, counts
end

return prompt_cache
