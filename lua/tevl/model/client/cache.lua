-- Asks for the prefix that every episode shares, the tools and the system prompt, to be cached.
-- Most servers do that unasked. Claude, and GPT since 5.6, need a mark where the prefix ends.

local json = require("tevl.base").json
local tables = require("tevl.base").tables

local cache = {}

local MARKS = {
  cache_control = { cache_control = { type = "ephemeral" } },
  breakpoint = { prompt_cache_breakpoint = { mode = "explicit" } },
}

---@param model tevl.Model
---@param switches tevl.Switches
---@return "cache_control"|"breakpoint"|"omit"
function cache.style(model, switches)
  if switches.prompt_cache ~= "auto" then
    return switches.prompt_cache --[[@as "omit"]]
  end
  local name = model.name:lower()
  if model.api == "anthropic" or (model.api == "chat" and (name:find("claude") or name:find("^anthropic/"))) then
    return "cache_control"
  end
  local major, minor = name:match("%f[%w]gpt%-(%d)%f[%D]%.?(%d*)")
  if major and tonumber(major) * 100 + (tonumber(minor) or 0) >= 506 then
    return "breakpoint"
  end
  return "omit"
end

---OpenAI looks for a breakpoint only among the requests that share this key.
---@param style string
---@param encoded_tools string
---@return string?
function cache.key(style, encoded_tools)
  if style == "breakpoint" then
    return "tevl-" .. json.hash(encoded_tools)
  end
end

---@param style string
---@param message table the first of a request
---@return table message with the mark, if it is a system prompt
function cache.marked(style, message)
  local content = message.content
  if not MARKS[style] or message.role ~= "system" or type(content) ~= "string" or not content:find("%S") then
    return message
  end
  return tables.merge(message, { content = { tables.merge({ type = "text", text = content }, MARKS[style]) } })
end

return cache
