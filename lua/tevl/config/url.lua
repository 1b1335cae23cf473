-- Reads a base URL in the forms that people paste, and parts its credentials from what may be shown.

local url = {}

---@class tevl.Url
---@field base string safe to show: no user, password or query
---@field root string where requests go, before the dialect's path
---@field query string "" or "?..."
---@field api string? the dialect that a whole endpoint's path named
---@field credentials string[] the parts to mask

local ENDINGS = {
  { "/chat/completions", "chat" },
  { "/messages", "anthropic" },
  { "/responses", "responses" },
  { "/models" },
}

local function without_slashes(path)
  return path:match("^.*[^/]") or ""
end

local function split_ending(path)
  path = without_slashes(path)
  for _, ending in ipairs(ENDINGS) do
    if path:lower():sub(-#ending[1]) == ending[1] then
      return without_slashes(path:sub(1, -#ending[1] - 1)), ending[2]
    end
  end
  return path
end

local function is_loopback(text)
  local host = text:lower():match("^%[.-%]") or text:lower():match("^[^:/]*")
  return host == "localhost" or host == "[::1]" or host == "0.0.0.0" or host:find("^127%.[%d.]+$") ~= nil
end

local function is_host(host)
  local port = host:match("^[%w._\128-\255-]+(.*)$") or host:match("^%[[%x:.]+%](.*)$")
  return port == "" or (port ~= nil and port:find("^:%d+$") ~= nil and tonumber(port:sub(2)) <= 65535)
end

local function credentials(user, query)
  local found = { user:match(":(.+)@$") or user:match("^(.+)@$") }
  for name, value in query:gmatch("([^?&=]+)=([^&]+)") do
    name = name:lower()
    if name:find("key") or name:find("token") or name:find("secret") or name == "sig" or name == "code" then
      found[#found + 1] = value
    end
  end
  return found
end

---The problem never quotes the URL, which may hold a password.
---@param text string
---@return tevl.Url?, string? problem
function url.parse(text)
  text = text:match("^%s*(.*%S)") or ""
  local scheme, rest = text:match("^(%a+)://(.*)$")
  if text:find("：", 1, true) or text:find("／", 1, true) then
    return nil, "has a full-width ： or ／; use : and /"
  elseif text:find("[%s%c]") then
    return nil, "has a space in it"
  elseif not scheme and is_loopback(text) then
    scheme, rest = "http", text
  elseif not (scheme and scheme:lower():find("^https?$")) then
    return nil, "must start with http:// or https://"
  end
  local authority, path, query = rest:match("^([^/?#]*)([^?#]*)([^#]*)")
  local user, host = authority:match("^(.*@)(.*)$")
  user, host = user or "", (host or authority):lower()
  if not is_host(host) then
    return nil, "has no valid host and port"
  end
  local prefix, api = split_ending(path)
  scheme = scheme:lower() .. "://"
  return {
    base = scheme .. host .. prefix,
    root = scheme .. user .. host .. prefix,
    query = query,
    api = api,
    credentials = credentials(user, query),
  }
end

return url
