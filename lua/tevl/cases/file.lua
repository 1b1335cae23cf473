-- Reads one case file in tevl's format.
local as_written = require("tevl.base").as_written
local assertions = require "tevl.cases.assertions"
local case = require "tevl.cases.case"
local check = require("tevl.base").check
local fs = require("tevl.base").fs
local json = require("tevl.base").json
local tables = require("tevl.base").tables
local text = require("tevl.base").text

local file = {}

local LANGUAGES = { "en", "zh" }
local KEYS = { "cases", "defaults", "lang", "assertions", "anchors" }

-- A key's value in any letter case, before the file has been checked.
local function peek(map, name)
  for key, value in pairs(json.is_object(map) and map or {}) do
    if tostring(key):lower() == name then
      return value
    end
  end
end

local function listed(value)
  return json.is_array(value) and value or {}
end

---Whether a file is in tevl's format, or is meant to be: it has `cases`, or a list of things that the user says.
---@param document any
---@return boolean
function file.is_own(document)
  if not json.is_object(document) or peek(document, "cases") or peek(document, "defaults") then
    return true
  end
  for _, section in pairs(document) do
    local first = listed(section)[1]
    if peek(first, "say") or peek(first, "rounds") then
      return true
    end
  end
  return false
end

local function messages_of(document)
  local messages = {}
  for _, entry in ipairs(listed(peek(document, "cases"))) do
    for _, round in ipairs { entry, table.unpack(listed(peek(entry, "rounds"))) } do
      messages[#messages + 1] = peek(round, "say")
    end
  end
  return messages
end

---The languages that a file can be run in.
---@param document any
---@param path string
---@return string[]
function file.languages(document, path)
  if peek(document, "lang") then
    local root = check.yaml(document, path, { lang = "en" })
    return { root:map(KEYS).lang:as(check.one_of(LANGUAGES)) }
  end
  local translated, chinese, messages = {}, 0, messages_of(document)
  for _, message in ipairs(messages) do
    for _, lang in ipairs(type(message) == "table" and LANGUAGES or {}) do
      translated[lang] = translated[lang] or (check.versions(message, lang) or {})[1]
    end
    chinese = chinese + (type(message) == "string" and message:find("[\228-\233]") and 1 or 0)
  end
  return next(translated) and tables.keys(translated) or { chinese * 2 > #messages and "zh" or "en" }
end

local function load_assertions(node, path)
  for _, item in ipairs(node:list()) do
    local name = item:as(check.TEXT)
    local script = fs.join(fs.dirname(path), name)
    if fs.kind(script) ~= "file" then
      item:fail("there is no file %s%s", script, text.suggest(name, (fs.list(fs.dirname(path)))))
    end
    assertions.load(script)
  end
end

---@param document any
---@param path string
---@param lang string
---@param domain tevl.Domain
---@return tevl.Case[]
function file.read(document, path, lang, domain)
  as_written.restore(document, domain.type_of)
  local root = check.yaml(document, path, { lang = lang })
  if not root:is_map() then
    root:fail("a case file is a map with a list under 'cases:'")
  end
  local given = root:map(KEYS)
  if not given.cases then
    root:fail("'cases' is missing")
  elseif not given.cases:is_list() then
    given.cases:mismatch("a list, each case starting with '- id:'")
  end
  if given.assertions then
    load_assertions(given.assertions, path)
  end
  local common = {
    defaults = given.defaults and given.defaults:map(case.SHARED_KEYS) or {},
    section = fs.basename(path):gsub("%.[^.]*$", ""),
    encoded = {},
  }
  return tables.map(given.cases:some(), function(node)
    return case.read(node, common, domain)
  end)
end

return file
