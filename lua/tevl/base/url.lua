-- Reads a base URL in the forms that people paste, and parts its credentials from what may be shown.
local core = require "tevl.core"
local json = require "tevl.base.json"
local literal = require("tevl.base.text").literal
local secrets = require "tevl.base.secrets"

local url = {}

---@class tevl.Url
---@field base string safe to show: no user, password or query, and nothing in the path that looks like a key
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

local function credentials(parts)
  local found = { parts.password ~= "" and parts.password or parts.user }
  for name, value in (parts.query or ""):gmatch("([^?&=]+)=([^&]+)") do
    name = name:lower()
    if secrets.is_key_name(name) or name == "sig" or name == "code" or secrets.looks_like_key(value) then
      found[#found + 1] = value
    end
  end
  for segment in parts.path:gmatch("[^/]+") do
    if secrets.looks_like_key(segment) then
      found[#found + 1] = segment
    end
  end
  return found
end

---Stands for what may be a key, or may name a deployment: the hash keeps two endpoints from being taken for one.
---@param value string
---@return string
function url.stand_in(value)
  return ("[hidden %s]"):format(json.hash(value):sub(1, 6))
end

local function shown(host, path, hidden)
  for _, entry in ipairs(hidden) do
    path = path:gsub(literal(entry.value), entry.shown)
    if entry.shown == secrets.MASK then
      host = host:gsub(literal(entry.value:lower()), entry.shown)
    end
  end
  return host
    .. path:gsub("[^/]+", function(segment)
      return secrets.looks_like_key(segment) and url.stand_in(segment)
    end)
end

---The problem never quotes the URL, which may hold a password.
---@param text string
---@param hidden {value: string, shown: string}[]? what else to keep out of `base`; only keys are kept out of the host
---@return tevl.Url?, string? problem
function url.parse(text, hidden)
  text = text:match("^%s*(.*%S)") or ""
  if text:find("：", 1, true) or text:find("／", 1, true) then
    return nil, "has a full-width ： or ／; use : and /"
  elseif text:find("[%s%c]") then
    return nil, "has a space in it"
  elseif is_loopback(text) then
    text = "http://" .. text
  elseif not text:lower():find("^https?://") then
    return nil, "must start with http:// or https://"
  end

  local parts = not text:find("^%a+:///") and core.url.parse(text)
  if not parts then
    return nil, "has no valid host and port"
  end
  local user = parts.user and parts.user .. (parts.password and ":" .. parts.password or "") .. "@" or ""
  local scheme, host = parts.scheme .. "://", parts.host:lower() .. (parts.port and ":" .. parts.port or "")
  local prefix, api = split_ending(parts.path)
  return {
    base = scheme .. shown(host, prefix, hidden or {}),
    root = scheme .. user .. host .. prefix,
    query = parts.query and "?" .. parts.query or "",
    api = api,
    credentials = credentials(parts),
  }
end

return url
