-- Keeps API keys out of everything that tevl shows or stores.

local core = require "tevl.core"
local json = require "tevl.base.json"
local finder = require("tevl.base.text").finder
local literal = require("tevl.base.text").literal

local secrets = {}

local MASK = "[key hidden]"
secrets.MASK = MASK

-- Local servers are given dummy keys. Hiding "anything" or "1" in a model's answer would change its score,
-- so these, and the very short, are hidden in diagnostics alone.
local DUMMY_KEYS = " anything ignored nothing ollama placeholder something unused whatever "
local SHORTEST_KEY = 6

-- Of a value that only may be a key. A shorter one, such as a team's name, could be a word of an answer too.
local SHORTEST_POSSIBLE_KEY = 16

local find_key_name = finder {
  "key%f[%A]",
  "token%f[%A]",
  "auth%f[%A]",
  "authcode",
  "authoriz",
  "authentic",
  "cookie",
  "credential",
  "passw",
  "secret",
}
local find_other_name = finder { "cache.?key", "[be]os.?token", "pad.?token", "stop.?token" }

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
  remember(keys, json.encode(key):sub(2, -2))
  remember(keys, core.url.escape(key))
end

---Registers a value that may or may not be a key.
---@param value string
---@return string value
function secrets.add_possible(value)
  local bare = value:gsub("^[Bb]earer +", "")
  if #bare >= SHORTEST_POSSIBLE_KEY then
    secrets.add(bare)
  elseif #bare >= SHORTEST_KEY then
    remember(placeholders, bare)
  end
  return value
end

---Does the name of a header, a field or a variable say that it holds a credential?
---@param name any
---@return boolean
function secrets.is_key_name(name)
  name = tostring(name):gsub("(%l)(%u)", "%1_%2"):lower()
  return find_key_name(name) ~= nil and not find_other_name(name)
end

---The pattern of `${NAME}`, which captures the name.
secrets.VARIABLE = "%${([%a_][%w_]*)}"

---Fills in each `${NAME}`, and registers the values of those that are named as keys are.
---@param template string
---@param value_of fun(name: string): string
---@return string
function secrets.expand(template, value_of)
  return (
    template:gsub(secrets.VARIABLE, function(name)
      local value = value_of(name)
      if secrets.is_key_name(name) then
        secrets.add(value)
      end
      return value
    end)
  )
end

---Is this word made as keys are? A long run of letters and digits is no name that a person chose.
---@param word string
---@return boolean
function secrets.looks_like_key(word)
  if word:find("[^%w_.~=+%%:-]") then
    return false
  end
  for run in word:gmatch("%w+") do
    if #word >= 20 and #run >= 12 and run:find("%d") and run:find("%a") then
      return true
    end
  end
  return #word >= 12 and word:find("^sk[-_]") ~= nil
end

---Replaces, in place, each credential among a request's fields, at any depth.
---@param fields table
---@param replace fun(credential: string): string
---@return table fields
function secrets.replace_in(fields, replace)
  for name, value in pairs(fields) do
    if type(value) == "table" then
      secrets.replace_in(value, replace)
    elseif type(value) == "string" and (secrets.is_key_name(name) or value:find("^sk%-%S+$")) then
      fields[name] = replace(value)
    end
  end
  return fields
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
