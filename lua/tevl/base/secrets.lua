-- Keeps API keys out of everything that tevl shows or stores.

local core = require "tevl.core"
local literal = require("tevl.base.text").literal

local secrets = {}

local MASK = "[key hidden]"

-- Local servers are given dummy keys. Hiding "anything" or "1" in a model's answer would change its score,
-- so these, and the very short, are hidden in diagnostics alone.
local DUMMY_KEYS = " anything ignored nothing ollama placeholder something unused whatever "
local SHORTEST_KEY = 6

---@type string[], string[]
local keys, placeholders = {}, {}
local known = {}

local function longest_first(a, b)
  return #a > #b or (#a == #b and a < b)
end

local function remember(list, form)
  if not known[form] then
    known[form] = true
    list[#list + 1] = form
    table.sort(list, longest_first)
  end
end

---Registers a key, with the forms that it takes inside JSON and URLs.
---@param key string
function secrets.add(key)
  if key == "" then
    return
  elseif #key < SHORTEST_KEY or DUMMY_KEYS:find(" " .. key:lower() .. " ", 1, true) then
    return remember(placeholders, key)
  end
  remember(keys, key)
  remember(keys, (key:gsub("/", "\\/")))
  remember(keys, core.url.escape(key))
end

---Registers a secret that may also be a plain word, and so is hidden in diagnostics alone.
---@param word string
function secrets.add_word(word)
  remember(placeholders, word)
end

---Hides every key in a model's text.
---@param text string
---@return string
function secrets.mask(text)
  for i = 1, #keys do
    if text:find(keys[i], 1, true) then
      text = text:gsub(literal(keys[i]), MASK)
    end
  end
  return text
end

---Hides every key in an error or a log line, the short ones too.
---@param text string
---@return string
function secrets.scrub(text)
  text = secrets.mask(text)
  for _, word in ipairs(placeholders) do
    text = text:gsub("%f[%w_-]" .. literal(word) .. "%f[^%w_-]", MASK)
  end
  return text
end

-- The length of the longest end of `text` that more text could turn into a key.
local function open_end(text)
  local longest = 0
  for _, key in ipairs(keys) do
    for length = math.min(#key - 1, #text), longest + 1, -1 do
      if text:sub(-length) == key:sub(1, length) then
        longest = length
        break
      end
    end
  end
  return longest
end

---Masks text that comes in pieces. The function takes a piece and gives what is safe to show; with none, the rest.
---@return fun(piece: string?): string
function secrets.filter()
  local held = ""
  return function(piece)
    local text = secrets.mask(held .. (piece or ""))
    local safe = piece and #text - open_end(text) or #text
    held = text:sub(safe + 1)
    return text:sub(1, safe)
  end
end

return secrets
